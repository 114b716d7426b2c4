// A mesh that has been drawn unchanged skips its work. Each kind of change must still show in the very next frame.
import assert from 'node:assert/strict';
import { drawn, GPU } from './harness.mjs';

drawn('a change to a mesh that has been still shows at once', async (kit) => {
  const { THREE, at, bothClasses, box, camera, renderer, same, scattered, scene, snap, stockMesh, unlit } = kit;
  // A comparison needs something to be seen, also where the instances are gone.
  scene.add(stockMesh(box, unlit, [{ matrix: at(-3, 3, -9) }]));
  const all = scattered(40);
  const red = new THREE.Color(0xff0000);
  const moved = { ...all[0], matrix: at(3, 3) };
  const ball = new THREE.SphereGeometry(0.3);
  const draw = (mesh) => {
    renderer.render(scene.add(mesh), camera);
    scene.remove(mesh);
    return snap();
  };
  const far = () => new THREE.Sphere(new THREE.Vector3(500, 0, 0), 1);
  // Each edits the mesh, and returns the instances that should then be seen, or a stock mesh of them.
  const changes = {
    matrix: (mesh, [first]) => mesh.setInstanceMatrix(first, moved.matrix) && all.with(0, moved),
    colour: (mesh, [first]) => mesh.setInstanceColor(first, red) && all.with(0, { ...all[0], color: red }),
    hiding: (mesh, [first]) => mesh.setInstanceVisible(first, false) && all.slice(1),
    removal: (mesh, handles) => mesh.removeInstances(handles.slice(0, 20)) && all.slice(20),
    growth: (mesh) => mesh.reserve(500).addInstance(moved.matrix, moved.color) && [...all, moved],
    clearing: (mesh) => mesh.clearInstances() && [],
    disposal: (mesh) => mesh.dispose() ?? all,
    culling: (mesh) => Object.assign(mesh, { perObjectFrustumCulled: true }) && all,
    geometry: (mesh) => Object.assign(mesh, { geometry: ball }) && stockMesh(ball, unlit, all),
    level: (mesh) => mesh.addLevel(ball, 1) && stockMesh(ball, unlit, all),
    'a copy with a level': (mesh) => mesh.copy(mesh.clone().addLevel(ball, 1)) && stockMesh(ball, unlit, all),
    bounds: (mesh) => Object.assign(mesh, { boundingSphere: far() }) && [],
    'an edit in a new hook': (mesh, [first]) => {
      mesh.onBeforeRender = () => mesh.setInstanceMatrix(first, moved.matrix);
      return all.with(0, moved);
    },
    'emptying the children': (mesh) => mesh.traverse((each) => each.clear()) ?? all,
  };
  for (const [name, change] of Object.entries(changes)) {
    for (const index of [0, 1]) {
      const mesh = bothClasses(box.clone(), unlit, all)[index];
      // Chunks run the hook one after another, so the first may be drawn before the edit.
      const late = name === 'an edit in a new hook' && index === 1;
      for (let frame = 0; frame < 4; frame++) draw(mesh);
      const result = change(mesh, [...mesh.handles()]);
      const expected = draw(Array.isArray(result) ? stockMesh(box, unlit, result) : result);
      if (late) draw(mesh);
      for (let frame = 0; frame < 4; frame++) same(`${mesh.name}, ${name}, frame ${frame}`, draw(mesh), expected);
      mesh.delete();
    }
  }
});

drawn('an edit of one chunk of a still mesh shows at once, wherever that chunk was', async (kit) => {
  const { ChunkedInstancedMesh, at, box, draw, same, stockMesh, unlit } = kit;
  const mesh = new ChunkedInstancedMesh(box, unlit, { chunkSize: 2 }).reserve(8);
  const places = new Map([at(-3), at(-1), at(500), at(502)].map((matrix) => [mesh.addInstance(matrix), matrix]));
  const [first, second, outOfView] = places.keys();
  const move = (handle, matrix) =>
    places.set(handle, matrix) && mesh.updateInstances([handle], { matrices: matrix.elements });
  const add = (matrix) => places.set(mesh.addInstance(matrix), matrix);
  const remove = (handle) => places.delete(handle) && mesh.removeInstance(handle);
  const edits = {
    'into view': () => move(outOfView, at(1, 2)),
    'an add to an empty chunk': () => add(at(3, -2)),
    'an add to a drawn chunk': () => add(at(-3, -2)),
    'emptying a chunk': () => [first, second].map(remove),
    'filling it again': () => add(at(0, 3)),
  };
  for (const [name, edit] of Object.entries(edits)) {
    for (let frame = 0; frame < 4; frame++) await draw(mesh);
    edit();
    const instances = [...places.values()].map((matrix) => ({ matrix }));
    same(name, await draw(mesh), await draw(stockMesh(box, unlit, instances)));
  }
});

drawn(
  'hooks go on running for a still mesh and for each of its chunks',
  async ({ bothClasses, box, draw, scattered, unlit }) => {
    const results = [];
    for (const mesh of bothClasses(box, unlit, scattered(40))) {
      const calls = [];
      for (let frame = 0; frame < 4; frame++) await draw(mesh);
      mesh.onBeforeRender = function (...parameters) {
        calls.push(this === mesh && parameters.length === 6 && parameters[4] === unlit);
      };
      for (let frame = 0; frame < 4; frame++) await draw(mesh);
      results.push(calls);
    }
    return results;
  },
  (results) => assert.deepEqual(results, [Array(4).fill(true), Array(4 * 3).fill(true)]),
);

drawn("a still mesh is culled by its geometry's bounds as they are now", async (kit) => {
  const { THREE, at, bothClasses, box, draw, same, scene, stockMesh, unlit } = kit;
  scene.add(stockMesh(box, unlit, [{ matrix: at(-3, 3) }]));
  const instances = [{ matrix: at(-1) }, { matrix: at(1) }];
  for (const mesh of bothClasses(box, unlit, instances)) {
    mesh.geometry = box.clone();
    for (let frame = 0; frame < 4; frame++) await draw(mesh);
    mesh.geometry.boundingSphere.center.x = 500;
    same(`${mesh.name} out of view`, await draw(mesh), await draw(new THREE.Group()));
    mesh.geometry.boundingSphere.center.x = 0;
    same(`${mesh.name} back`, await draw(mesh), await draw(stockMesh(box, unlit, instances)));
  }
});

drawn(
  'a still mesh that is put in a bundle goes on showing edits',
  async ({ at, bothClasses, box, draw, nodes, same, scattered, stockMesh, unlit }) => {
    const all = scattered(10);
    const added = { ...all[0], matrix: at(3, 3) };
    for (const framesBefore of [0, 4]) {
      for (const mesh of bothClasses(box, unlit, all)) {
        const bundle = Object.assign(new nodes.BundleGroup(), { static: false });
        mesh.reserve(100).computeBoundingSphere();
        for (let frame = 0; frame < framesBefore; frame++) await draw(mesh);
        for (let frame = 0; frame < 4; frame++) await draw(bundle.add(mesh));
        mesh.addInstance(added.matrix, added.color);
        same(`${mesh.name}, ${framesBefore}`, await draw(bundle), await draw(stockMesh(box, unlit, [...all, added])));
      }
    }
  },
  undefined,
  { on: [GPU] },
);
