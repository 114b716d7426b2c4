import { Owned } from '../../engine/Owned.js';
import type { MeshState } from '../../mesh/MeshState.js';
import { METHOD } from '../drawing/plan.js';
import { threeEngine } from '../engine.js';
import { ArrayTexture, type TextureMaker } from './ArrayTexture.js';

/** Rows go to the GPU this many at a time, so that there is never a second copy of them all. */
const SLICE_ROWS = 16384;

type CreateTracker = (tracker: number) => number;
type WriteRows = (pool: number, first: number, end: number, texels: number) => void;

/** A texture with some texels for each of a mesh's rows. The engine tells which have changed, and writes them. */
export class RowTexture extends ArrayTexture {
  readonly #state: MeshState;
  readonly #createTracker: CreateTracker;
  readonly #writeRows: WriteRows;
  #tracker: Owned | undefined;
  /** What it was last brought up to date with. */
  #version: number | undefined;
  #layout: object | undefined;

  constructor(state: MeshState, maker: TextureMaker, createTracker: CreateTracker, writeRows: WriteRows) {
    super(maker, 'floats');
    this.#state = state;
    this.#createTracker = createTracker;
    this.#writeRows = writeRows;
  }

  /** A row has `stride` texels. With another `layout` than last time, all rows are written. */
  update(stride: number, layout?: object): void {
    const { rows } = this.#state;
    const engine = threeEngine();
    const pool = this.#state.currentPool(METHOD);
    if (rows.version === this.#version && layout === this.#layout) return;
    const isNew = this.reserve('the instances', rows.count * stride, rows.capacity * stride);
    if (isNew || layout !== this.#layout) this.#tracker?.free();
    if (!this.#tracker?.pointer) {
      engine.check(METHOD, this.#createTracker(engine.resultPointer));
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
          this.#writeRows(pool, first, first + taken, address);
          this.write(first * stride, taken * stride, texels);
        }
      }
    } finally {
      engine.freeTemporaries();
    }
    this.#version = rows.version;
    this.#layout = layout;
  }

  override dispose(): void {
    super.dispose();
    this.#tracker?.free();
  }
}
