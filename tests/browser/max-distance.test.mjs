// The draw distance, against a mesh of only the instances that arithmetic puts within it.
import assert from 'node:assert/strict';
import { assertSamePicture, onBothBackends, onBothClasses } from './harness.mjs';

onBothBackends(
  'only instances nearer than maxDistance times the zoom are drawn, however the mesh is culled and sorted',
  async (
    { ChunkedInstancedMesh, DynamicInstancedMesh, Material, THREE, compare, scatter, seeded, stage, tilted },
    backend,
  ) => {
    const { draw, renderer } = await stage(backend);
    const material = new Material();
    const world = new THREE.Matrix4()
      .makeRotationY(0.5)
      .scale(new THREE.Vector3(1.5, 0.8, 1))
      .setPosition(100, 0, -3);
    const settings = [
      { frustumCulled: false },
      {},
      { perObjectFrustumCulled: true },
      { perObjectFrustumCulled: true, sortObjects: true },
    ];
    const results = {};
    for (const [Class, options] of [
      [DynamicInstancedMesh, {}],
      [ChunkedInstancedMesh, { chunkSize: 16 }],
    ]) {
      for (const [k, setting] of settings.entries()) {
        // Every other shape lies away from its origin, which alone decides.
        const geometry = new THREE.BoxGeometry().translate(0, 0, k % 2 ? -4 : 0);
        const random = seeded(k + 1);
        const matrices = Array.from({ length: 200 }, () => scatter(random, 7, 0.7));
        // So that whole chunks lie beyond the distance.
        matrices.sort((a, b) => a.elements[14] - b.elements[14]);
        const mesh = Object.assign(new Class(geometry, material, options), setting, { matrixWorld: world });
        for (const matrix of matrices) mesh.addInstance(matrix);
        const camera = tilted([0, 1, 18]);
        for (const [maxDistance, zoom, z] of [
          [20, 1, 18],
          [17, 1, 18],
          [17, 1, 13],
          [12, 1.5, 13],
          [40, 0.5, 13],
          [Infinity, 1, 13],
        ]) {
          mesh.maxDistance = maxDistance;
          camera.zoom = zoom;
          camera.position.set(100, 1, z);
          camera.updateProjectionMatrix();
          camera.updateMatrixWorld();
          const within = Object.assign(new DynamicInstancedMesh(geometry, material), { matrixWorld: world });
          for (const matrix of matrices) {
            const origin = new THREE.Vector3().setFromMatrixPosition(matrix).applyMatrix4(world);
            if (origin.distanceTo(camera.position) / zoom < maxDistance) within.addInstance(matrix);
          }
          const picture = await draw(mesh, camera);
          const counts = { drawn: renderer.info.instancesDrawn, within: within.instanceCount, culled: k > 0 };
          const label = `${Class.name}, ${JSON.stringify(setting)}, ${maxDistance} at zoom ${zoom} from ${z}`;
          results[label] = {
            ...compare(picture, await draw(within, camera)),
            ...counts,
            maxDistance: `${maxDistance}`,
          };
        }
      }
    }
    return results;
  },
  (results) => {
    for (const [label, result] of Object.entries(results)) {
      const { drawn, within, culled, maxDistance } = result;
      assertSamePicture(result, { label });
      assert.ok(culled ? drawn <= within : drawn === within, `${label}: ${drawn} drawn, ${within} within`);
      assert.equal(within === 200, maxDistance === 'Infinity', label);
    }
  },
);

onBothClasses(
  'an instance at exactly maxDistance is neither drawn nor picked, and returns when either changes',
  async ({ Geometry, Material, Mesh, at, stage }, backend) => {
    const { draw, renderer } = await stage(backend);
    let mesh = new Mesh(Geometry.plane(), new Material({ lit: false }));
    // The camera is at z = 20.
    const handle = mesh.addInstance(at(0, 0, -10));
    const changes = [
      () => {},
      () => Object.assign(mesh, { maxDistance: 30 }),
      () => Object.assign(mesh, { maxDistance: 30.001 }),
      () => mesh.setInstanceMatrix(handle, at(0, 0, -11)),
      () => mesh.dispose(),
      () => {
        mesh = mesh.clone();
      },
      () => Object.assign(mesh, { matrixWorld: at(0, 0, 2) }),
      () => Object.assign(mesh, { maxDistance: 0 }),
      () => Object.assign(mesh, { maxDistance: Infinity }),
    ];
    const seen = [];
    for (const change of changes) {
      change();
      seen.push([(await draw(mesh)).covered, (await renderer.pick(64, 64))?.handle === handle]);
    }
    return seen;
  },
  (seen) =>
    assert.deepEqual(
      seen,
      [1, 0, 1, 0, 0, 0, 1, 0, 1].map((shown) => [256 * shown, shown === 1]),
    ),
);

onBothClasses(
  'maxDistance cuts a level short, and a pick finds the mesh behind what it leaves out',
  async ({ DynamicInstancedMesh, Geometry, Material, Mesh, at, stage }, backend) => {
    const { draw, renderer } = await stage(backend);
    const flat = (color) => new Material({ lit: false, color });
    const mesh = new Mesh(Geometry.plane(), flat(0xff0000)).addLevel(Geometry.plane(), 30, {
      material: flat(0x00ff00),
    });
    mesh.maxDistance = 50;
    mesh.addInstances({ positions: [-2, 0, 0, 0, 0, -20, 2, 0, -40] });
    const wall = new DynamicInstancedMesh(Geometry.plane(8, 8), flat(0x0000ff), 1).setMatrixAt(0, at(0, 0, -60));
    const picture = await draw([mesh, wall]);
    const picks = await Promise.all([32, 64, 96].map((x) => renderer.pick(x, 64)));
    return [[-2, 0, 2].map((x) => picture.at(x)), picks.map(({ object }) => object === mesh)];
  },
  (result) =>
    assert.deepEqual(result, [
      [
        [255, 0, 0],
        [0, 255, 0],
        [0, 0, 255],
      ],
      [true, true, false],
    ]),
);
