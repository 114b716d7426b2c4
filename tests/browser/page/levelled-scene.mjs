// A scene whose picture depends on where the eye is: lit and transparent levels, sorted, that end at a distance.
import { DynamicInstancedMesh, Material } from 'myriad-mesh';
import * as THREE from 'three';
import { seeded } from '../../support/random.mjs';

const LEVELS = [
  { distance: 0, shape: new THREE.BoxGeometry(), look: { color: 0xff4020 } },
  { distance: 16, shape: new THREE.OctahedronGeometry(), look: { color: 0xffffff, transparent: true, opacity: 0.5 } },
  { distance: 20, shape: new THREE.BoxGeometry(2, 1, 1), look: { color: 0x40ff80 } },
];
const MAX_DISTANCE = 22;

/**
 * Our mesh, and the same as `THREE.LOD` objects in metres. Ours may be in another world, with `unit` units to the metre,
 * into which either its `matrixWorld` or the matrices of its `instances` take it.
 */
export function levelledScene({ unit = 1, matrixWorld = new THREE.Matrix4(), instances = new THREE.Matrix4() } = {}) {
  const random = seeded(4);
  const [nearest, ...further] = LEVELS;
  const mesh = new DynamicInstancedMesh(nearest.shape, new Material(nearest.look));
  for (const { shape, distance, look } of further)
    mesh.addLevel(shape, distance * unit, { material: new Material(look) });
  Object.assign(mesh, { matrixWorld, sortObjects: true, maxDistance: MAX_DISTANCE * unit });
  const lods = Array.from({ length: 90 }, () => {
    const lod = new THREE.LOD();
    const tint = new THREE.Color(...random.vector(0.2, 1));
    for (const { shape, distance, look } of LEVELS) {
      const material = new THREE.MeshLambertMaterial(look);
      material.color.multiply(tint);
      lod.addLevel(new THREE.Mesh(shape, material), distance);
    }
    lod.addLevel(new THREE.Object3D(), MAX_DISTANCE);
    lod.position.set(...random.vector(-6, 6));
    lod.quaternion.set(...random.quaternion());
    lod.updateMatrix();
    mesh.addInstances({ matrices: instances.clone().multiply(lod.matrix).elements, colors: tint.toArray() });
    return lod;
  });
  return { mesh, lods };
}

/** The one matrix of a three.js camera, with the depth that three.js gives it for that kind of renderer. */
export function matrixOf(camera, clipDepth = 'webgl') {
  const copy = camera.clone();
  copy.coordinateSystem = clipDepth === 'webgl' ? THREE.WebGLCoordinateSystem : THREE.WebGPUCoordinateSystem;
  Object.defineProperty(copy, 'reversedDepth', { value: clipDepth === 'reversed' });
  copy.updateProjectionMatrix();
  return copy.projectionMatrix.multiply(camera.matrixWorldInverse);
}
