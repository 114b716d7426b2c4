/**
 * Finds single rows in the heap, since a call into C costs more than reading or writing one. Whatever else a row may
 * need, such as growth, is left to C. The methods are short, so that loops can inline them. Fields are `declare`d and not
 * `#`, since one that starts as undefined has its type checked at each use.
 */
import { MYR_COLUMN_COLOR, MYR_COLUMN_MATRIX, myr_bitset, myr_block, myr_pool, myr_storage } from '../generated/abi.js';
import type { RowStore } from '../plainRows.js';
import { PoolFields } from './PoolFields.js';

class ColumnAccess implements RowStore {
  /** Rows from here on are refused. */
  end = 0;
  declare floats: Float32Array;
  declare private readonly rows: RowAccess;
  declare private readonly width: number;
  /** Places among the heap's words: of the rows, and of the two parts of the bit set of changes. */
  private first = 0;
  private changes = 0;
  private summary = 0;

  constructor(rows: RowAccess, width: number) {
    this.rows = rows;
    this.width = width;
    this.floats = rows.engine.floats;
  }

  locate(storage: number, column: number, end: number): void {
    const { words, floats } = this.rows.engine;
    this.floats = floats;
    const changed = storage + ((myr_storage.changed + column * myr_bitset.sizeof) >> 2);
    this.first = words[storage + (myr_storage.columns >> 2) + column] >>> 2;
    this.changes = words[changed + (myr_bitset.words >> 2)] >>> 2;
    this.summary = words[changed + (myr_bitset.summary >> 2)] >>> 2;
    this.end = this.first === 0 ? 0 : end;
  }

  findRow(index: number): number {
    return this.rows.isRow(index) && index < this.end ? this.first + index * this.width : -1;
  }

  /** As a write in src/pool/block.h does, this sets the row's bit among the changes. The pool's version moves too. */
  claimRow(index: number): number {
    const { rows } = this;
    if (!rows.isRow(index) || index >= this.end) return -1;
    const { words } = rows;
    const word = this.changes + (index >> 5);
    const bits = words[word];
    words[word] = bits | (1 << index);
    words[rows.versionAt] = rows.knownVersion = (rows.knownVersion + 1) | 0;
    if (bits === 0) this.summarize(index);
    return this.first + index * this.width;
  }

  private summarize(index: number): void {
    this.rows.words[this.summary + (index >> 11)] |= 1 << (index >> 6);
  }
}

export class RowAccess extends PoolFields {
  /** An older view will do while the places hold, since the heap never moves. */
  words = this.engine.words;
  readonly matrices = new ColumnAccess(this, 16);
  readonly colors = new ColumnAccess(this, 3);
  readonly versionAt = this.pool + (myr_pool.version >> 2);
  /** All places hold for as long as the pool has this version. */
  knownVersion = ~this.version;
  /** The place of the bit set of holes, or 0 if there are none. */
  private holes = 0;
  /** A bit for each column whose rows are refused. */
  private closed = 0;

  /** Refuses the columns whose bits are set in `columns`, and no others. With all bits set, the pool may be freed. */
  close(columns: number): void {
    this.closed = columns;
    this.locate();
  }

  private locate(): void {
    const { closed, matrices, colors } = this;
    const { words } = this.engine;
    const block = ~closed === 0 ? 0 : this.block;
    this.words = words;
    this.knownVersion = words[this.versionAt];
    this.holes = matrices.end = colors.end = 0;
    if (block === 0) return;
    const storage = block + (myr_block.storage >> 2);
    const end = Math.max(words[block + (myr_block.count >> 2)], words[block + (myr_block.written >> 2)]);
    if (words[block + (myr_block.hole_count >> 2)] > 0)
      this.holes = words[storage + ((myr_storage.holes + myr_bitset.words) >> 2)] >>> 2;
    if (!(closed & (1 << MYR_COLUMN_MATRIX))) matrices.locate(storage, MYR_COLUMN_MATRIX, end);
    if (!(closed & (1 << MYR_COLUMN_COLOR))) colors.locate(storage, MYR_COLUMN_COLOR, end);
  }

  /** Whether `index` is a whole number and no hole. For one past the capacity, the answer means nothing. */
  isRow(index: number): boolean {
    if (this.words[this.versionAt] !== this.knownVersion) this.locate();
    return typeof index === 'number' && index >>> 0 === index && (this.holes === 0 || this.isFilled(index));
  }

  private isFilled(index: number): boolean {
    return (this.words[this.holes + (index >>> 5)] & (1 << index)) === 0;
  }
}
