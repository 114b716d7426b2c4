// An InstancedMesh2 for each geometry of the building, and for each species of the forest. It needs WebGLRenderer.
import { InstancedMesh2 } from '@three.ez/instanced-mesh';
import { Group } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { countOf } from '../scene.mjs';
import { pose } from '../sides/im2.mjs';
import { LEVELS } from './content.mjs';
import { fixed } from './stage.mjs';

function filledMesh(geometry, material, batch, renderer) {
  const mesh = fixed(new InstancedMesh2(geometry, material, { capacity: countOf(batch), renderer }));
  mesh.addInstances(countOf(batch), (instance, i) => pose(instance, batch, i));
  return mesh;
}

function building(models, { renderer }) {
  const object = fixed(new Group());
  const add = ({ geometry, material, batch }) => object.add(filledMesh(geometry, material, batch, renderer));
  function dispose() {
    for (const mesh of object.children) {
      mesh.dispose();
      mesh.geometry.dispose();
    }
  }
  models.forEach(add);
  return { object, add, dispose };
}

/** The parts are groups of one geometry, so that a tree is culled once. */
function plant({ levels, materials, batch }, renderer, bvh) {
  const shapes = levels.map((parts) => mergeGeometries(parts, true));
  const mesh = filledMesh(shapes[0], materials, batch, renderer);
  for (const [i, { distance }] of LEVELS.entries()) if (i > 0) mesh.addLOD(shapes[i], materials, distance);
  for (const [i, { distance, shadow }] of LEVELS.entries()) {
    if (shadow !== LEVELS[i - 1]?.shadow) mesh.addShadowLOD(shapes[shadow], distance);
  }
  mesh.traverse((level) => Object.assign(fixed(level), { receiveShadow: true }));
  if (bvh) mesh.computeBVH();
  return mesh;
}

export const im2 = (bvh) => ({
  building,
  forest: ({ species }, { renderer }) => ({
    object: fixed(new Group()).add(...species.map((each) => plant(each, renderer, bvh))),
  }),
});
