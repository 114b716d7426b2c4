import assert from 'node:assert/strict';
import { drawn, EVERYWHERE } from './harness.mjs';

const WHITE = [255, 255, 255];
const RED = [255, 0, 0];
const BLACK = [0, 0, 0];

drawn(
  'a mesh that grows, loses instances and shrinks looks like a stock one of the same instances',
  async ({ THREE, bothClasses, box, draw, same, scattered, stockMesh }) => {
    const material = new THREE.MeshLambertMaterial();
    const all = scattered(90);
    for (const mesh of bothClasses(box, material, all.slice(0, 5))) {
      const check = async (step, instances) =>
        same(`${mesh.name} ${step}`, await draw(mesh), await draw(stockMesh(box, material, instances)));
      await check('at first', all.slice(0, 5));
      const handles = [...mesh.handles(), ...all.slice(5).map(({ matrix, color }) => mesh.addInstance(matrix, color))];
      await check('grown', all);
      mesh.removeInstances(handles.filter((_, i) => i % 3));
      const left = all.filter((_, i) => i % 3 === 0);
      await check('thinned', left);
      mesh.shrinkToFit().dispose();
      await check('disposed', left);
      mesh.deserialize(mesh.clone().removeInstance(handles[0]).serialize());
      await check('loaded', left.slice(1));
    }
  },
  undefined,
  EVERYWHERE,
);

drawn(
  'growing ten times leaves no more GPU objects, compiles nothing and sends no dispose event',
  async ({ DynamicInstancedMesh, THREE, at, box, draw, gpu, sun, unlit }) => {
    sun.castShadow = true;
    const crowded = box.clone();
    for (let i = 0; i < 5; i++) crowded.setAttribute(`extra${i}`, box.attributes.normal.clone());
    const results = [];
    for (const [geometry, perObjectFrustumCulled] of [
      [box, false],
      [box, true],
      [crowded, false],
      [crowded, true],
    ]) {
      const mesh = new DynamicInstancedMesh(geometry, unlit, { capacity: 2, attributes: { age: { itemSize: 1 } } });
      Object.assign(mesh, { perObjectFrustumCulled, castShadow: true, receiveShadow: true });
      const floor = new THREE.Mesh(new THREE.PlaneGeometry(), new THREE.MeshLambertMaterial());
      floor.receiveShadow = true;
      const result = { compiles: 0, disposals: 0, resizes: 0 };
      mesh.addEventListener('dispose', () => result.disposals++);
      mesh.addEventListener('resize', () => result.resizes++);
      mesh.addInstance(at(-3, 3), 0xffffff);
      for (let frame = 0; frame < 2; frame++) await draw([mesh, floor]);
      const before = gpu.liveObjects;
      for (let i = 0; i < 10; i++) {
        const { capacity } = mesh;
        while (mesh.instanceCount < capacity) mesh.addInstance(at(-3, 3).scale(new THREE.Vector3(0.01, 0.01, 0.01)));
        mesh.addInstance(at(i * 0.7 - 3, -2), 0xff0000);
        const picture = await draw([mesh, floor]);
        result.compiles += picture.compiles;
        result.last = picture.at(3.5, -2);
      }
      results.push({ ...result, leaked: gpu.liveObjects - before });
    }
    return results;
  },
  (results) =>
    assert.deepEqual(results, Array(4).fill({ compiles: 0, disposals: 0, resizes: 10, leaked: 0, last: RED })),
);

drawn(
  'pixels and hits are right after a first add, a far move, a first colour, a reused slot and a NaN matrix',
  async ({ DynamicInstancedMesh, ChunkedInstancedMesh, THREE, at, box, draw, flatCamera, unlit }) => {
    const hits = (mesh, x) =>
      new THREE.Raycaster(new THREE.Vector3(x + 0.1, 0, 9), new THREE.Vector3(0, 0, -1)).intersectObject(mesh).length;
    const results = [];
    for (const mesh of [new DynamicInstancedMesh(box, unlit, 0), new ChunkedInstancedMesh(box, unlit)]) {
      const seen = { empty: (await draw(mesh)).covered };
      const first = mesh.addInstance();
      seen.added = [(await draw(mesh)).at(0), hits(mesh, 0)];
      mesh.setInstanceMatrix(first, at(50));
      seen.followed = [(await draw(mesh, flatCamera(50))).at(0), hits(mesh, 50)];
      mesh.setInstanceMatrix(first, at(0)).addInstance(at(1));
      await draw(mesh);
      mesh.setInstanceColor(first, 0xff0000);
      let picture = await draw(mesh);
      seen.firstColour = [picture.at(0), picture.at(1)];
      mesh.reserve(100).addInstance(at(2));
      mesh.removeInstance(first).addInstance(at(-1));
      mesh.addInstance(at(-2), 0x808080);
      picture = await draw(mesh);
      seen.later = [-2, -1, 0, 2].map((x) => picture.at(x));
      mesh.updateInstances([mesh.addInstance(at(3))], { matrices: Array(16).fill(NaN) });
      picture = await draw(mesh);
      seen.notFinite = [picture.at(2), picture.at(3), hits(mesh, 2), hits(mesh, 3)];
      mesh.perObjectFrustumCulled = true;
      mesh.addInstance(at(70));
      seen.offScreen = [(await draw(mesh)).at(2), hits(mesh, 70)];
      results.push(seen);
    }
    return results;
  },
  (results) => {
    const expected = {
      empty: 0,
      added: [WHITE, 1],
      followed: [WHITE, 1],
      firstColour: [RED, WHITE],
      later: [[128, 128, 128], WHITE, BLACK, WHITE],
      notFinite: [WHITE, BLACK, 1, 0],
      offScreen: [WHITE, 1],
    };
    assert.deepEqual(results, [expected, expected]);
  },
);

