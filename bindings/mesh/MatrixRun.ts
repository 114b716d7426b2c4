import type { Engine } from '../engine/Engine.js';
import { MYR_COLUMN_MATRIX } from '../generated/abi.js';
import type { Matrix } from '../shapes.js';

/**
 * Matrices set at one index after another. A call into C costs more than the write, so they go straight into the
 * column, and C is told of them all at once, before anything else uses the pool.
 */
export class MatrixRun {
  /** 0 while there is no run. */
  private pool = 0;
  private first = 0;
  private next = 0;
  /** C allows writes in place below this row. */
  private end = 0;
  private column = new Float32Array();
  private readonly engine: Engine;

  constructor(engine: Engine) {
    this.engine = engine;
  }

  /** Begins a run, which `index` would be the first to join. */
  start(pool: number, index: number): void {
    this.finish();
    this.pool = pool;
    this.first = this.next = index;
  }

  /** If `index` continues the run, asks C how far that may go, and returns whether it covers `index`. */
  extendTo(index: number): boolean {
    if (index !== this.next || this.pool === 0) return false;
    const { engine } = this;
    this.end = engine.c._myr_pool_writable_matrices(this.pool, index, engine.resultPointer);
    if (this.column.byteOffset !== engine.result() || this.column.length < this.end * 16)
      this.column = new Float32Array(engine.heap().buffer as ArrayBuffer, engine.result(), this.end * 16);
    return index < this.end;
  }

  /**
   * Returns false, and writes nothing, unless this is a good `{elements}` for the run's next row. Loops, helpers and
   * `#` fields each make it measurably slower.
   */
  append(index: number, matrix: unknown): boolean {
    if (index !== this.next || index >= this.end || !matrix) return false;
    const m = (matrix as Partial<Matrix>).elements;
    if (!m) return false;
    // biome-ignore format: a column of the matrix on each line
    if (
      m.length !== 16 ||
      typeof m[0] !== 'number' || typeof m[1] !== 'number' || typeof m[2] !== 'number' || typeof m[3] !== 'number' ||
      typeof m[4] !== 'number' || typeof m[5] !== 'number' || typeof m[6] !== 'number' || typeof m[7] !== 'number' ||
      typeof m[8] !== 'number' || typeof m[9] !== 'number' || typeof m[10] !== 'number' || typeof m[11] !== 'number' ||
      typeof m[12] !== 'number' || typeof m[13] !== 'number' || typeof m[14] !== 'number' || typeof m[15] !== 'number'
    ) return false;
    const to = this.column;
    const at = index << 4;
    to[at] = m[0];
    to[at + 1] = m[1];
    to[at + 2] = m[2];
    to[at + 3] = m[3];
    to[at + 4] = m[4];
    to[at + 5] = m[5];
    to[at + 6] = m[6];
    to[at + 7] = m[7];
    to[at + 8] = m[8];
    to[at + 9] = m[9];
    to[at + 10] = m[10];
    to[at + 11] = m[11];
    to[at + 12] = m[12];
    to[at + 13] = m[13];
    to[at + 14] = m[14];
    to[at + 15] = m[15];
    this.next = index + 1;
    return true;
  }

  finish(): void {
    if (this.pool === 0) return;
    const count = this.next - this.first;
    if (count > 0) this.engine.c._myr_pool_touch(this.pool, MYR_COLUMN_MATRIX, this.first, count);
    this.pool = this.end = 0;
  }
}
