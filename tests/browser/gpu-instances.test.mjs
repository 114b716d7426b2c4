// What GPU instances hold and show.
import assert from 'node:assert/strict';
import { testNeeding } from '../support/browsers.mjs';
import { IDENTITY, NUMBERED, update } from './gpu-snippets.mjs';
import { assertSamePicture, inPage } from './harness.mjs';

const test = testNeeding('webgpu');

// An instance's data is its id, age, lifetime and generation. All numbers are exact in 32 bits, so that the GPU
// and the plain model below can be compared for equality.
const SWARM = {
  spawn: `
    fn place(id: u32, generation: f32) -> Instance {
      let at = vec4f(f32(id % 31u) / 4 - 3.75, f32(id % 29u) / 4 - 3.5, f32(id % 4096u) / 512 - generation * 8, 1);
      let matrix = mat4x4f(vec4f(0.25, 0, 0, 0), vec4f(0, 0.25, 0, 0), vec4f(0, 0, 0.25, 0), at);
      let color = vec4f(f32(id % 4u) / 4 + 0.25, f32(id % 3u) / 2, 1 - generation, 0.5);
      return Instance(matrix, color, vec4f(f32(id), 0, f32(2u + id % 5u), generation));
    }
    fn spawn(serial: u32) -> Instance { return place(serial, 0); }`,
  update: `
    fn update(instance: ptr<function, Instance>, dt: f32) -> bool {
      (*instance).matrix[3].x += params[15] * dt;
      (*instance).data.y += 1;
      let data = (*instance).data;
      if (data.y < data.z) { return true; }
      if (data.w == 0 && data.x % 3 == 0) { emit(place(u32(data.x) + 1000000u, 1)); }
      return false;
    }`,
};

test('a simulation holds the same instances as a plain model through several growths, and draws as a mesh does', async () => {
  const { mismatches, capacities, dropped, picture, children } = await inPage(async (kit, shaders) => {
    const { GPUDynamicInstances, DynamicInstancedMesh, Geometry, Material, compare, stage } = kit;
    const { renderer, draw } = await stage('webgpu');
    const [geometry, material] = [Geometry.box(), new Material()];
    const particles = new GPUDynamicInstances(renderer, geometry, material, { capacity: 16, ...shaders });
    const place = (id, generation) => ({
      at: [(id % 31) / 4 - 3.75, (id % 29) / 4 - 3.5, (id % 4096) / 512 - generation * 8],
      color: [(id % 4) / 4 + 0.25, (id % 3) / 2, 1 - generation],
      data: [id, 0, 2 + (id % 5), generation],
    });
    const arrays = (list) => ({
      matrices: list.flatMap(({ at }) => [0.25, 0, 0, 0, 0, 0.25, 0, 0, 0, 0, 0.25, 0, ...at, 1]),
      colors: list.flatMap(({ color }) => color),
      opacities: list.map(() => 0.5),
      data: list.flatMap(({ data }) => data),
    });
    const rows = (flat, count) =>
      Array.from({ length: count }, (_, i) =>
        Object.entries({ data: 4, matrices: 16, colors: 3, opacities: 1 })
          .flatMap(([name, size]) => [...flat[name].slice(i * size, (i + 1) * size)])
          .join(),
      ).sort();

    let model = [];
    let serial = 0;
    const outcome = { mismatches: [], capacities: [particles.capacity] };
    for (let step = 0; step < 12; step++) {
      const added = Array.from({ length: step % 3 === 1 ? 7 : 0 }, (_, i) => place(3000 + step * 10 + i, 0));
      particles.addInstances(arrays(added));
      const emitted = 3 + step * step * 2;
      particles.params[15] = (step % 2) - 0.25;
      particles.emit(1).emit(emitted - 1);
      particles.step(0.125);
      model = [...model, ...added].flatMap((instance) => {
        instance.at[0] += particles.params[15] * 0.125;
        const [id, age, lifetime, generation] = instance.data;
        instance.data[1]++;
        if (age + 1 < lifetime) return [instance];
        return generation === 0 && id % 3 === 0 ? [place(id + 1000000, 1)] : [];
      });
      for (let i = 0; i < emitted; i++) model.push(place(serial++, 0));
      outcome.capacities.push(particles.capacity);
      // Some steps go by unread, so that growth also happens on an old count.
      if (step % 4 === 1) continue;
      const read = await particles.read();
      if (rows(read, read.count).join(';') !== rows(arrays(model), model.length).join(';'))
        outcome.mismatches.push({ step, count: read.count, expected: model.length });
      outcome.dropped = read.dropped;
    }
    const mesh = new DynamicInstancedMesh(geometry, material);
    const { matrices, colors } = arrays(model);
    mesh.addInstances({ matrices, colors });
    const children = model.filter(({ data }) => data[3] === 1).length;
    return { ...outcome, children, picture: compare(await draw(particles), await draw(mesh)) };
  }, SWARM);
  assert.deepEqual(mismatches, []);
  assert.equal(dropped, 0);
  assert.ok(children > 50);
  assert.ok(new Set(capacities).size >= 5, `capacities: ${capacities}`);
  assertSamePicture(picture);
});

