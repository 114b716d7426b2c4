import { Box3, type Camera, type Material, type Object3D, type Sphere } from 'three';
import { MYR_COLUMN_COLOR, MYR_COLUMN_OPACITY } from '../../generated/abi.js';
import { boundsOf } from '../../mesh/Bounds.js';
import type { MeshState } from '../../mesh/MeshState.js';
import { syncMesh } from '../../mesh/sync.js';
import type { Draw } from '../drawing/adapter.js';
import { bundleOf } from '../drawing/bundles.js';
import { ChildHolder } from '../drawing/ChildHolder.js';
import { camerasOf } from '../drawing/cameras.js';
import { isBlended } from '../drawing/levels.js';
import { METHOD } from '../drawing/plan.js';
import type { SubsetMembers } from '../drawing/SubsetMembers.js';
import { Viewers } from '../drawing/Viewers.js';
import { BatchMesh, type BatchSource } from './BatchMesh.js';
import type { Batch, BatchRenderer } from './BatchRenderer.js';
import type { InstanceTextures } from './InstanceTextures.js';
import type { PartList } from './PartList.js';
import { PartLists } from './PartLists.js';
import { type BatchedOwner, modelsOf } from './ThreeModels.js';
import { variantOf } from './variants.js';
import { WebGLBatches } from './WebGLBatches.js';
import { WebGPUBatches } from './WebGPUBatches.js';

/** What a mesh and its subsets share. */
export interface SharedResources {
  /** Gets the shared buffers ready for a render, and returns the last model that they hold. */
  prepareBuffers(): number;
  texturesOn(renderer: BatchRenderer): InstanceTextures;
}

/** Unlike its base, it shows its children to traversals: outline passes find what to hide that way. */
class BatchHolder extends ChildHolder {
  /** Keeps it and its children out of Vue's proxies, through which neither we nor WebGLRenderer can draw. */
  readonly __v_skip = true;

  constructor(update: (camera: Camera) => void, children: () => BatchMesh[]) {
    super(update);
    Object.defineProperty(this, 'children', { get: children, set() {} });
  }

  override traverse(callback?: (object: Object3D) => unknown): void {
    for (const child of this.children) callback?.(child);
  }

  override traverseVisible(callback?: (object: Object3D) => unknown): void {
    for (const child of this.children) if (child.visible) callback?.(child);
  }
}

