// BatchedInstancedMesh in our renderer. The expected pictures are of one mesh for each part of each instance.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needing } from '../support/browsers.mjs';
import { assertSamePicture, BACKENDS, inPage } from './harness.mjs';

const WAYS = ['webgl2', 'webgl2 without multi-draw', 'webgpu'];

/** One test for each way of drawing parts, or for those that could differ in it. The kit also has `Twins`. */
function inEachWay(name, program, verify, { ways = WAYS, ...options } = {}) {
  for (const way of ways) {
    const [backend] = way.split(' ');
    const prepared = `async (kit, backend) => {
      kit.gpu.spyOnMultiDraw(${way === backend});
      return (${program})({ ...kit, ...(await import('./twins.mjs')) }, backend);
    }`;
    test(`${name} (${way})`, needing(backend), async () => verify(await inPage(prepared, backend, options), backend));
  }
}

function assertSamePictures(pictures) {
  for (const [label, picture] of Object.entries(pictures)) assertSamePicture(picture, { label });
}

inEachWay(
  'models of several parts, materials and levels look like single meshes, mirrored or not',
  async ({ Material, THREE, Twins, at, compare, scatter, seeded, stage, tilted }, backend) => {
    const { draw } = await stage(backend);
    const map = { data: Uint8Array.of(255, 200, 0, 255, 0, 200, 255, 255), width: 2, height: 1 };
    const [red, mapped, inside] = [{ color: 0xff4020 }, { map, side: 'double' }, { color: 0x40ff80, side: 'back' }].map(
      (options) => new Material(options),
    );
    const [box, cone, plane] = [
      new THREE.BoxGeometry(),
      new THREE.ConeGeometry(0.6, 1.5, 7),
      new THREE.PlaneGeometry(),
    ];
    const twins = new Twins(new Material({ color: 0xc0c0ff }));
    const { mesh } = twins;
    const random = seeded(3);
    const plant = (model, mirrored) => {
      for (let i = 0; i < 8; i++) {
        const matrix = scatter(random, 6).scale(new THREE.Vector3(mirrored && i % 2 ? -1 : 1, 1, 1));
        twins.add(model, matrix, { colors: random.vector(0.4, 1), visible: [+(i !== 5)] });
      }
    };
    const pictures = {};
    const look = async (label, camera = tilted([3, 4, 17])) => {
      pictures[label] = compare(await draw(mesh, camera), await draw(twins.singles(camera), camera));
    };
    const first = twins.addModel(new THREE.OctahedronGeometry(0.8));
    plant(first);
    plant(twins.addModel([{ geometry: box, material: inside }, { geometry: cone }]));
    await look('without matrices');

    const tree = [
      { geometry: box, material: red, matrix: at(0, -1).scale(new THREE.Vector3(0.3, 1.5, 0.6)) },
      { geometry: cone, matrix: at(0.4, 0.5).multiply(new THREE.Matrix4().makeRotationZ(0.7)) },
      { geometry: plane, material: mapped, matrix: at(1, 0, 1) },
    ];
    const levels = [
      { shape: [{ geometry: box, material: mapped }], distance: 17 },
      { shape: cone, distance: 20 },
    ];
    plant(twins.addModel(tree, { levels, maxDistance: 23 }));
    await look('with matrices and levels');
    await look('zoomed', Object.assign(tilted([3, 4, 24]), { zoom: 1.5 }));

    twins.removeModel(first);
    const flipped = at(1).scale(new THREE.Vector3(1, -1.4, 1));
    plant(twins.addModel([{ geometry: cone, material: red, matrix: flipped }, ...tree]), true);
    await look('mirrored');
    mesh.matrixWorld.elements[0] = -1;
    mesh.maxDistance = 19;
    await look('in a mirrored mesh');
    mesh.maxDistance = Infinity;
    mesh.perObjectFrustumCulled = false;
    red.color = 0xffff00;
    mapped.map = null;
    inside.dispose();
    await look('with changed materials', tilted([-9, 2, 9]));
    return pictures;
  },
  assertSamePictures,
);

