import { Vector2 } from 'three';
import { MYR_PLAYBACK_TEXELS, myr_animation_state, myr_texels } from '../../generated/abi.js';
import type { MeshState } from '../../mesh/MeshState.js';
import { ArrayTexture, type TextureMaker } from '../batched/ArrayTexture.js';
import { RowTexture } from '../batched/RowTexture.js';
import { METHOD } from '../drawing/plan.js';
import { threeEngine } from '../engine.js';

/** A mesh's sampled clips and poses, and what each of its instances plays, on one GPU. */
export class AnimationTextures {
  readonly frames: ArrayTexture;
  readonly playbacks: RowTexture;
  /** A `myr_clock`, as of the last update. */
  readonly clock = new Vector2();
  readonly #state: MeshState;
  /** The engine's serial number for the newest texels that `frames` has. */
  #serial = 0;

  constructor(state: MeshState, maker: TextureMaker) {
    const { c } = threeEngine();
    this.#state = state;
    this.frames = new ArrayTexture(maker, 'floats');
    this.playbacks = new RowTexture(state, maker, c._myr_playback_tracker_create, c._myr_pool_write_playback_texels);
  }

  update(): void {
    const engine = threeEngine();
    const { pointer, words, floats, doubles } = engine.scratch;
    this.playbacks.update(MYR_PLAYBACK_TEXELS);
    engine.c._myr_pool_animation_state(pointer, this.#state.currentPool(METHOD));
    this.clock.fromArray(floats, myr_animation_state.clock / 4);
    const [animations, count] = [words[myr_animation_state.animations / 4], words[myr_animation_state.texel_count / 4]];
    const serial = doubles[myr_animation_state.last_serial / 8];
    if (this.frames.reserve("the models' clips", count, 1.5 * count)) this.#serial = 0;
    if (serial !== this.#serial) this.#writeFrames(animations);
    this.#serial = serial;
  }

  #writeFrames(animations: number): void {
    const engine = threeEngine();
    const heap = engine.heap();
    const cursor = engine.scratch.pointer;
    const next = () => engine.c._myr_animations_next_texels(animations, this.#serial, cursor) >>> 0;
    heap.setUint32(cursor, 0, true);
    for (let texels = next(); texels; texels = next()) {
      const field = (offset: number) => heap.getUint32(texels + offset, true);
      const values = new Float32Array(heap.buffer, field(myr_texels.values), 4 * field(myr_texels.count));
      this.frames.write(field(myr_texels.address), field(myr_texels.count), values);
    }
  }

  dispose(): void {
    this.frames.dispose();
    this.playbacks.dispose();
  }
}
