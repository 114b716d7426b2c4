// What the sides that live in three.js share.
import { BoxGeometry, MeshBasicMaterial, Scene, WebGLRenderer } from 'three';
import { createCanvas } from '../graphics.mjs';

let renderer;

export const createBox = () => new BoxGeometry();
export const createMaterial = () => new MeshBasicMaterial();

export function threeRenderer() {
  renderer ??= new WebGLRenderer({ canvas: createCanvas() });
  return renderer;
}

const scene = new Scene();

export function drawInThree(object, camera) {
  if (object.parent !== scene) scene.clear().add(object);
  threeRenderer().render(scene, camera);
}

let shown;
let look;

/** The members of a side for everyday workloads. Its meshes share a material, and unless told otherwise a box. */
export function plainSide(Mesh) {
  return {
    createPlain(count, geometry) {
      look ??= [createBox(), createMaterial()];
      return new Mesh(geometry ?? look[0], look[1], count);
    },

    draw(objects, camera) {
      if (objects !== shown) scene.clear().add(...objects);
      shown = objects;
      threeRenderer().render(scene, camera);
    },
  };
}

/** For any mesh with three.js's `raycast`. */
export function nearestHit(object, raycaster) {
  const hits = [];
  object.raycast(raycaster, hits);
  let nearest = Infinity;
  for (const { distance } of hits) nearest = Math.min(nearest, distance);
  return nearest;
}