inEachWay(
  'transparent parts come after opaque ones, far to near across models, and their materials by their centres',
  async ({ Material, THREE, Twins, at, compare, seeded, stage, tilted }, backend) => {
    const { draw } = await stage(backend);
    const [near, far] = [0xff8080, 0x8080ff].map((color) => new Material({ color, transparent: true, opacity: 0.7 }));
    const twins = new Twins(new Material());
    const random = seeded(8);
    twins.mesh.sortObjects = true;
    for (const [material, z] of [
      [near, 5],
      [far, -5],
    ]) {
      const models = [
        twins.addModel([{ geometry: new THREE.PlaneGeometry(3, 3), material }]),
        twins.addModel([
          { geometry: new THREE.CircleGeometry(1.5, 9), material, matrix: at(0.5, 0, 0.37) },
          { geometry: new THREE.BoxGeometry(0.5, 0.5, 0.5), matrix: at(0, 0, -3) },
        ]),
      ];
      for (let i = 0; i < 14; i++) {
        const [x, y, depth] = random.vector(-2, 2);
        twins.add(models[i % 2], at(x, y, z + depth), { colors: random.vector(0.1, 1), opacities: [0.5 + i / 28] });
      }
    }
    near.side = far.side = 'double';
    const pictures = {};
    for (const camera of [tilted([1, 1, 16]), tilted([-1, 1, -16])]) {
      const expected = await draw(twins.singles(camera), camera);
      pictures[`from ${camera.position.z}`] = compare(await draw(twins.mesh, camera), expected);
    }
    return pictures;
  },
  assertSamePictures,
);

inEachWay(
  "snippets read custom attributes and the position in the part's own geometry",
  async ({ Material, THREE, Twins, at, compare, stage, tilted }, backend) => {
    const { draw } = await stage(backend);
    const snippets = { vertex: 'position.x += lean * position.y;', fragment: 'color.g *= lean;' };
    const material = new Material({ shader: { glsl: snippets, wgsl: snippets } });
    const twins = new Twins(material, { attributes: { lean: { itemSize: 1 } } });
    const geometry = new THREE.BoxGeometry();
    const model = twins.addModel([{ geometry }, { geometry, matrix: at(0, 3).scale(new THREE.Vector3(1, 2, 1)) }]);
    for (let i = 0; i < 4; i++) twins.add(model, at(i * 2 - 3, -2), { attributes: { lean: [i / 3] } });
    const camera = tilted([1, 2, 11]);
    return compare(await draw(twins.mesh, camera), await draw(twins.singles(camera), camera));
  },
  assertSamePicture,
  { ways: BACKENDS },
);

inEachWay(
  'an instance keeps its level within the hysteresis, for each camera apart',
  async ({ BatchedInstancedMesh, Geometry, Material, perspective, stage }, backend) => {
    const { draw } = await stage(backend, { size: 32 });
    const shapeOf = (color) => [{ geometry: Geometry.box(), material: new Material({ color, lit: false }) }];
    const mesh = new BatchedInstancedMesh();
    const levels = [{ shape: shapeOf(0x0000ff), distance: 10, hysteresis: 0.2 }];
    mesh.addInstance(mesh.addModel(shapeOf(0xff0000), { levels }));
    const [walker, other] = [perspective([0, 0, 9]), perspective([0, 0, 9])];
    let seen = '';
    for (const z of [9, 11, 9, 7, 9]) {
      walker.position.z = z;
      walker.updateMatrixWorld();
      for (const camera of [walker, other]) seen += (await draw(mesh, camera)).at(0)[0] ? 'r' : 'b';
    }
    return seen;
  },
  (seen) => assert.equal(seen, 'rrbrbrrrrr'),
  { ways: ['webgl2'] },
);

