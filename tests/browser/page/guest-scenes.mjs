// What guests draw in the tests, and the cameras that they share with their hosts.
import { BatchedInstancedMesh, Camera, DynamicInstancedMesh, Geometry, Material } from 'myriad-mesh';
import * as THREE from 'three';
import { seeded } from '../../support/random.mjs';
import { Picture } from './pictures.mjs';
import { sampleScene } from './sample-scene.mjs';

export const HALF_SPAN = 4;
export const HALF_DEPTH = 20;

export const encodeSrgb = (value) => (value <= 0.0031308 ? value * 12.92 : 1.055 * value ** (1 / 2.4) - 0.055);

/** Looks down -z at x and y from -4 to 4, as `Picture.at` expects, and at z from 20 to -20. */
export function frontCamera() {
  const [left, right] = [-HALF_SPAN, HALF_SPAN];
  const camera = Camera.orthographic({ left, right, bottom: left, top: right, near: 0, far: 2 * HALF_DEPTH });
  camera.lookAt([0, 0, HALF_DEPTH], [0, 0, 0]);
  return camera;
}

/** The matrix of `frontCamera`, for each `clipDepth`. */
export function frontMatrix(clipDepth) {
  const [scale, offset] = { webgl: [-1, 0], webgpu: [-0.5, 0.5], reversed: [0.5, 0.5] }[clipDepth];
  return [1 / HALF_SPAN, 0, 0, 0, 0, 1 / HALF_SPAN, 0, 0, 0, 0, scale / HALF_DEPTH, 0, 0, 0, offset, 1];
}

/** Unlit squares of side 1 at these places, of one colour in sRGB bytes. Their handles are `mesh.handles`. */
export function squares([red, green, blue], ...places) {
  const material = new Material({ lit: false, color: (red << 16) | (green << 8) | blue });
  const mesh = new DynamicInstancedMesh(new THREE.PlaneGeometry(), material);
  return Object.assign(mesh, { handles: [...mesh.addInstances({ positions: places.flat() })] });
}

/** A mesh whose shader does not compile. */
export function faultyMesh() {
  const snippets = { fragment: 'color.r = missing;' };
  return new DynamicInstancedMesh(Geometry.box(), new Material({ shader: { glsl: snippets, wgsl: snippets } }), 1);
}

/**
 * The sample scene, a batched mesh, and a map whose rows differ and have an odd length and some alpha. The camera's near
 * plane cuts through it. `opaque` leaves out what blends. `grow` makes the GPU copy what it holds.
 */
export function fullScene() {
  const random = seeded(11);
  const { meshes, grow } = sampleScene();
  const data = Uint8Array.from({ length: 3 * 3 * 4 }, () => random.vector(40, 255)[0]);
  const mapped = new Material({ map: { width: 3, height: 3, data }, side: 'double' });
  const batch = new BatchedInstancedMesh(new Material({ color: 0x80c0ff }), { capacity: 4 });
  const plant = (model, count) =>
    batch.addInstances({ model, positions: Array.from({ length: count }, () => random.vector(-3, 3)).flat() });
  const sign = [
    { geometry: new THREE.ConeGeometry(0.5, 1, 5) },
    { geometry: new THREE.PlaneGeometry(2, 2), material: mapped, matrix: new THREE.Matrix4().makeTranslation(0, 1, 0) },
  ];
  plant(batch.addModel(sign), 4);
  batch.addInstances({ model: batch.addModel(new THREE.BoxGeometry(1, 1, 3)), positions: [0.5, 0, 5] });

  const camera = new THREE.PerspectiveCamera(50, 1, 6.5, 40);
  camera.position.set(2, 3, 11);
  camera.lookAt(0, 0, 0);
  camera.rotateZ(0.1).updateMatrixWorld();
  return {
    camera,
    meshes: [...meshes, batch],
    opaque: [meshes[0], batch],
    grow() {
      grow(14);
      plant(batch.addModel(new THREE.SphereGeometry(0.6, 24, 12)), 5);
    },
  };
}

export function disposeAll(meshes) {
  for (const mesh of meshes) {
    mesh.geometry?.dispose();
    mesh.material.dispose();
    mesh.delete();
  }
}

export async function readPicture(renderer, width, height = width) {
  return new Picture(await renderer.readPixels(), width, height);
}
