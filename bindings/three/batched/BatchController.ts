import type { MeshState } from '../../mesh/MeshState.js';
import { METHOD } from '../drawing/plan.js';
import { type DrawnSubset, SubsetMembers } from '../drawing/SubsetMembers.js';
import { threeEngine } from '../engine.js';
import type { MeshController } from '../withThreeMembers.js';
import { Batches, type SharedResources } from './Batches.js';
import type { BatchRenderer } from './BatchRenderer.js';
import { InstanceTextures } from './InstanceTextures.js';
import { modelsOf } from './ThreeModels.js';

class BatchedSubset extends SubsetMembers {
  readonly batches: Batches;

  constructor(state: MeshState, shared: SharedResources, object: DrawnSubset['object']) {
    super(state, object);
    this.batches = new Batches(state, shared, this);
  }

  startFrame(): void {
    if (this.pointer && !this.state.deleted) this.placeChildren();
    else this.removeChildren();
  }

  freeBuffers(): void {
    this.batches.dispose();
  }

  protected placeChildren(): void {
    this.batches.place();
  }

  protected removeChildren(): void {
    this.batches.remove();
  }
}

/** Draws a batched mesh, and keeps what its subsets share with it on each GPU. */
export class BatchController implements MeshController, SharedResources {
  readonly #state: MeshState;
  readonly #batches: Batches;
  readonly #textures = new Map<BatchRenderer, InstanceTextures>();

  constructor(state: MeshState) {
    this.#state = state;
    this.#batches = new Batches(state, this);
  }

  get #allBatches(): Batches[] {
    return [this.#batches, ...(this.#state.subsets as BatchedSubset[]).map(({ batches }) => batches)];
  }

  startFrame(): void {
    if (!this.#state.deleted) this.#batches.place();
  }

  drawSubset(subset: DrawnSubset['object']): SubsetMembers {
    return new BatchedSubset(this.#state, this, subset);
  }

  prepareBuffers(): number {
    const engine = threeEngine();
    const { buffers, lastModel } = modelsOf(this.#state);
    engine.check(METHOD, engine.c._myr_mesh_has_mirrored(this.#state.mesh(METHOD), engine.scratch.pointer));
    const isMirrored = engine.scratch.data.getUint8(0) !== 0;
    for (const each of buffers) each?.shared.prepare(isMirrored);
    return lastModel;
  }

  texturesOn(renderer: BatchRenderer): InstanceTextures {
    const known = this.#textures.get(renderer);
    if (known) return known;
    for (const [other, textures] of this.#textures) {
      if (!other.isLost) continue;
      textures.dispose();
      this.#textures.delete(other);
      for (const { lists } of this.#allBatches) lists.forget(other);
    }
    const textures = new InstanceTextures(this.#state, renderer);
    this.#textures.set(renderer, textures);
    return textures;
  }

  dispose(): void {
    for (const batches of this.#allBatches) batches.dispose();
    for (const textures of this.#textures.values()) textures.dispose();
    for (const each of modelsOf(this.#state).buffers) each?.shared.dispose();
    this.#textures.clear();
  }

  delete(deleteMesh: () => void): void {
    this.dispose();
    for (const batches of this.#allBatches) batches.remove();
    modelsOf(this.#state).free();
    deleteMesh();
  }
}
