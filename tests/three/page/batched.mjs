// Scenes of plain meshes, and ways to compare batched meshes with them.
import * as THREE from 'three';

/** None is symmetric in all axes, so a wrong turn or mirror shows. */
const threeShapes = () => [
  new THREE.BoxGeometry(0.9, 1.2, 0.6),
  new THREE.ConeGeometry(0.6, 1.3, 7).translate(0.15, 0, 0),
  new THREE.TorusGeometry(0.45, 0.2, 6, 9),
];

/** Places on a 3 by 3 grid, turned and stretched. Every fourth is mirrored. */
function placeOf(i) {
  return new THREE.Matrix4().compose(
    new THREE.Vector3((i % 3) * 1.9 - 1.9, 0.1 * (i % 4), Math.floor(i / 3) * 1.9 - 1.9),
    new THREE.Quaternion().setFromEuler(new THREE.Euler(0.2 * i, 0.4 + i, 0)),
    new THREE.Vector3(i % 4 === 1 ? -1.1 : 1.1, 1 + i / 20, 1),
  );
}

function placed(object, matrix) {
  object.matrix.copy(matrix);
  return Object.assign(object, { matrixAutoUpdate: false, matrixWorldNeedsUpdate: true });
}

/** Nine plain meshes that cast shadows, and take turns at the materials and geometries. */
function nineMeshes(materials, geometries = threeShapes()) {
  const group = new THREE.Group();
  const list = [materials].flat();
  for (let i = 0; i < 9; i++) {
    const mesh = new THREE.Mesh(geometries[(i + Math.floor(i / 3)) % geometries.length], list[i % list.length]);
    group.add(Object.assign(placed(mesh, placeOf(i)), { castShadow: true }));
  }
  return group;
}

const lambert = (color, others) => new THREE.MeshLambertMaterial({ color, ...others });

/** Four by four texels, which alternate between two RGBA values. */
function checker(first, second) {
  const texels = Array.from({ length: 16 }, (_, i) => ((i + (i >> 2)) & 1 ? first : second));
  return Object.assign(new THREE.DataTexture(new Uint8Array(texels.flat()), 4, 4), { needsUpdate: true });
}

/** Keeps its own record of what a batched mesh is told, from which it makes the plain meshes to expect. */
class MeshTracker {
  shapes = new Map();
  instances = new Map();

  constructor(mesh) {
    this.mesh = mesh;
  }

  addModel(parts) {
    const model = this.mesh.addModel(parts);
    this.shapes.set(model, parts);
    return model;
  }

  removeModel(model) {
    this.mesh.removeModel(model);
    for (const [handle, instance] of this.instances) if (instance.model === model) this.instances.delete(handle);
  }

  add(model, matrix, color) {
    const handle = this.mesh.addInstance(model, matrix, color);
    this.instances.set(handle, { model, matrix, color });
    return handle;
  }

  remove(handle) {
    this.mesh.removeInstance(handle);
    this.instances.delete(handle);
  }

  plain() {
    const group = new THREE.Group();
    for (const { model, matrix, color } of this.instances.values()) {
      for (const { geometry, material = this.mesh.material, matrix: own } of this.shapes.get(model)) {
        const mesh = new THREE.Mesh(geometry, color ? material.clone() : material);
        if (color) mesh.material.color.multiply(color);
        mesh.castShadow = this.mesh.castShadow;
        group.add(placed(mesh, own ? matrix.clone().multiply(own) : matrix));
      }
    }
    return group;
  }
}

export function batchedKit({ BatchedInstancedMesh, draw, perspective, same, scene, snap, unlike }) {
  const above = perspective([0.3, 5, 6.5]);
  const plane = new THREE.PlaneGeometry(12, 12).rotateX(-Math.PI / 2).translate(0, -1, 0);
  const ground = Object.assign(new THREE.Mesh(plane, new THREE.MeshLambertMaterial()), { receiveShadow: true });

  /**
   * Compares a batched mesh with the plain meshes, whose picture it returns. With `unlikeThis`, that must differ from
   * another picture, which proves that the effect under test shows.
   */
  async function likePlain(label, plain, { mesh, beside = [], camera = above, unlikeThis } = {}) {
    const batched = mesh ?? BatchedInstancedMesh.from(plain);
    const actual = await draw([batched, ...beside], camera);
    const expected = await draw([plain, ...beside], camera);
    same(label, actual, expected);
    if (unlikeThis) unlike(`the effect of ${label}`, expected, unlikeThis);
    if (!mesh) batched.delete();
    return expected;
  }

  /** A tracker of a new batched mesh with nine instances of three models. */
  function trackerOf(materials) {
    const tracker = new MeshTracker(new BatchedInstancedMesh(materials[0], { capacity: 2 }));
    const parts = threeShapes().map((geometry, i) => [{ geometry, material: materials[i % materials.length] }]);
    const models = parts.map((each) => tracker.addModel(each));
    for (let i = 0; i < 9; i++) tracker.add(models[i % 3], placeOf(4 * i).copyPosition(placeOf(i)));
    return tracker;
  }

  /** The picture that `render` gives of the scene with these objects. */
  async function shownBy(render, objects) {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    scene.add(...objects);
    render();
    scene.remove(...objects);
    return snap();
  }

  /** `render` is given the selected objects: subsets, and then a whole mesh. A wall hides a part of them. */
  async function compareOutlines(label, render) {
    const tracker = trackerOf([lambert(0xff8060), lambert(0x60ff80)]);
    const { mesh } = tracker;
    tracker.add(mesh.models()[1], placeOf(1).setPosition(0.6, 1, 0.8), new THREE.Color(0.2, 0.4, 1));
    const [plain, handles] = [tracker.plain(), [...tracker.instances.keys()]];
    const wall = new THREE.Mesh(new THREE.BoxGeometry(0.6, 3, 0.2).translate(-1.6, 0, 3), lambert(0x808080));
    const picture = (objects, selected) => shownBy(() => render(selected), [...objects, wall]);
    const unselected = await picture([plain], []);
    const subset = mesh.createSubset([]);
    for (const indices of [[4, 6], [9, 1, 3], []]) {
      const chosen = plain.children.filter((_, i) => indices.length === 0 || indices.includes(i));
      const expected = await picture([plain], chosen);
      subset.setHandles(indices.map((i) => handles[i]));
      same(`${label} of ${indices}`, await picture([mesh, subset], [indices.length ? subset : mesh]), expected);
      unlike(`${label} of ${indices}`, expected, unselected);
    }
    same(`${label} of nothing`, await picture([mesh, subset], []), unselected);
  }

  const scenery = { above, checker, ground, lambert, nineMeshes, placed, placeOf, threeShapes };
  return { ...scenery, compareOutlines, trackerOf, likePlain, shownBy };
}
