// Pictures through a camera made from one matrix, against stock three.js with the camera that the matrix came from.
import assert from 'node:assert/strict';
import { assertSamePicture, onBothBackends } from './harness.mjs';

function assertSamePictures(pictures) {
  for (const [label, picture] of Object.entries(pictures)) assertSamePicture(picture, { label, tolerance: 0.005 });
}

onBothBackends(
  'levels, maxDistance, sorting and picks are those of the three.js camera, for each lens and clip depth',
  async ({ Camera, THREE, compare, stage, stock, tilted }, backend) => {
    const { levelledScene, matrixOf } = await import('./levelled-scene.mjs');
    const { renderer, draw } = await stage(backend);
    const drawStock = stock();
    const { mesh, lods } = levelledScene();
    const offCentre = tilted([-6, 3, 16]);
    offCentre.setViewOffset(200, 200, 60, 20, 128, 128);
    // With the near plane at the camera, three.js measures from the same eye.
    const orthographic = new THREE.OrthographicCamera(-7, 7, 7, -7, 0, 60);
    orthographic.applyMatrix4(tilted([4, -5, 17]).matrixWorld);
    orthographic.updateMatrixWorld();
    const result = { pictures: {}, picks: [] };
    const picks = () => Promise.all([40, 56, 72, 88].map(async (x) => (await renderer.pick(x, 128 - x))?.handle ?? 0));
    for (const [name, camera] of Object.entries({ plain: tilted([1, 2, 18]), offCentre, orthographic })) {
      const expected = drawStock(lods, camera);
      renderer.render(mesh, camera);
      const picked = await picks();
      for (const [clipDepth, factor] of Object.entries({ webgl: 1e-8, webgpu: 1, reversed: 1e8 })) {
        const made = Camera.fromViewProjection(matrixOf(camera, clipDepth).multiplyScalar(factor), { clipDepth });
        mesh.perObjectFrustumCulled = clipDepth !== 'webgpu';
        result.pictures[`${name}, ${clipDepth}`] = compare(await draw(mesh, made), expected, 3);
        result.picks.push([await picks(), picked]);
      }
    }
    const endless = tilted([1, 2, 18]);
    [endless.projectionMatrix.elements[10], endless.projectionMatrix.elements[14]] = [-1, -2 * endless.near];
    const matrix = endless.projectionMatrix.clone().multiply(endless.matrixWorldInverse);
    const expected = drawStock(lods, tilted([1, 2, 18]));
    result.pictures.endless = compare(await draw(mesh, Camera.perspective().setViewProjection(matrix)), expected, 3);
    return result;
  },
  ({ pictures, picks }) => {
    assertSamePictures(pictures);
    for (const [actual, expected] of picks) assert.deepEqual(actual, expected);
    assert.ok(picks.flat(2).filter(Boolean).length > 20);
  },
);

onBothBackends(
  'light, levels and sorting are the same in a world that is mirrored, or where a metre is 1e-8 or 1e8 units',
  async ({ Camera, THREE, compare, stage, stock, tilted }, backend) => {
    const { levelledScene, matrixOf } = await import('./levelled-scene.mjs');
    const { renderer, draw } = await stage(backend);
    const camera = tilted([1, 2, 18]);
    const expected = stock()(levelledScene().lods, camera);
    const pictures = {};
    for (const unit of [1, 1e-8, 1e8]) {
      for (const flip of [1, -1]) {
        for (const carrier of ['matrixWorld', 'instances']) {
          const world = new THREE.Matrix4().makeScale(unit, unit * flip, unit);
          // As on a map, whose origin is far from the scene.
          if (carrier === 'matrixWorld') world.setPosition(5e7 * unit, 3e7 * unit, 0);
          const { mesh } = levelledScene({ unit, [carrier]: world });
          renderer.directionalLight.direction = [1, 3 * flip, 2];
          const made = Camera.fromViewProjection(matrixOf(camera).multiply(world.clone().invert()));
          pictures[`${unit} times ${flip} in the ${carrier}`] = compare(await draw(mesh, made), expected, 3);
          mesh.delete();
        }
      }
    }
    return pictures;
  },
  assertSamePictures,
);

onBothBackends(
  'a matrix that mirrors the picture shows the same faces, in the same light',
  async ({ Camera, Picture, THREE, compare, stage, stock, tilted }, backend) => {
    const { levelledScene, matrixOf } = await import('./levelled-scene.mjs');
    const { draw } = await stage(backend);
    const camera = tilted([1, 2, 18]);
    const { mesh, lods } = levelledScene();
    const plain = stock()(lods, camera);
    const pictures = {};
    for (const [x, y] of [
      [-1, 1],
      [1, -1],
      [-1, -1],
    ]) {
      const flip = (at, sign) => (sign < 0 ? 127 - at : at);
      const pixels = Array.from({ length: 128 * 128 }, (_, i) => plain.rgba(flip(i % 128, x), flip(i >> 7, y)));
      const made = Camera.fromViewProjection(new THREE.Matrix4().makeScale(x, y, 1).multiply(matrixOf(camera)));
      pictures[[x, y]] = compare(await draw(mesh, made), new Picture(Uint8Array.from(pixels.flat()), 128, 128), 3);
    }
    return pictures;
  },
  assertSamePictures,
);

onBothBackends(
  'a matrix that skews and stretches the world draws each instance where three.js does',
  async (
    { Camera, DynamicInstancedMesh, Material, THREE, compare, scatter, seeded, stage, stock, tilted },
    backend,
  ) => {
    const { matrixOf } = await import('./levelled-scene.mjs');
    const { draw } = await stage(backend);
    const drawStock = stock();
    const random = seeded(9);
    const geometry = new THREE.BoxGeometry();
    const mesh = new DynamicInstancedMesh(geometry, new Material({ lit: false }));
    const twin = new THREE.InstancedMesh(geometry, new THREE.MeshBasicMaterial(), 150);
    for (let i = 0; i < twin.count; i++) {
      const [matrix, color] = [scatter(random, 9), new THREE.Color(...random.vector(0.1, 1))];
      mesh.addInstances({ matrices: matrix.elements, colors: color.toArray() });
      twin.setMatrixAt(i, matrix);
      twin.setColorAt(i, color);
    }
    mesh.perObjectFrustumCulled = true;
    twin.matrixAutoUpdate = twin.frustumCulled = false;
    const orthographic = new THREE.OrthographicCamera(-6, 5, 7, -4, -3, 8).rotateZ(0.1);
    orthographic.updateMatrixWorld();
    const pictures = {};
    for (const [name, camera] of Object.entries({ perspective: tilted([1, 2, 14]), orthographic })) {
      for (const flip of [1, -1]) {
        twin.matrix.makeShear(0.4, -0.2, 0.1, 0.3, -0.5, 0.2).scale(new THREE.Vector3(1.5 * flip, 0.6, 1));
        const made = Camera.fromViewProjection(matrixOf(camera).multiply(twin.matrix));
        pictures[`${name}, ${flip}`] = compare(await draw(mesh, made), drawStock(twin, camera), 3);
      }
    }
    return pictures;
  },
  assertSamePictures,
);
