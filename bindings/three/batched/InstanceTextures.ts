import { Owned } from '../../engine/Owned.js';
import { MYR_AFFINE_FLOATS, MYR_FIRST_ATTRIBUTE_TEXEL, myr_part_matrices, myr_range } from '../../generated/abi.js';
import type { MeshState } from '../../mesh/MeshState.js';
import { METHOD } from '../drawing/plan.js';
import { threeEngine } from '../engine.js';
import { ArrayTexture, type TextureMaker } from './ArrayTexture.js';

/** Rows go to the GPU this many at a time, so that there is never a second copy of them all. */
const SLICE_ROWS = 16384;
export const MATRIX_TEXELS = MYR_AFFINE_FLOATS / 4;

export function texelsInRow({ attributes }: MeshState): number {
  return MYR_FIRST_ATTRIBUTE_TEXEL + attributes.size;
}

/** A mesh's instances and the matrices of its models' parts, on one GPU. */
export class InstanceTextures {
  readonly instances: ArrayTexture;
  readonly parts: ArrayTexture;
  readonly #state: MeshState;
  #tracker: Owned | undefined;
  /** What the textures were last brought up to date with. */
  #version: number | undefined;
  #attributes: object | undefined;
  #lastModel = 0;

  constructor(state: MeshState, maker: TextureMaker) {
    this.#state = state;
    this.instances = new ArrayTexture(maker, 'floats');
    this.parts = new ArrayTexture(maker, 'floats');
  }

  updateInstances(): void {
    const state = this.#state;
    const { rows, attributes } = state;
    const engine = threeEngine();
    const pool = state.currentPool(METHOD);
    if (rows.version === this.#version && attributes === this.#attributes) return;
    const stride = texelsInRow(state);
    const isNew = this.instances.fit('the instances', rows.count * stride, rows.capacity * stride);
    if (isNew || attributes !== this.#attributes) this.#tracker?.free();
    if (!this.#tracker?.pointer) {
      engine.check(METHOD, engine.c._myr_texel_tracker_create(engine.resultPointer));
      this.#tracker = new Owned(this, engine.result(), engine.c._myr_texel_tracker_destroy);
    }
    try {
      const slice = Math.min(rows.count, SLICE_ROWS);
      const address = engine.temporary(METHOD, slice * stride, 16);
      const { rangesPointer, resultPointer } = engine;
      engine.check(
        METHOD,
        engine.c._myr_texel_tracker_take_changes(this.#tracker.pointer, pool, rangesPointer, resultPointer),
      );
      const texels = new Float32Array(engine.heap().buffer, address, slice * stride * 4);
      for (let i = 0, count = engine.result(); i < count; i++) {
        for (let { first, end } = engine.readRange(i); first < end; first += slice) {
          const taken = Math.min(end - first, slice);
          engine.c._myr_pool_write_texels(pool, first, first + taken, address);
          this.instances.write(first * stride, taken * stride, texels);
        }
      }
    } finally {
      engine.freeTemporaries();
    }
    this.#version = rows.version;
    this.#attributes = attributes;
  }

  updateParts(): void {
    const engine = threeEngine();
    const { pointer, words } = engine.scratch;
    engine.c._myr_pool_part_matrices(pointer, this.#state.currentPool(METHOD), this.#lastModel);
    const slots = words[myr_part_matrices.slot_count / 4];
    const isNew = this.parts.fit("the models' parts", slots * MATRIX_TEXELS, 2 * slots * MATRIX_TEXELS);
    const first = isNew ? 0 : words[(myr_part_matrices.changed + myr_range.first) / 4];
    const count = (isNew ? slots : words[(myr_part_matrices.changed + myr_range.end) / 4]) - first;
    const address = words[myr_part_matrices.values / 4] + first * MYR_AFFINE_FLOATS * 4;
    this.#lastModel = words[myr_part_matrices.last_model / 4];
    if (count === 0) return;
    const texels = new Float32Array(engine.heap().buffer, address, count * MYR_AFFINE_FLOATS);
    this.parts.write(first * MATRIX_TEXELS, count * MATRIX_TEXELS, texels);
  }

  dispose(): void {
    this.instances.dispose();
    this.parts.dispose();
    this.#tracker?.free();
  }
}
