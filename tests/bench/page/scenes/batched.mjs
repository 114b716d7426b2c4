// A BatchedMesh for each material, sized in advance and not sorted.
import { BatchedMesh, Group, Matrix4 } from 'three';
import { compose, countOf } from '../scene.mjs';
import { levelOf } from './content.mjs';
import { fixed } from './stage.mjs';

const matrix = new Matrix4();
const sum = (items, count) => items.reduce((total, item) => total + count(item), 0);

function meshFor(geometries, instances, material) {
  const vertices = sum(geometries, ({ attributes }) => attributes.position.count);
  const indices = sum(geometries, ({ index }) => index.count);
  return Object.assign(fixed(new BatchedMesh(instances, vertices, indices, material)), { sortObjects: false });
}

function addInstances(mesh, geometryId, batch) {
  for (let i = 0, count = countOf(batch); i < count; i++)
    mesh.setMatrixAt(mesh.addInstance(geometryId), compose(batch, i, matrix));
}

/** Keeps room for the `later` models. */
function building(models, _stage, later = []) {
  const meshes = new Map();
  for (const [material, own] of Map.groupBy([...models, ...later], (model) => model.material)) {
    const geometries = own.map(({ geometry }) => geometry);
    const instances = sum(own, ({ batch }) => countOf(batch));
    meshes.set(material, meshFor(geometries, instances, material));
  }
  function add({ geometry, material, batch }) {
    const mesh = meshes.get(material);
    addInstances(mesh, mesh.addGeometry(geometry), batch);
  }
  function dispose() {
    for (const mesh of meshes.values()) mesh.dispose();
  }
  models.forEach(add);
  return { object: fixed(new Group()).add(...meshes.values()), add, dispose };
}

/** A geometry's id is its level. */
function plant({ levels, materials, batch }) {
  const meshes = materials.map((material, part) => {
    const geometries = levels.map((parts) => parts[part]);
    const mesh = meshFor(geometries, countOf(batch), material);
    for (const geometry of geometries) mesh.addGeometry(geometry);
    addInstances(mesh, 0, batch);
    return Object.assign(mesh, { castShadow: true, receiveShadow: true });
  });
  return { batch, meshes, shown: new Uint8Array(countOf(batch)) };
}

function chooseLevels({ batch, meshes, shown }, eye) {
  for (let i = 0; i < shown.length; i++) {
    const level = levelOf(batch, i, eye);
    if (level === shown[i]) continue;
    shown[i] = level;
    for (const mesh of meshes) mesh.setGeometryIdAt(i, level);
  }
}

/** The class has no levels, so a loop chooses them. A tree casts the shape that it shows. */
function forest({ species }) {
  const stands = species.map(plant);
  function update(camera) {
    for (const stand of stands) chooseLevels(stand, camera.position);
  }
  return { object: fixed(new Group()).add(...stands.flatMap(({ meshes }) => meshes)), update, castsOwnShapes: true };
}

export const batched = { building, forest };