inEachWay(
  'picks find the instance of any part, and nothing of a model that has gone since the frame',
  async ({ BatchedInstancedMesh, DynamicInstancedMesh, Geometry, Material, Twins, at, stage }, backend) => {
    const { renderer, camera } = await stage(backend, { size: 8 });
    const wall = new DynamicInstancedMesh(Geometry.box(), undefined, 0);
    wall.addInstances({ positions: [0, 0, -9], scales: [9, 9, 1] });
    const twins = new Twins();
    const { mesh } = twins;
    const glass = new Material({ transparent: true, opacity: 0.5 });
    const pair = twins.addModel([
      { geometry: Geometry.box() },
      { geometry: Geometry.box(), material: glass, matrix: at(2) },
    ]);
    const single = twins.addModel(Geometry.box());
    const handles = [twins.add(pair, at(-3.5, 0.5)), twins.add(single, at(0.5, 0.5)), twins.add(pair, at(1.5, 0.5))];
    const pickRow = async () => {
      const hits = await Promise.all(Array.from({ length: 8 }, (_, x) => renderer.pick(x, 3)));
      return hits.map((hit) => (hit?.object === wall ? 'w' : hit ? handles.indexOf(hit.handle) : '-')).join('');
    };
    const rows = [];
    renderer.render([wall, mesh], camera);
    rows.push(await pickRow());
    mesh.removeModel(pair);
    mesh.setInstanceModel(handles[1], mesh.addModel([{ geometry: Geometry.box(), matrix: at(-1) }]));
    mesh.removeModel(single);
    rows.push(await pickRow());
    renderer.render([wall, mesh], camera);
    rows.push(await pickRow());
    // As in the other classes, this takes the instances off the GPU at once.
    mesh.copy(new BatchedInstancedMesh());
    rows.push(await pickRow());
    return rows;
  },
  (rows) => assert.deepEqual(rows, ['0w0w12w2', '-w-w1-w-', 'www1wwww', 'wwwwwwww']),
);

inEachWay(
  'a building takes a call a material, and uploads only lists and new models',
  async ({ BatchedInstancedMesh, Geometry, Material, at, gpu, perspective, stage }, backend) => {
    const { canvas, renderer } = await stage(backend, { size: 16 });
    const materials = Array.from({ length: 5 }, (_, i) => new Material({ transparent: i === 0 }));
    const mesh = Object.assign(new BatchedInstancedMesh(), { sortObjects: true });
    const addModel = (i) => {
      const model = mesh.addModel([{ geometry: Geometry.box(), material: materials[i % 5], matrix: at(0, 0.1) }]);
      mesh.addInstances({ model, positions: [0, 1, 2].flatMap((z) => [(i % 50) - 25, i / 50 - 20, z + (i % 7) / 7]) });
      return model;
    };
    const models = Array.from({ length: 2000 }, (_, i) => addModel(i));
    gpu.skipDraws();
    const frame = (camera) => ({ ...gpu.during(() => renderer.render(mesh, camera)), info: renderer.info });
    const camera = perspective([0, 0, 90]);
    const [first, still] = [frame(camera), frame(camera)];
    camera.position.set(9, 3, 20);
    camera.updateMatrixWorld();
    const moved = frame(camera);
    models.push(addModel(0));
    const added = frame(camera);
    const held = [];
    for (let i = 0; i < 40; i++) {
      for (const model of models.splice(i * 7, 20)) mesh.removeModel(model);
      for (let k = 0; k < 20; k++) models.push(addModel(i * 20 + k));
      held.push(frame(perspective([0, 0, 90])).info.gpuBytes);
    }
    const hasMultiDraw = backend === 'webgl2' && !!canvas.getContext('webgl2').getExtension('WEBGL_multi_draw');
    return { first, still, moved, added, held, hasMultiDraw };
  },
  ({ first, still, moved, added, held, hasMultiDraw }) => {
    const BOX_BYTES = 24 * 48 + 36 * 4;
    for (const { draws, uploaded, copied, instances, info } of [first, still, moved, added]) {
      assert.deepEqual([info.drawCalls, info.bytesUploaded, info.bytesCopied], [draws, uploaded, copied]);
      assert.equal(info.instancesDrawn, instances);
    }
    assert.equal(first.instances, 6000);
    if (hasMultiDraw) assert.equal(first.draws, 5);
    else assert.ok(first.draws >= 2000 && first.draws <= 1600 + 1200, `${first.draws} draws`);
    assert.ok(first.uniforms <= 5 * 256);
    assert.deepEqual([still.uploaded, still.uniforms], [0, 0]);
    assert.ok(moved.instances > 100 && moved.instances < 3000, `${moved.instances} in view`);
    assert.ok(moved.uploaded > 0 && moved.uploaded <= 8 * moved.instances, `${moved.uploaded} bytes`);
    // The new instances are out of view, so the list stays.
    assert.equal(added.uploaded, BOX_BYTES + 48 + 3 * 64);
    assert.ok(added.copied >= 2000 * BOX_BYTES);
    assert.equal(held.at(-1), held[5]);
  },
);

