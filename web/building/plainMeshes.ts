/** Turns a loaded scene into plain meshes, which both sides can draw on both backends and a visitor can pick one by one. */
import * as THREE from 'three';

/** WebGPURenderer rewrites quantised attributes in a way that WebGLRenderer cannot draw afterwards. */
function dequantise(geometry: THREE.BufferGeometry): void {
  for (const [name, attribute] of Object.entries(geometry.attributes)) {
    const { array, count, itemSize, normalized } = attribute;
    if (normalized || array instanceof Float32Array) continue;
    const valueAt = (_: unknown, i: number): number => attribute.getComponent(Math.floor(i / itemSize), i % itemSize);
    const values = Float32Array.from({ length: count * itemSize }, valueAt);
    geometry.setAttribute(name, new THREE.BufferAttribute(values, itemSize));
  }
}

/** A mesh in the pose that a skinned or morphed one has now. */
function bakePose(mesh: THREE.Mesh): THREE.Mesh {
  const points = Array.from({ length: mesh.geometry.attributes.position.count }, (_, i) =>
    mesh.getVertexPosition(i, new THREE.Vector3()),
  );
  const geometry = mesh.geometry.clone().deleteAttribute('position').deleteAttribute('normal').setFromPoints(points);
  Object.assign(geometry, { morphAttributes: {}, boundingBox: null, boundingSphere: null }).computeVertexNormals();
  return new THREE.Mesh(geometry, mesh.material);
}

/** A mesh for each instance. One with a colour stays instanced, so that it can share its material. */
function splitInstances(source: THREE.InstancedMesh): THREE.Group {
  // The loader gives instances no morph weights, and three.js cannot draw the targets without them.
  const geometry = Object.assign(source.geometry.clone(), { morphAttributes: {} });
  const [group, color] = [new THREE.Group(), new THREE.Color()];
  for (let i = 0; i < source.count; i++) {
    const { material, instanceColor } = source;
    const mesh = instanceColor ? new THREE.InstancedMesh(geometry, material, 1) : new THREE.Mesh(geometry, material);
    if (instanceColor) (mesh as THREE.InstancedMesh).setColorAt(0, color.fromBufferAttribute(instanceColor, i));
    source.getMatrixAt(i, mesh.matrix);
    mesh.matrixAutoUpdate = false;
    group.add(mesh);
  }
  return group;
}

function isLeftOut(object: THREE.Object3D): boolean {
  return [THREE.Light, THREE.Points, THREE.Line].some((kind) => object instanceof kind);
}

function substituteFor(object: THREE.Object3D): THREE.Object3D | undefined {
  if (!(object instanceof THREE.Mesh)) return isLeftOut(object) ? new THREE.Group() : undefined;
  dequantise(object.geometry);
  if (object instanceof THREE.InstancedMesh) return splitInstances(object);
  const posed = object instanceof THREE.SkinnedMesh || object.morphTargetInfluences?.some(Boolean);
  return posed ? bakePose(object) : undefined;
}

/** Returns whether any light, point or line was left out. */
export function keepPlainMeshes(scene: THREE.Group): boolean {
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
  scene.updateMatrixWorld(true);
  return [...substitutes.keys()].some(isLeftOut);
}
