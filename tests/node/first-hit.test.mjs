// `raycaster.firstHitOnly`, against the nearest hit of stock three.js.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { seeded } from '../support/random.mjs';
import { box, forEachMesh } from './entries.mjs';
import { assertClose, at, awkwardMatrix, placeInWorld, preservingOperations } from './helpers.mjs';

const { FrontSide, BackSide, DoubleSide } = THREE;
const basic = (side) => new THREE.MeshBasicMaterial({ side });
const firstOnly = (...given) => Object.assign(new THREE.Raycaster(...given), { firstHitOnly: true });
const alongX = () => firstOnly(new THREE.Vector3(-9, 0.1, 0.2), new THREE.Vector3(1, 0, 0));

/** Fills the mesh, and returns a function that compares that many rays with stock meshes of `material`. */
function populate(mesh, material, random) {
  const world = placeInWorld(mesh, random);
  // Stock three.js scales a bounding sphere by the longest axis, which under shear is too little and loses hits.
  const roomy = Object.assign(mesh.geometry.clone(), { boundingSphere: new THREE.Sphere(new THREE.Vector3(), 9) });
  const stock = [];
  for (let i = 0; i < 200; i++) {
    const matrix = awkwardMatrix(random, 5, false);
    const handle = mesh.addInstance(matrix);
    if (i % 7 === 3) mesh.setInstanceVisible(handle, false);
    else stock.push(Object.assign(new THREE.Mesh(roomy, material), { handle, matrixWorld: matrix.premultiply(world) }));
  }
  return (queried, rays) => {
    let several = 0;
    for (let i = 0; i < rays; i++) {
      const [from, to] = [8, 4].map((reach) => new THREE.Vector3(...random.vector(-reach, reach)).applyMatrix4(world));
      const raycaster = firstOnly(from, to.sub(from).normalize(), i % 2 ? 3 : 0, i % 3 ? Infinity : 9);
      const all = raycaster.intersectObjects(stock);
      const expected = all.slice(0, 1).map(({ object: { handle }, distance, point, faceIndex, face, uv }) => {
        return { handle, distance, point, faceIndex, face, uv };
      });
      if (!Array.isArray(material)) for (const { face } of expected) face.materialIndex = 0;
      assertClose(queried.raycast(raycaster, []), expected, 1e-5, `ray ${i}`);
      several += all.length > 1;
    }
    assert.ok(several >= rays / 5, `${several} rays met more than one triangle`);
  };
}

forEachMesh(({ create, entry }) => {
  test("the only hit is stock three.js's nearest, on each side, between near and far", () => {
    for (const side of [FrontSide, BackSide, DoubleSide]) {
      const mesh = create({}, new THREE.TorusGeometry(0.8, 0.3, 4, 7), entry.material(side));
      populate(mesh, basic(side), seeded(side + 1))(mesh, 60);
    }
  });

  test('first hits hold through growth, defragmenting, undo, snapshots, copies and dispose', () => {
    let mesh = create();
    const compare = populate(mesh, basic(FrontSide), seeded(4));
    for (const operation of Object.values(preservingOperations(create))) {
      mesh = operation(mesh);
      compare(mesh, 30);
    }
  });

  test('a small instance inside the bounds of a large one wins if it is nearer', () => {
    const mesh = create();
    mesh.addInstance(at(5).scale(new THREE.Vector3(1, 40, 40)));
    const small = mesh.addInstance(at(2));
    assertClose(mesh.raycast(alongX(), []), [{ handle: small, distance: 10.5 }]);
  });

  test('the hit is appended to those of other objects, and all come back once the flag is off', () => {
    const mesh = create();
    const [far, near] = [4, 2].map((x) => mesh.addInstance(at(x)));
    const raycaster = alongX();
    assertClose(mesh.raycast(raycaster, [{ distance: 1 }]), [{ distance: 1 }, { handle: near }]);
    raycaster.firstHitOnly = false;
    assertClose(mesh.raycast(raycaster, []), [{ handle: far }, { handle: near }]);
  });

  test('of instances in one place, the first in storage order is hit', () => {
    const mesh = create();
    const [first] = mesh.addInstances({ positions: new Float32Array(3 * 50) });
    assertClose(mesh.raycast(alongX(), []), [{ handle: first }]);
  });

  if (!entry.isThree) return;

  test('with materials of differing sides, the only hit is the nearest that its own material allows', () => {
    for (const sides of [
      [FrontSide, BackSide, DoubleSide, BackSide, FrontSide, BackSide],
      [BackSide, BackSide, BackSide, BackSide, BackSide, FrontSide],
      [FrontSide, FrontSide, FrontSide, FrontSide, FrontSide, FrontSide],
    ]) {
      const materials = sides.map(basic);
      const mesh = create({}, box, materials);
      populate(mesh, materials, seeded(7))(mesh, 100);
    }
  });

  test('a triangle without a material hides nothing behind it', () => {
    const mesh = create({}, box, [basic(DoubleSide)]);
    const [, near] = [4, 2].map((x) => mesh.addInstance(at(x)));
    assertClose(mesh.raycast(alongX(), []), [{ handle: near, distance: 11.5, face: { materialIndex: 0 } }]);
  });

  test('intersectObject gives one hit for a mesh and all that it holds', () => {
    const mesh = create().addLevel(new THREE.BoxGeometry(2, 2, 2), 1);
    const handles = Array.from({ length: 40 }, (_, i) => mesh.addInstance(at(80 - 2 * i)));
    mesh.updateMatrixWorld();
    assertClose(alongX().intersectObject(mesh), [{ handle: handles.at(-1), distance: 10.5 }]);
  });
});
