import { DynamicInstancedMesh } from 'myriad-mesh/three';
import * as THREE from 'three';

const SIZE = 480;

const canvas = document.querySelector('canvas');
const webgpu = new URLSearchParams(location.search).get('backend') === 'webgpu';
const Renderer = webgpu ? (await import('three/webgpu')).WebGPURenderer : THREE.WebGLRenderer;
const renderer = new Renderer({ canvas, antialias: true });
renderer.setSize(SIZE, SIZE);
renderer.setClearColor(0x000000);
renderer.shadowMap.enabled = true;

const camera = new THREE.PerspectiveCamera(50);
camera.position.set(0, 8, 8);
camera.lookAt(0, 0, 0);

const sun = new THREE.DirectionalLight(0xffffff, 2);
sun.position.set(-4, 6, 2);
sun.castShadow = true;
const ground = new THREE.Mesh(new THREE.CircleGeometry(4.8, 64), new THREE.MeshLambertMaterial({ color: 0xccbbaa }));
ground.rotation.x = -Math.PI / 2;
ground.receiveShadow = true;

const cone = new THREE.ConeGeometry(0.2, 0.7, 8).translate(0, 0.35, 0);
const trees = new DynamicInstancedMesh(cone, new THREE.MeshLambertMaterial({ color: 0x22aa44 }));
trees.castShadow = true;
const scene = new THREE.Scene().add(new THREE.AmbientLight(), sun, ground, trees);

// A click fells a tree.
canvas.addEventListener('click', ({ offsetX, offsetY }) => {
  const raycaster = new THREE.Raycaster();
  raycaster.setFromCamera({ x: (2 * offsetX) / SIZE - 1, y: 1 - (2 * offsetY) / SIZE }, camera);
  const [hit] = raycaster.intersectObject(trees);
  if (hit) trees.removeInstance(hit.handle);
});

// One more tree on each frame, with no capacity to choose and no needsUpdate.
const matrix = new THREE.Matrix4();
let planted = 0;
renderer.setAnimationLoop((milliseconds) => {
  if (planted < 200) {
    const [radius, angle] = [0.32 * Math.sqrt(planted), 2.4 * planted];
    planted++;
    trees.addInstance(matrix.makeTranslation(radius * Math.cos(angle), 0, radius * Math.sin(angle)));
  }
  trees.rotation.y = milliseconds / 8000;
  renderer.render(scene, camera);
});