drawn(
  'only what changed is uploaded, whatever usage is set',
  async ({ ChunkedInstancedMesh, DynamicInstancedMesh, THREE, at, draw, unlit }) => {
    const speck = new THREE.BufferGeometry().setFromPoints([0, 1, 2].map(() => new THREE.Vector3()));
    const positions = new Float32Array(300_000);
    // Only uploads count here, and software rendering would take a minute over the draws.
    WebGL2RenderingContext.prototype.drawArraysInstanced = () => {};
    if (navigator.gpu) GPURenderPassEncoder.prototype.draw = () => {};
    const results = [];
    for (const Mesh of [DynamicInstancedMesh, ChunkedInstancedMesh]) {
      const mesh = new Mesh(speck, unlit);
      mesh.frustumCulled = false;
      const handles = mesh.addInstances({ positions, colors: positions });
      mesh.instanceMatrix?.setUsage(THREE.DynamicDrawUsage);
      const uploaded = async () => (await draw(mesh)).uploaded;
      await uploaded();
      const bytes = { idle: await uploaded() };
      mesh.setInstanceMatrix(handles[500], at(1));
      if (mesh.instanceMatrix) mesh.instanceMatrix.needsUpdate = true;
      bytes.one = await uploaded();
      for (let i = 0; i < 100; i++) mesh.setInstanceMatrix(handles[i * 997], at(2));
      bytes.scattered = await uploaded();
      mesh.setInstanceColor(handles[7], 0xff);
      bytes.colour = await uploaded();
      mesh.setInstanceVisible(handles[1], false);
      await uploaded();
      mesh.setInstanceVisible(handles[2], false);
      bytes.hidden = await uploaded();
      results.push(bytes);
    }
    return results;
  },
  (results) => assert.deepEqual(results, Array(2).fill({ idle: 0, one: 64, scattered: 6400, colour: 12, hidden: 64 })),
);

drawn(
  'a program written for the stock class draws the same',
  async ({ DynamicInstancedMesh, THREE, at, box, draw, same, scattered, unlit }) => {
    const meshes = [DynamicInstancedMesh, THREE.InstancedMesh].map((Mesh) => new Mesh(box, unlit, 20));
    const arrays = meshes.map((mesh) => mesh.instanceMatrix.array);
    const step = async (label, action) => {
      meshes.forEach(action);
      meshes[1].computeBoundingSphere();
      same(label, await draw(meshes[0]), await draw(meshes[1]));
    };
    await step('direct writes', (mesh, which) => {
      for (const [i, { matrix }] of scattered(20).entries()) matrix.toArray(arrays[which], i * 16);
      mesh.instanceMatrix.needsUpdate = true;
    });
    const other = new DynamicInstancedMesh(box, unlit, { capacity: 3_300_000 });
    await step('a range, after the heap has grown by 200 MB', (mesh, which) => {
      at(3, 3, 5).toArray(arrays[which], 32);
      mesh.instanceMatrix.addUpdateRange(32, 16);
      mesh.instanceMatrix.needsUpdate = true;
    });
    other.delete();
    await step('a lower count', (mesh) => Object.assign(mesh, { count: 6 }));
    await step('a row written before the count covers it', (mesh) => {
      mesh.setMatrixAt(15, at(-3, 3, 5));
      mesh.instanceMatrix.needsUpdate = true;
    });
    await step('a higher count', (mesh) => Object.assign(mesh, { count: 18 }));
    const colours = meshes.map(() => new THREE.InstancedBufferAttribute(new Float32Array(60).fill(0.5), 3));
    await step('an assigned attribute', (mesh, which) => {
      mesh.instanceColor = colours[which];
      mesh.material = new THREE.MeshBasicMaterial();
    });
    await step('its update', (_, which) => {
      colours[which].setXYZ(2, 1, 0, 0).needsUpdate = true;
    });
    await step('another geometry and place', (mesh) => {
      mesh.geometry = new THREE.SphereGeometry(0.5);
      mesh.rotation.z = 1;
    });
  },
);
