/** Makes a visitor's glTF file a building that both sides can draw. */
import * as THREE from 'three';
import { loadGltf, missingSentence } from '../shell/gltf.js';
import { clamp } from '../shell/math.js';
import { Problem } from '../shell/problems.js';
import type { Building, Part } from './Building.js';
import { keepPlainMeshes } from './plainMeshes.js';

/** Metres across, whatever the file's units. */
const SIZE = 60;
/** A file has no floors, so it is cut into this many of equal height. */
const FLOORS = 10;
/** Each is an object of its own for the stock side. */
const MOST_PARTS = 200_000;
/** With no environment to reflect, a pure metal would be black. */
const MOST_METALNESS = 0.5;

function countParts(scene: THREE.Group): number {
  const meshes = scene.getObjectsByProperty('isMesh', true);
  return meshes.reduce((sum, mesh) => sum + (mesh instanceof THREE.InstancedMesh ? mesh.count : 1), 0);
}

/** `notes` are sentences for the visitor about what is not shown. */
export async function loadBuilding(file: File, beside: File[]): Promise<{ loaded: Building; notes: string[] }> {
  const { scene, missing } = await loadGltf(file, beside);
  if (countParts(scene) > MOST_PARTS) throw new Problem(`it has more than ${MOST_PARTS.toLocaleString('en')} parts`);
  const notes = missing.length > 0 ? [missingSentence(file.name, missing)] : [];
  if (keepPlainMeshes(scene)) notes.push('Its lights, points and lines are left out.');

  const bounds = new THREE.Box3().setFromObject(scene);
  const size = bounds.getSize(new THREE.Vector3());
  if (!(size.length() > 0 && size.length() < Infinity)) throw new Problem('it holds no mesh that has a size');
  const parts: Part[] = [];
  scene.traverseVisible((mesh) => {
    if (!(mesh instanceof THREE.Mesh)) return;
    const { y } = new THREE.Box3().setFromObject(mesh).getCenter(new THREE.Vector3());
    const floor = clamp(Math.ceil((FLOORS * (y - bounds.min.y)) / (size.y || 1)), 1, FLOORS);
    if (mesh.material.metalness > MOST_METALNESS) mesh.material.metalness = MOST_METALNESS;
    mesh.castShadow = mesh.receiveShadow = true;
    parts.push({ mesh, kind: mesh.material.name || 'Unnamed', floor });
  });

  const root = new THREE.Group().add(scene);
  root.scale.setScalar(SIZE / size.length());
  bounds.getCenter(root.position).setY(bounds.min.y).multiplyScalar(-root.scale.x);
  root.updateMatrixWorld();
  return { loaded: { root, parts, floors: FLOORS }, notes };
}
