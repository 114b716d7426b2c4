// What the programs of tests/three have at hand in the page.
import { memoryStats } from 'myriad-mesh';
import { BatchedInstancedMesh, ChunkedInstancedMesh, DynamicInstancedMesh } from 'myriad-mesh/three';
import * as THREE from 'three';
import { collectGarbage } from '../../browser/page/garbage.mjs';
import { gpu } from '../../browser/page/gpu-spy.mjs';
import { compare, Picture } from '../../browser/page/pictures.mjs';
import { at, grid, morphingBox, plainMeshes, scattered, stockMesh } from '../scenes.mjs';
import { batchedKit } from './batched.mjs';

const SIZE = 96;

async function createRenderer({ renderer: kind, forceWebGL = false }) {
  const nodes = kind === 'WebGPURenderer' && (await import('three/webgpu'));
  const renderer = nodes ? new nodes.WebGPURenderer({ forceWebGL }) : new THREE.WebGLRenderer();
  await renderer.init?.();
  if (nodes && !forceWebGL && !renderer.backend.isWebGPUBackend) throw new Error('WebGPU is missing');
  renderer.setSize(SIZE, SIZE);
  renderer.setClearColor(0, 1);
  renderer.shadowMap.enabled = true;
  return renderer;
}

/** It looks down -z at four units to each side of `x`. */
function flatCamera(x = 0) {
  const camera = new THREE.OrthographicCamera(-4, 4, 4, -4, 0.1, 100);
  camera.position.set(x, 0, 20);
  return camera;
}

function perspective(eye, target = [0, 0, 0]) {
  const camera = new THREE.PerspectiveCamera(50, 1, 0.1, 200);
  camera.position.set(...eye);
  camera.lookAt(...target);
  camera.updateMatrixWorld();
  return camera;
}

/** A renderer and a lit scene, in which `draw` shows the objects that it is given. */
async function createStage(pairing) {
  const renderer = await createRenderer(pairing);
  const sun = new THREE.DirectionalLight(0xffffff, 2);
  sun.position.set(1, 3, 2);
  const shown = new THREE.Group();
  const scene = new THREE.Scene().add(new THREE.AmbientLight(0xffffff, 0.8), sun, shown);
  const camera = flatCamera();
  // WebGPURenderer draws a shadow map once for each frame of the browser.
  const nextFrame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const draw = async (objects, through = camera) => {
    await nextFrame();
    shown.clear().add(...[objects].flat());
    const calls = gpu.during(() => renderer.render(scene, through));
    return Object.assign(Picture.ofCanvas(renderer.domElement), calls);
  };
  return { renderer, scene, sun, camera, draw, snap: () => Picture.ofCanvas(renderer.domElement) };
}

/** A mesh of each class with the given instances, in chunks small enough that there are several. */
function bothClasses(geometry, material, instances, options = {}) {
  const meshes = [
    new DynamicInstancedMesh(geometry, material, { capacity: 2, ...options }),
    new ChunkedInstancedMesh(geometry, material, { chunkSize: 16, ...options }),
  ];
  for (const mesh of meshes) {
    mesh.name = mesh.constructor.name;
    for (const { matrix, color, opacity, attributes = {} } of instances) {
      const handle = mesh.addInstance(matrix, color);
      if (opacity !== undefined) mesh.setInstanceOpacity(handle, opacity);
      for (const name in attributes) mesh.setInstanceAttribute(handle, name, attributes[name]);
    }
  }
  return meshes;
}

/** An unlit material that shows the three floats of the attribute `tint`, written as each renderer wants. */
function tinted(nodes) {
  if (nodes) return new nodes.MeshBasicNodeMaterial({ colorNode: nodes.TSL.attribute('tint', 'vec3') });
  return new THREE.ShaderMaterial({
    vertexShader: `attribute vec3 tint;
      varying vec3 shown;
      void main() {
        shown = tint;
        gl_Position = projectionMatrix * modelViewMatrix * instanceMatrix * vec4(position, 1);
      }`,
    fragmentShader: 'varying vec3 shown; void main() { gl_FragColor = vec4(shown, 1); }',
  });
}

/** The bytes in use. Arrays that WebGPURenderer has read are freed only once they have been collected. */
async function heapInUse({ renderer }) {
  if (renderer === 'WebGPURenderer') for (let i = 0; i < 3; i++) await collectGarbage();
  return memoryStats().bytesInUse;
}

export async function run(program, pairing) {
  const comparisons = [];
  const nodes = pairing.renderer === 'WebGPURenderer' && (await import('three/webgpu'));
  if (pairing.entry) await import(pairing.entry);
  const kit = {
    ...(await createStage(pairing)),
    ...{ THREE, BatchedInstancedMesh, ChunkedInstancedMesh, DynamicInstancedMesh, memoryStats, gpu },
    ...{ at, bothClasses, compare, flatCamera, grid, morphingBox, perspective, plainMeshes, scattered, stockMesh },
    nodes,
    heapInUse: () => heapInUse(pairing),
    tinted: tinted(nodes),
    anotherStage: (changes) => createStage({ ...pairing, ...changes }),
    box: new THREE.BoxGeometry(0.8, 0.8, 0.8),
    unlit: new THREE.MeshBasicMaterial(),
    same: (label, actual, expected) => comparisons.push({ label, ...compare(actual, expected) }),
    unlike: (label, first, second) => comparisons.push({ label, mustDiffer: true, ...compare(first, second) }),
  };
  const result = await program({ ...kit, ...batchedKit(kit) });
  await gpu.settle();
  return { result, comparisons };
}
