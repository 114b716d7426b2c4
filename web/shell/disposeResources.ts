import * as THREE from 'three';

/** Frees the GPU memory of the meshes' geometries, materials and textures. They are uploaded again if drawn. */
export function disposeResources(meshes: THREE.Mesh[]): void {
  const materials = [...new Set(meshes.flatMap(({ material }) => material))];
  const textures = materials.flatMap(Object.values).filter((value) => value instanceof THREE.Texture);
  for (const each of new Set([...meshes.map(({ geometry }) => geometry), ...materials, ...textures])) each.dispose();
}
