import { wrongType } from '../engine/errors.js';
import { rootEngine } from '../engine/root.js';
import { myr_render_item } from '../generated/abi.js';
import type { GPUDynamicInstances } from '../gpu/GPUDynamicInstances.js';
import type { BatchedInstancedMesh } from '../mesh/BatchedInstancedMesh.js';
import type { ChunkedInstancedMesh } from '../mesh/ChunkedInstancedMesh.js';
import type { DynamicInstancedMesh } from '../mesh/DynamicInstancedMesh.js';
import { MeshBase } from '../mesh/MeshBase.js';
import { type MeshState, STATE } from '../mesh/MeshState.js';
import { syncMesh } from '../mesh/sync.js';
import { Material, nativeMaterial } from './Material.js';

export type Mesh = DynamicInstancedMesh | ChunkedInstancedMesh | BatchedInstancedMesh;
export type Drawable = Mesh | GPUDynamicInstances;

/** The key of the methods through which a renderer and its GPU instances reach each other's side of the engine. */
export const NATIVE = Symbol();

function syncWithMaterials(method: string, state: MeshState): void {
  const engine = rootEngine();
  syncMesh(method, state, method === 'render' ? 'draw' : 'query', 'triangles');
  for (let i = 0; i < state.levels.length; i++) {
    const { material } = state.levels[i];
    if (!material) continue;
    const native = nativeMaterial(method, material as Material);
    engine.check(method, engine.c._myr_mesh_set_level_material(state.mesh(method), i + 1, native));
  }
  const materials = state.models?.materials;
  for (let i = 0; materials && i < materials.length; i++) {
    const material = materials.at(i)?.material;
    const native = material ? nativeMaterial(method, material as Material) : 0;
    engine.check(method, engine.c._myr_mesh_set_part_material(state.mesh(method), i, native));
  }
}

/** Turns the meshes that a renderer is given into the engine's render items. */
export class RenderItems {
  readonly #renderer: object;
  readonly #words: number[] = [];
  #defaultMaterial: Material | undefined;

  constructor(renderer: object) {
    this.#renderer = renderer;
  }

  /** Brings the engine up to date with the meshes, and lists those that take part. Only `render` leaves any out. */
  list(method: 'render' | 'compile', meshes: Drawable | readonly Drawable[], zoom: number, listed: Drawable[]): void {
    listed.length = 0;
    if (Array.isArray(meshes)) for (let i = 0; i < meshes.length; i++) this.#add(method, meshes[i], zoom, listed);
    else this.#add(method, meshes as Drawable, zoom, listed);
  }

  #add(method: string, mesh: Drawable, zoom: number, listed: Drawable[]): void {
    let onGpu = 0;
    if (mesh instanceof MeshBase) mesh[STATE]().currentPool(method);
    else if (mesh?.[NATIVE]) onGpu = mesh[NATIVE](method, this.#renderer);
    else throw wrongType(method, 'a mesh', mesh, "a mesh from 'myriad-mesh', or an array of them");
    if (method === 'render' && (!mesh.visible || ('geometry' in mesh && !mesh.geometry))) return;
    if (!mesh.material) this.#defaultMaterial ??= new Material();
    const at = listed.length * myr_render_item.sizeof;
    if (!onGpu) syncWithMaterials(method, (mesh as Mesh)[STATE]());
    const native = onGpu || (mesh as Mesh)[STATE]().mesh(method);
    if (method === 'render') rootEngine().c._myr_mesh_set_viewer(native, 0, 0, 0, 0, zoom);
    const material = mesh.material ?? (this.#defaultMaterial as Material);
    this.#words[(at + myr_render_item.mesh) / 4] = native;
    this.#words[(at + myr_render_item.material) / 4] = nativeMaterial(method, material);
    listed.push(mesh);
  }

  /** A temporary array of the items that were last listed. */
  put(method: string, count: number): number {
    return rootEngine().temporaryWords(method, this.#words, (count * myr_render_item.sizeof) / 4);
  }

  dispose(): void {
    this.#defaultMaterial?.dispose();
  }
}