/** Draws a batched mesh's instances, or those of one of its subsets, with a child for each material. */
export class Batches implements BatchSource {
  readonly owner: BatchedOwner;
  readonly subset: SubsetMembers | undefined;
  readonly lists = new PartLists();
  readonly #state: MeshState;
  readonly #shared: SharedResources;
  readonly #viewers = new Viewers();
  readonly #holder = new BatchHolder(
    (camera) => this.#startRender(camera),
    () => this.#children(),
  );
  #meshes: BatchMesh[] = [];
  /** What they were made for. */
  #materials: object | undefined;
  #materialsVersion = 0;
  /** These hold for one render. */
  #request = { lastModel: 0, blended: new Uint8Array(), mirrorOffsets: new Uint32Array() };

  constructor(state: MeshState, shared: SharedResources, subset?: SubsetMembers) {
    this.owner = state.owner as BatchedOwner;
    this.subset = subset;
    this.#state = state;
    this.#shared = shared;
  }

  /** Makes sure that its children are under the mesh or the subset. */
  place(): void {
    const parent = this.subset?.object ?? this.owner;
    const bundle = bundleOf(parent);
    this.#holder.keepLastIn(parent);
    // A bundle repeats its draws with no hooks, and these depend on the camera.
    if (bundle) bundle.needsUpdate = true;
  }

  remove(): void {
    this.#holder.leave();
  }

  #children(): BatchMesh[] {
    const models = modelsOf(this.#state);
    const { materials } = models;
    if (this.#state.deleted) return [];
    if (materials === this.#materials && materials.version === this.#materialsVersion) return this.#meshes;
    const old = new Map(this.#meshes.map((mesh) => [mesh.entry, mesh]));
    this.#meshes = [];
    for (let number = 0; number < materials.length; number++) {
      const entry = materials.at(number);
      if (!entry) continue;
      const mesh = old.get(entry) ?? new BatchMesh(this, number, entry, models.buffersAt(entry.buffer));
      old.delete(entry);
      this.#meshes.push(Object.assign(mesh, { parent: this.#holder }));
    }
    for (const mesh of old.values()) mesh.dispose();
    this.#materials = materials;
    this.#materialsVersion = materials.version;
    return this.#meshes;
  }

  boundingBox(): Box3 {
    const method = 'boundingBox';
    const state = this.#state;
    return (
      this.subset ? boundsOf(method, state, this.subset.handles(method), new Box3()) : state.bounds.box.get(method)
    ) as Box3;
  }

  /** A renderer is about to look at the children. */
  #startRender(camera: Camera): void {
    const state = this.#state;
    if (state.deleted) return;
    const { length } = modelsOf(state).materials;
    const lastModel = this.#shared.prepareBuffers();
    const [blended, mirrorOffsets] = [new Uint8Array(length), new Uint32Array(length)];
    const sphere = state.bounds.sphere.get(METHOD) as Sphere;
    for (const mesh of this.#children()) {
      mesh.boundingSphere.copy(sphere);
      mesh.buffers.geometry.boundingSphere?.copy(sphere);
      mesh.isSorted = this.owner.sortObjects && isBlended(mesh.material);
      blended[mesh.number] = +mesh.isSorted;
      mirrorOffsets[mesh.number] = mesh.buffers.mirrorOffset;
    }
    this.#request = { lastModel, blended, mirrorOffsets };
    this.#viewers.note(camera);
    this.lists.startRender();
    if (blended.includes(1)) this.#centerSortedMeshes(camera, sphere);
  }

  /** Renderers then order the transparent materials by where their parts are. */
  #centerSortedMeshes(camera: Camera, sphere: Sphere): void {
    const list = this.lists.of(camera, false);
    if (!this.#update(list, { camera, isShadow: false } as Draw)) return;
    for (const { isSorted, number, boundingSphere } of this.#meshes) {
      if (!isSorted) continue;
      list.findCenter(number, boundingSphere.center);
      boundingSphere.radius += boundingSphere.center.distanceTo(sphere.center);
    }
  }

  /** Returns false if there is nothing to draw. */
  #update(list: PartList, draw: Draw): boolean {
    const state = this.#state;
    // A stock mesh with NaN in its place is unseen, and does not stop the frame.
    if (!this.owner.matrixWorld.elements.every(Number.isFinite)) return false;
    syncMesh(METHOD, state, 'draw');
    const mesh = state.mesh(METHOD);
    this.#viewers.send(mesh, draw);
    list.update({ ...this.#request, mesh, subset: this.subset?.pointer ?? 0 }, camerasOf(draw.camera), draw.isShadow);
    return true;
  }

  begin(mesh: BatchMesh, draw: Draw): () => void {
    const isWebGPU = !('isWebGLRenderer' in draw.renderer);
    const renderer = isWebGPU ? WebGPUBatches.of(draw.renderer) : WebGLBatches.of(draw.renderer);
    // A hook may have deleted the mesh, its models or the subset since the renderer listed the children.
    const isGone =
      this.subset?.pointer === 0 ||
      this.#state.deleted ||
      modelsOf(this.#state).materials.at(mesh.number) !== mesh.entry;
    return renderer.replaceDraw(mesh, isGone ? undefined : this.#batchOf(mesh, renderer, draw, isWebGPU));
  }

  #batchOf(mesh: BatchMesh, renderer: BatchRenderer, draw: Draw, isWebGPU: boolean): Batch | undefined {
    const state = this.#state;
    const { lists } = this;
    const list = lists.of(draw.camera, draw.isShadow);
    const textures = this.#shared.texturesOn(renderer);
    // Once a render: WebGPU's uploads overtake the draws that are waiting in a pass.
    if (list.usedIn !== lists.render) {
      if (!this.#update(list, draw)) return undefined;
      textures.updateInstances();
      if (this.#meshes.some(({ motion }) => motion)) textures.updateAnimation();
      lists.markUsed(list);
    }
    mesh.buffers.noteRenderer(renderer);
    const draws = list.drawsOf(mesh.number, renderer);
    if (!draws) return undefined;
    if (draws.entryWords > 1) textures.updateParts();
    const variantFor = (material: Material) => {
      const isOwn = material === mesh.material;
      // The outline node draws with a material whose colour is a mask, which the instances' colours would spoil.
      const takesColors = !draw.isShadow && (isOwn || !isWebGPU || material === draw.scene?.overrideMaterial);
      const hasColors = takesColors && state.rows.width(MYR_COLUMN_COLOR) > 0;
      const hasOpacity = isOwn && state.rows.width(MYR_COLUMN_OPACITY) > 0;
      return variantOf(state, draws.entryWords, hasColors, hasOpacity, mesh.motion);
    };
    return {
      draws: () => list.drawsOf(mesh.number, renderer),
      geometry: mesh.buffers.geometry,
      textures,
      animation: mesh.motion && textures.animation,
      variantFor,
      mirrorOffset: this.#request.mirrorOffsets[mesh.number],
    };
  }

  /** Frees what renderers and the engine hold for it. That comes back with the next render. */
  dispose(): void {
    for (const mesh of this.#meshes) mesh.dispose();
    this.lists.clear();
  }
}
