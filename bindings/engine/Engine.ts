import {
  MYR_ERROR_OUT_OF_MEMORY,
  MYR_OK,
  MYR_SCRATCH_BYTES,
  myr_error,
  myr_range,
  type SharedFunctions,
} from '../generated/abi.js';
import type { RowStore } from '../plainRows.js';
import { reserveHeap } from './heap.js';
import { host } from './host.js';
import { errorOf } from './messages.js';
import { Pressure } from './Pressure.js';
import { explainFailure } from './support.js';

/** Space for the arguments and results of one call, seen in several ways. The views never go stale. */
export interface Scratch {
  pointer: number;
  data: DataView;
  floats: Float32Array;
  doubles: Float64Array;
  words: Uint32Array;
}

interface ViewType {
  new (buffer: ArrayBuffer, offset: number, length: number): { set(values: ArrayLike<number>): void };
  BYTES_PER_ELEMENT: number;
}

/** The word of the scratch space where a call leaves a result, clear of any argument. */
const RESULT_WORD = MYR_SCRATCH_BYTES / 4 - 1;

/** The engines that have been started, by id. */
export const engines: Engine[] = [];

/** A running WebAssembly module with its heap, and the ways in which values pass in and out. Each entry has one. */
export class Engine<Functions extends SharedFunctions = SharedFunctions> {
  readonly id: number;
  readonly maxHeapBytes: number;
  /** The C functions. */
  declare readonly c: Functions;
  declare readonly scratch: Scratch;
  /** The address that `result` reads. */
  declare readonly resultPointer: number;
  /** The address of the ranges that `readRange` reads. */
  readonly rangesPointer: number;
  /** The whole heap. Growth replaces both. */
  declare words: Int32Array;
  declare floats: Float32Array;
  /** The scratch space as a store of rows, whose indices are places among its floats. */
  declare readonly scratchRows: RowStore;
  /** Meshes that are neither deleted nor collected. */
  meshes = 0;
  readonly pressure: Pressure = new Pressure(this);

  readonly #memory: WebAssembly.Memory;
  readonly #temporaries: number[] = [];
  #heap: DataView;

  constructor(
    createModule: (options: { wasmMemory: WebAssembly.Memory; maxHeapBytes: number; host: object }) => unknown,
  ) {
    try {
      const { memory, maxBytes } = reserveHeap();
      this.#memory = memory;
      this.maxHeapBytes = maxBytes;
      // Copying gives the module's object a shape that calls are fast through.
      this.c = { ...(createModule({ wasmMemory: memory, maxHeapBytes: maxBytes, host }) as Functions) };
    } catch (cause) {
      throw new Error(`myriad-mesh cannot start: ${explainFailure(cause)}`, { cause });
    }
    const pointer = this.c._myr_js_scratch();
    const { buffer } = this.#memory;
    this.#heap = new DataView(buffer);
    this.words = new Int32Array(buffer);
    this.floats = new Float32Array(buffer);
    this.#memory.grow = (pages) => this.#grow(pages);
    this.resultPointer = pointer + RESULT_WORD * 4;
    this.rangesPointer = this.c._myr_js_ranges();
    this.scratch = {
      pointer,
      data: new DataView(buffer, pointer, MYR_SCRATCH_BYTES),
      floats: new Float32Array(buffer, pointer, MYR_SCRATCH_BYTES / 4),
      doubles: new Float64Array(buffer, pointer, MYR_SCRATCH_BYTES / 8),
      words: new Uint32Array(buffer, pointer, MYR_SCRATCH_BYTES / 4),
    };
    const place = (at: number) => at;
    this.scratchRows = { floats: this.scratch.floats, findRow: place, claimRow: place };
    this.id = engines.push(this) - 1;
  }

  /** The module's glue grows the memory through this. */
  #grow(pages: number): number {
    const before = WebAssembly.Memory.prototype.grow.call(this.#memory, pages);
    const { buffer } = this.#memory;
    this.#heap = new DataView(buffer);
    this.words = new Int32Array(buffer);
    this.floats = new Float32Array(buffer);
    return before;
  }

  /** The whole heap as it is now. It grows but never moves, so an older view stays good as far as it reaches. */
  heap(): DataView {
    return this.#heap;
  }

  bytesInUse(): number {
    return this.c._myr_bytes_in_use() >>> 0;
  }

  result(): number {
    return this.scratch.words[RESULT_WORD];
  }

  /** The error for the call that has just failed. */
  error(method: string, status: number): Error {
    const { c, scratch } = this;
    if (status === MYR_ERROR_OUT_OF_MEMORY) this.pressure.apply();
    c._myr_last_error(scratch.pointer);
    return errorOf(method, status, {
      text: this.readString(c._myr_status_message(status)),
      subject: this.readString(scratch.data.getUint32(myr_error.subject, true)),
      position: scratch.data.getInt32(myr_error.position, true),
      value: scratch.data.getFloat64(myr_error.value, true),
    });
  }

  check(method: string, status: number): void {
    if (status !== MYR_OK) throw this.error(method, status);
  }

  readString(pointer: number): string {
    const bytes = new Uint8Array(this.heap().buffer, pointer >>> 0);
    // TextDecoder refuses shared memory.
    return new TextDecoder().decode(bytes.slice(0, bytes.indexOf(0)));
  }

  /** An ordinary array, which is the caller's to keep. */
  readWords(pointer: number, count: number): Uint32Array {
    return new Uint32Array(this.heap().buffer, pointer >>> 0, count).slice();
  }

  /** One of the ranges that a call has left at `rangesPointer`. */
  readRange(index: number): { first: number; end: number } {
    const at = this.rangesPointer + index * myr_range.sizeof;
    return {
      first: this.#heap.getUint32(at + myr_range.first, true),
      end: this.#heap.getUint32(at + myr_range.end, true),
    };
  }

  /** Runs `action` in the middle of another call, whose arguments in the scratch space then stay as they were. */
  keepScratch<Result>(action: () => Result): Result {
    const saved = this.scratch.words.slice();
    try {
      return action();
    } finally {
      this.scratch.words.set(saved);
    }
  }

  /** Memory that lasts until `freeTemporaries`, which the caller runs in a `finally`. */
  temporary(method: string, count: number, size: number): number {
    const pointer = this.c._myr_alloc(Math.min(count, 0xffffffff), size) >>> 0;
    if (!pointer) throw this.error(method, MYR_ERROR_OUT_OF_MEMORY);
    this.#temporaries.push(pointer);
    return pointer;
  }

  /** A temporary copy of `values`, or the null pointer for none. */
  temporaryArray(method: string, View: ViewType, values: ArrayLike<number> | undefined): number {
    if (!values) return 0;
    const pointer = this.temporary(method, values.length, View.BYTES_PER_ELEMENT);
    new View(this.heap().buffer as ArrayBuffer, pointer, values.length).set(values);
    return pointer;
  }

  /** The same for a few words, without making a view for them. */
  temporaryWords(method: string, values: readonly number[], count: number): number {
    const pointer = this.temporary(method, count, 4);
    for (let i = 0; i < count; i++) this.words[(pointer >>> 2) + i] = values[i];
    return pointer;
  }

  temporaryString(method: string, text: string | undefined): number {
    return text === undefined ? 0 : this.temporaryArray(method, Uint8Array, new TextEncoder().encode(`${text}\0`));
  }

  freeTemporaries(): void {
    while (this.#temporaries.length > 0) this.c._myr_release(this.#temporaries.pop() as number);
  }
}