inEachWay(
  'copies, snapshots, dispose, a lost GPU and a full one all end in the same picture, and delete frees all',
  async ({ BatchedInstancedMesh, Material, THREE, Twins, at, compare, failure, gpu, stage, tilted }, backend) => {
    const { loseGpu, next, scarceMemory } = await import('./gpu-faults.mjs');
    const memory = scarceMemory();
    const ours = await stage(backend);
    const { draw, renderer } = ours;
    const camera = tilted([1, 2, 9]);
    const twins = new Twins(new Material({ color: 0x80c0ff }));
    const { mesh } = twins;
    const material = new Material({ color: 0xff8000 });
    for (let i = 0; i < 4; i++) {
      const cone = { geometry: new THREE.ConeGeometry(0.8, 2, 3 + i), material, matrix: at(0, 2) };
      twins.add(twins.addModel([{ geometry: new THREE.BoxGeometry() }, cone]), at(i * 2 - 3, -1));
    }
    const singles = twins.singles(camera);
    const expected = await draw(singles, camera);
    for (const single of singles) single.delete();
    const pictures = {};
    const look = async (label, drawn = mesh) => {
      pictures[label] = compare(await draw(drawn, camera), expected);
    };
    await look('at first');

    // It has drawn as many models under the same numbers.
    const other = new BatchedInstancedMesh();
    for (let i = 0; i < 4; i++)
      other.addInstance(other.addModel([{ geometry: new THREE.TorusGeometry(), matrix: at(i) }]));
    await draw(other, camera);
    await look('a copy', other.copy(mesh));
    const clone = mesh.clone();
    await look('a clone', clone);
    const snapshot = mesh.serialize();
    mesh.clearInstances();
    const empty = (await draw(mesh, camera)).covered;
    mesh.deserialize(snapshot);
    await look('from a snapshot');
    const before = gpu.liveObjects;
    mesh.dispose();
    const disposed = before - gpu.liveObjects;
    await look('after dispose');
    await loseGpu(ours).restore();
    await look('after a loss');

    const large = mesh.addModel(new THREE.SphereGeometry(1, 200, 200));
    memory.refuses = (bytes) => bytes > 1 << 20;
    const late = backend === 'webgpu' && next(renderer, 'error');
    const refusal = (await failure(() => renderer.render(mesh, camera))) ?? (await late).error;
    mesh.removeModel(large);
    await look('after a refusal');
    const held = gpu.liveObjects;
    for (const each of [mesh, other, clone]) each.delete();
    return { pictures, empty, refusal: refusal.message, freed: [disposed, held - gpu.liveObjects] };
  },
  ({ pictures, empty, refusal, freed }, backend) => {
    assertSamePictures(pictures);
    assert.equal(empty, 0);
    assert.match(refusal, /GPU has room/);
    // Vertices, indices, part matrices, instances and the list; on WebGL2 also a vertex array.
    assert.deepEqual(freed, Array(2).fill(backend === 'webgl2' ? 6 : 5));
  },
  { ways: BACKENDS, allow: /CONTEXT_LOST_WEBGL|[Ii]nvalid|INVALID_VALUE/ },
);
