// What test programs have at hand in the page.
import * as myriad from 'myriad-mesh';
import * as THREE from 'three';
import { seeded } from '../../support/random.mjs';
import { collectGarbage } from './garbage.mjs';
import { gpu } from './gpu-spy.mjs';
import { compare, Picture } from './pictures.mjs';

const SIZE = 128;

/** Our renderer on a new canvas. Its `camera` looks down -z at x and y from -4 to 4. */
async function stage(backend, { size = SIZE, antialias = false } = {}) {
  const canvas = document.body.appendChild(document.createElement('canvas'));
  const renderer = await myriad.createRenderer({ canvas, backend, antialias });
  if (renderer.info.backend !== backend) throw new Error(`${backend} is missing`);
  renderer.setSize(size, size);
  const camera = myriad.Camera.orthographic({ left: -4, right: 4, top: 4, bottom: -4, near: 0.1, far: 100 });
  camera.lookAt([0, 0, 20], [0, 0, 0]);
  const draw = async (meshes, through = camera) => {
    renderer.render(meshes, through);
    return new Picture(await renderer.readPixels(), canvas.width, canvas.height);
  };
  return { canvas, renderer, camera, draw };
}

/** Stock three.js, with lights equal to our renderer's defaults. Returns a function that draws objects. */
function stock({ size = SIZE, antialias = false } = {}) {
  const renderer = new THREE.WebGLRenderer({ antialias });
  renderer.setSize(size, size);
  const sun = new THREE.DirectionalLight(0xffffff, 0.7 * Math.PI);
  sun.position.set(1, 3, 2);
  return (objects, camera) => {
    renderer.render(
      new THREE.Scene().add(new THREE.AmbientLight(0xffffff, 0.3 * Math.PI), sun, ...[objects].flat()),
      camera,
    );
    return Picture.ofCanvas(renderer.domElement);
  };
}

/** A three.js camera, which serves both renderers. */
function perspective(eye, target = [0, 0, 0], { fov = 50, near = 0.1, far = 1000 } = {}) {
  const camera = new THREE.PerspectiveCamera(fov, 1, near, far);
  camera.position.set(...eye);
  camera.lookAt(...target);
  camera.updateMatrixWorld();
  return camera;
}

/** WebGL and WebGPU fill opposite sides of a level edge through pixel centres. This camera sees no level edge. */
function tilted(eye) {
  const camera = perspective(eye).rotateZ(0.1);
  camera.updateMatrixWorld();
  return camera;
}

function at(x, y = 0, z = 0) {
  return new THREE.Matrix4().makeTranslation(x, y, z);
}

/** A random place within `reach` of the origin, with a random rotation and a scale from 0.5 to 1.5 times `scale`. */
function scatter(random, reach, scale = 1) {
  const position = new THREE.Vector3(...random.vector(-reach, reach));
  return new THREE.Matrix4().compose(
    position,
    new THREE.Quaternion(...random.quaternion()),
    new THREE.Vector3(...random.vector(0.5 * scale, 1.5 * scale)),
  );
}

/** The name and message of what `action` throws or rejects with, or null. */
async function failure(action) {
  try {
    await action();
    return null;
  } catch ({ name, message }) {
    return { name, message };
  }
}

export async function run(program, argument) {
  const result = await program(
    {
      ...myriad,
      THREE,
      Picture,
      at,
      collectGarbage,
      compare,
      failure,
      gpu,
      perspective,
      tilted,
      scatter,
      seeded,
      stage,
      stock,
    },
    argument,
  );
  await gpu.settle();
  return result;
}
