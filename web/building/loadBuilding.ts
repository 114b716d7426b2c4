/** Makes a visitor's glTF file a building that both sides can draw. */
import * as THREE from 'three';
import { loadGltf, missingSentence } from '../shell/gltf.js';
import { clamp } from '../shell/math.js';
import { Problem } from '../shell/problems.js';
import type { Building, Part } from './Building.js';

/** Metres across, whatever the file's units. */
const SIZE = 60;
/** A file has no floors, so it is cut into this many of equal height. */
const FLOORS = 10;
/** With no environment to reflect, a pure metal would be black. */
const MOST_METALNESS = 0.5;

/** A plain mesh in the pose that a skinned or morphed one has now. */
function bakePose(mesh: THREE.Mesh): THREE.Mesh {
  const points = Array.from({ length: mesh.geometry.attributes.position.count }, (_, i) =>
    mesh.getVertexPosition(i, new THREE.Vector3()),
  );
  const geometry = mesh.geometry.clone().deleteAttribute('position').deleteAttribute('normal').setFromPoints(points);
  Object.assign(geometry, { morphAttributes: {}, boundingBox: null, boundingSphere: null }).computeVertexNormals();
  return new THREE.Mesh(geometry, mesh.material);
}

/** What takes the place of an object that `BatchedInstancedMesh.from` would refuse. */
function substituteFor(object: THREE.Object3D): THREE.Object3D | undefined {
  if (object instanceof THREE.SkinnedMesh) return bakePose(object);
  if (object instanceof THREE.Mesh) return object.morphTargetInfluences?.some(Boolean) ? bakePose(object) : undefined;
  return [THREE.Light, THREE.Points, THREE.Line].some((kind) => object instanceof kind) ? new THREE.Group() : undefined;
}

/** Returns whether any light, point or line was left out. */
function keepPlainMeshes(scene: THREE.Group): boolean {
  const substitutes = new Map<THREE.Object3D, THREE.Object3D>();
  scene.updateMatrixWorld();
  scene.traverse((object) => {
    const substitute = substituteFor(object);
    if (substitute) substitutes.set(object, substitute);
  });
  for (const [object, substitute] of substitutes) {
    THREE.Object3D.prototype.copy.call(substitute, object, false);
    for (const child of [...object.children]) substitute.add(child);
    object.parent?.add(substitute).remove(object);
  }
  return [...substitutes.values()].some((each) => each instanceof THREE.Group);
}

/** `notes` are sentences for the visitor about what is not shown. */
export async function loadBuilding(file: File, beside: File[]): Promise<{ loaded: Building; notes: string[] }> {
  const { scene, missing } = await loadGltf(file, beside);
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