test('mirrored, sheared and partly visible instances under a world matrix draw as a mesh does, and the rest is culled', async () => {
  const { pictures, drawn, inView, unculled } = await inPage(async (kit) => {
    const { GPUDynamicInstances, DynamicInstancedMesh, Geometry, Material, THREE, compare, perspective } = kit;
    const { renderer, draw } = await kit.stage('webgpu');
    const random = kit.seeded(3);
    const twists = [new THREE.Matrix4(), new THREE.Matrix4().makeScale(-1, 1, 1)];
    const geometry = Geometry.box();
    const material = new Material({ shader: { wgsl: { fragment: 'color = vec4f(data.rgb, 1);' } } });
    const similar = Array.from({ length: 600 }, (_, i) => kit.scatter(random, 15).multiply(twists[i % 2]).elements);
    const data = similar.flatMap(() => [...random.vector(0.2, 1), 0]);
    const particles = new GPUDynamicInstances(renderer, geometry, material);
    const mesh = new DynamicInstancedMesh(geometry, material, { attributes: { data: { itemSize: 4 } } });
    const add = (matrices, values) => {
      particles.addInstances({ matrices, data: values });
      mesh.addInstances({ matrices, attributes: { data: values } });
    };
    add(similar.flat(), data);
    // Its centre is out of view, and only the shear brings a corner in.
    add([4, 0, 0, 0, 4, 0.5, 0, 0, 4, 0, 0.5, 0, 7.5, 0, 8, 1], [1, 1, 1, 0]);
    const cameras = [perspective([0, 0, 12]), perspective([5, 3, 0], [20, 0, 0])];
    const pictures = [];
    for (const [i, side] of ['front', 'back', 'double'].entries()) {
      material.side = side;
      if (i === 1)
        particles.matrixWorld = mesh.matrixWorld = new THREE.Matrix4().makeScale(1, -1.5, 1).setPosition(2, 0, 0);
      for (const camera of cameras) pictures.push(compare(await draw(particles, camera), await draw(mesh, camera)));
    }
    const countDrawn = async () => {
      renderer.render(particles, cameras[0]);
      await particles.read();
      renderer.render(particles, cameras[0]);
      return renderer.info.instancesDrawn;
    };
    const drawn = await countDrawn();
    particles.frustumCulled = false;
    return { pictures, drawn, inView: mesh.queryFrustum(cameras[0]).length, unculled: await countDrawn() };
  });
  for (const picture of pictures) assertSamePicture(picture);
  assert.ok(inView > 20 && drawn >= inView * 0.9 && drawn <= inView * 1.2, `${drawn} drawn, ${inView} in view`);
  assert.equal(unculled, 601);
});

test('emitting waits for the step, and a child is first updated in the step after its birth', async () => {
  const shaders = {
    spawn: NUMBERED,
    update: update(`
      if ((*instance).data.x == 0 && (*instance).data.y == 0) { emit(Instance(${IDENTITY}, vec4f(1), vec4f(9, 0, 0, 0))); }
      (*instance).data.y += 1;
      (*instance).data.z = time;
      return true;`),
  };
  const states = await inPage(async ({ GPUDynamicInstances, Geometry, stage }, shaders) => {
    const particles = new GPUDynamicInstances((await stage('webgpu')).renderer, Geometry.box(), undefined, shaders);
    const reads = [particles.emit(1).read()];
    for (let i = 0; i < 3; i++) reads.push(particles.step(0.5).read());
    return (await Promise.all(reads)).map(({ count, data }) =>
      Array.from({ length: count }, (_, i) => data.slice(i * 4, i * 4 + 3).join()).sort(),
    );
  }, shaders);
  assert.deepEqual(states, [[], ['0,0,0'], ['0,1,1', '9,0,0'], ['0,2,1.5', '9,1,1.5']]);
});

test('random() is uniform in [0, 1) and differs by instance, call and step', async () => {
  const shaders = {
    spawn: `fn spawn(serial: u32) -> Instance { return Instance(${IDENTITY}, vec4f(1), vec4f(random(), random(), 0, 0)); }`,
    update: update('(*instance).data = vec4f((*instance).data.xy, (*instance).data.w, random()); return true;'),
  };
  const values = await inPage(async ({ GPUDynamicInstances, Geometry, stage }, shaders) => {
    const particles = new GPUDynamicInstances((await stage('webgpu')).renderer, Geometry.box(), undefined, shaders);
    return [...(await particles.emit(2500).step(1).step(1).step(1).read()).data];
  }, shaders);
  assert.ok(new Set(values).size > 9950);
  const tenths = Array.from({ length: 10 }, (_, i) => values.filter((value) => Math.floor(value * 10) === i).length);
  assert.equal(
    tenths.reduce((sum, count) => sum + count),
    10000,
  );
  assert.ok(
    tenths.every((count) => Math.abs(count - 1000) < 150),
    `${tenths}`,
  );
});
