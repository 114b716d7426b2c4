import type { Object3D } from 'three';
import { wholeNumbers } from '../../arguments.js';
import { myr_found } from '../../generated/abi.js';
import type { MeshState } from '../../mesh/MeshState.js';
import type { Materials } from '../common.js';
import { threeEngine } from '../engine.js';

/** What a subset takes from its mesh until it is given its own. */
export const INHERITED = [
  'castShadow',
  'receiveShadow',
  'frustumCulled',
  'renderOrder',
  'customDepthMaterial',
  'customDistanceMaterial',
] as const;

/** A subset, as the children that draw it know it. */
export interface DrawnSubset {
  readonly object: Object3D & { material: Materials | null };
  readonly assigned: Partial<Pick<Object3D, (typeof INHERITED)[number]>>;
  /** The address of the engine's subset, or 0 while there is none. */
  readonly pointer: number;
  /** It has no more instances than this. */
  readonly size: number;
}

/** A subset's side of the engine. A subclass draws it. The mesh keeps it until it is disposed of. */
export abstract class SubsetMembers implements DrawnSubset {
  readonly object: DrawnSubset['object'];
  readonly assigned: DrawnSubset['assigned'] = {};
  readonly state: MeshState;
  pointer = 0;
  size = 0;

  constructor(state: MeshState, object: DrawnSubset['object']) {
    this.object = object;
    this.state = state;
  }

  /** The scene is being updated, so a frame may follow. The mesh need not be in it. */
  abstract startFrame(): void;

  abstract freeBuffers(): void;

  protected abstract placeChildren(): void;

  protected abstract removeChildren(): void;

  /** The objects that will draw the subset, if a traversal would not find them among its children. */
  traversed(): readonly Object3D[] {
    return [];
  }

  setHandles(method: string, handles: ArrayLike<number>): void {
    const { state } = this;
    const engine = threeEngine();
    const listed = wholeNumbers(method, 'handles', handles);
    state.currentPool(method);
    const isNew = this.pointer === 0;
    if (isNew && listed.length === 0) return;
    if (isNew) engine.check(method, engine.c._myr_subset_create(state.mesh(method), engine.resultPointer));
    const pointer = this.pointer || engine.result();
    try {
      const array = engine.temporaryArray(method, Uint32Array, listed);
      engine.check(method, engine.c._myr_subset_set_handles(pointer, array, listed.length));
    } catch (error) {
      if (isNew) engine.c._myr_subset_destroy(pointer);
      throw error;
    } finally {
      engine.freeTemporaries();
    }
    this.pointer = pointer;
    this.size = listed.length;
    if (isNew) state.subsets = [...state.subsets, this];
    state.revise();
    if (isNew) this.placeChildren();
  }

  handles(method: string): Uint32Array {
    const engine = threeEngine();
    const { words, pointer } = engine.scratch;
    this.state.currentPool(method);
    if (!this.pointer) return new Uint32Array();
    engine.check(method, engine.c._myr_subset_handles(this.pointer, pointer));
    return engine.readWords(words[myr_found.handles / 4], words[myr_found.count / 4]);
  }

  dispose(): void {
    const { state } = this;
    if (!this.pointer) return;
    this.freeBuffers();
    this.removeChildren();
    // The engine's subsets go with their mesh.
    if (!state.deleted) threeEngine().c._myr_subset_destroy(this.pointer);
    this.pointer = this.size = 0;
    state.subsets = state.subsets.filter((each) => each !== this);
    state.revise();
  }
}
