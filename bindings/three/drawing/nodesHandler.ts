/** `WebGLRenderer` draws node materials through `WebGLNodesHandler`, which builds a mesh's arrays into the shader. */
import type { Material } from 'three';
import type { Shown } from './adapter.js';

export function usesNodes(material: Material | Material[] | null): boolean {
  return Array.isArray(material) ? material.some(usesNodes) : !!material && 'isNodeMaterial' in material;
}

const builtIn = new WeakMap<object, unknown[]>();

/** The handler builds a material's shader again only once that has been disposed of. */
export function rebuildForArrays(
  mesh: object,
  material: Material | Material[],
  { instanceMatrix, instanceColor }: Shown,
): void {
  const now = [instanceMatrix, instanceMatrix?.array, instanceColor];
  if (builtIn.get(mesh)?.some((each, i) => each !== now[i])) for (const each of [material].flat()) each.dispose();
  builtIn.set(mesh, now);
}
