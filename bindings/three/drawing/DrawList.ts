import { putCamera } from '../../arguments.js';
import { Owned } from '../../engine/Owned.js';
import {
  MYR_COLUMN_VISIBLE,
  MYR_ERROR_NOT_FINITE,
  MYR_MAX_RANGES,
  myr_camera,
  myr_gather_desc,
  myr_list_column,
} from '../../generated/abi.js';
import { lend } from '../../mesh/leases.js';
import type { CameraLike } from '../../shapes.js';
import { threeEngine } from '../engine.js';
import { type Changes, UNCHANGED } from './adapter.js';

const DRAWN_COLUMNS = ~(1 << MYR_COLUMN_VISIBLE);

const changes = new Uint32Array(2 * MYR_MAX_RANGES);

/** Returns the address of an array of `myr_camera`, which may be a temporary. */
export function putCameras(method: string, cameras: readonly CameraLike[]): number {
  const engine = threeEngine();
  if (cameras.length < 2) return cameras.length && putCamera(method, engine.scratch, cameras[0]);
  const { sizeof } = myr_camera;
  const array = engine.temporary(method, cameras.length, sizeof);
  const heap = new Uint8Array(engine.heap().buffer);
  for (const [i, camera] of cameras.entries()) {
    const one = putCamera(method, engine.scratch, camera);
    heap.copyWithin(array + i * sizeof, one, one + sizeof);
  }
  return array;
}

/** Instances as columns in the engine's heap: a mirror of one block, or a list of chosen ones, or a span of either. */
export class DrawList {
  readonly #whole: DrawList;
  readonly #owned: Owned;
  readonly #first: number;
  readonly #mostRows: number;
  readonly #arrays: Float32Array[] = [];

  private constructor(source: DrawList | ((pointer: number) => void), first = 0, mostRows = Infinity) {
    const engine = threeEngine();
    this.#whole = source instanceof DrawList ? source : this;
    this.#owned = source instanceof DrawList ? source.#owned : new Owned(this, engine.result(), source);
    this.#first = first;
    this.#mostRows = mostRows;
  }

  static mirror(method: string, mesh: number, block: number): DrawList {
    const engine = threeEngine();
    engine.check(method, engine.c._myr_mirror_create(mesh, block, DRAWN_COLUMNS, engine.resultPointer));
    return new DrawList(engine.c._myr_draw_list_destroy);
  }

  static list(method: string, mesh: number): DrawList {
    const engine = threeEngine();
    engine.check(method, engine.c._myr_draw_list_create(mesh, DRAWN_COLUMNS, engine.resultPointer));
    return new DrawList(engine.c._myr_draw_list_destroy);
  }

  /**
   * Fills a list with what any of the cameras sees, or without one with all instances. Returns false if it cannot.
   * It takes those of the `myr_subset` at the address `subset`, with 0 those that are in none, and otherwise any.
   */
  gather(method: string, subset?: number, cameras: readonly CameraLike[] = [], level = 0, blended = false): boolean {
    const engine = threeEngine();
    const { data, pointer } = engine.scratch;
    try {
      const first = putCameras(method, cameras);
      const at = myr_camera.sizeof;
      data.setUint32(at + myr_gather_desc.camera, first, true);
      data.setUint32(at + myr_gather_desc.further_cameras, Math.max(cameras.length - 1, 0), true);
      data.setUint32(at + myr_gather_desc.level, level, true);
      data.setUint32(at + myr_gather_desc.min_capacity, 0, true);
      data.setUint8(at + myr_gather_desc.blended, +blended);
      const status =
        subset === undefined
          ? engine.c._myr_draw_list_gather(this.pointer, pointer + at)
          : engine.c._myr_draw_list_gather_part(this.pointer, pointer + at, subset);
      // A canvas of no size gives a camera NaN, and three.js then draws nothing.
      if (status === MYR_ERROR_NOT_FINITE) return false;
      engine.check(method, status);
      return true;
    } finally {
      engine.freeTemporaries();
    }
  }

  /** Brings a mirror up to date. */
  update(method: string): void {
    const engine = threeEngine();
    engine.check(method, engine.c._myr_mirror_update(this.pointer, 0));
  }

  /** Whether the block of a mirror still exists. */
  get hasBlock(): boolean {
    return threeEngine().c._myr_mirror_block(this.pointer) !== 0;
  }

  /** Moves whenever `rows` may have changed, but for their number. */
  get version(): number {
    return threeEngine().c._myr_draw_list_version(this.pointer);
  }

  /** Up to `mostRows` rows from `first` on. Freeing it frees the whole. */
  span(first: number, mostRows: number): DrawList {
    return new DrawList(this.#whole, first, mostRows);
  }

  /** 0 once freed. */
  get pointer(): number {
    return this.#owned.pointer;
  }

  get count(): number {
    const engine = threeEngine();
    return this.#share(engine.c._myr_draw_list_count(this.pointer));
  }

  #share(rows: number): number {
    return Math.max(Math.min(rows - this.#first, this.#mostRows), 0);
  }

  /** The same array for as long as the column stays where it is. One that is `shown` to callers keeps its memory. */
  column(column: number, width: number, shown = false): Float32Array {
    const engine = threeEngine();
    const { scratch } = engine;
    engine.c._myr_draw_list_column(scratch.pointer, this.pointer, column);
    const values = scratch.words[myr_list_column.values / 4];
    const length = this.#share(scratch.words[myr_list_column.capacity / 4]) * width;
    const first = this.#first * width;
    const address = length && values + first * 4;
    const known = this.#arrays[column];
    if (known?.byteOffset === address && known.length === length) return known;
    this.#arrays[column] =
      shown && length > 0
        ? lend(engine, values, first + length).subarray(first)
        : new Float32Array(engine.heap().buffer, address, length);
    return this.#arrays[column];
  }

  /** For each row, the index of its instance. */
  rows(): Uint32Array {
    const engine = threeEngine();
    const address = engine.c._myr_draw_list_indices(this.pointer) >>> 0;
    if (!address) return new Uint32Array(this.count).map((_, i) => this.#first + i);
    return new Uint32Array(engine.heap().buffer, address + this.#first * 4, this.count);
  }

  /** The floats of a column that have changed since the last call. The next call on any list overwrites them. */
  takeChanges(column: number, width: number): Changes {
    const engine = threeEngine();
    const length = engine.c._myr_draw_list_take_changes(
      this.pointer,
      column,
      this.#first,
      this.count,
      engine.rangesPointer,
    );
    if (length === 0) return UNCHANGED;
    for (let i = 0; i < length; i++) {
      const { first, end } = engine.readRange(i);
      changes[2 * i] = (first - this.#first) * width;
      changes[2 * i + 1] = (end - first) * width;
    }
    return changes.subarray(0, 2 * length);
  }

  free(): void {
    this.#owned.free();
  }
}
