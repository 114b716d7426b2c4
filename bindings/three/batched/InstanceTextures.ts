import { MYR_AFFINE_FLOATS, MYR_FIRST_ATTRIBUTE_TEXEL, myr_part_matrices, myr_range } from '../../generated/abi.js';
import type { MeshState } from '../../mesh/MeshState.js';
import { AnimationTextures } from '../animation/AnimationTextures.js';
import { METHOD } from '../drawing/plan.js';
import { threeEngine } from '../engine.js';
import { ArrayTexture, type TextureMaker } from './ArrayTexture.js';
import { RowTexture } from './RowTexture.js';

export const MATRIX_TEXELS = MYR_AFFINE_FLOATS / 4;

export function texelsInRow({ attributes }: MeshState): number {
  return MYR_FIRST_ATTRIBUTE_TEXEL + attributes.size;
}

/** A mesh's instances and the matrices of its models' parts, on one GPU. */
export class InstanceTextures {
  readonly instances: RowTexture;
  readonly parts: ArrayTexture;
  /** From the first render with an animated part on. */
  animation: AnimationTextures | undefined;
  readonly #state: MeshState;
  readonly #maker: TextureMaker;
  /** The last model whose parts the texture has. */
  #lastModel = 0;

  constructor(state: MeshState, maker: TextureMaker) {
    const { c } = threeEngine();
    this.#state = state;
    this.#maker = maker;
    this.instances = new RowTexture(state, maker, c._myr_texel_tracker_create, c._myr_pool_write_texels);
    this.parts = new ArrayTexture(maker, 'floats');
  }

  updateInstances(): void {
    this.instances.update(texelsInRow(this.#state), this.#state.attributes);
  }

  updateAnimation(): void {
    this.animation ??= new AnimationTextures(this.#state, this.#maker);
    this.animation.update();
  }

  updateParts(): void {
    const engine = threeEngine();
    const { pointer, words } = engine.scratch;
    engine.c._myr_pool_part_matrices(pointer, this.#state.currentPool(METHOD), this.#lastModel);
    const slots = words[myr_part_matrices.slot_count / 4];
    const isNew = this.parts.reserve("the models' parts", slots * MATRIX_TEXELS, 2 * slots * MATRIX_TEXELS);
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
    this.animation?.dispose();
  }
}
