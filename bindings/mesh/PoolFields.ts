import type { Engine } from '../engine/Engine.js';
import { myr_block, myr_layout, myr_pool } from '../generated/abi.js';

/** Reads a pool's counts straight from the heap. Loops and frames ask for them too often for a call into C. */
export class PoolFields {
  declare readonly engine: Engine;
  /** The pool's place among the heap's words. */
  declare protected readonly pool: number;

  constructor(engine: Engine, pool: number) {
    this.engine = engine;
    this.pool = pool >>> 2;
  }

  /** Moves with every change. */
  get version(): number {
    return this.engine.words[this.pool + (myr_pool.version >> 2)];
  }

  /** Moves when the chunks that are drawn, or their columns, are others. */
  get blocksVersion(): number {
    return this.engine.words[this.pool + (myr_pool.blocks_version >> 2)];
  }

  /** Moves with every change of the chunk at that address. */
  versionOf(block: number): number {
    return this.engine.words[(block + myr_block.last_edit) >>> 2];
  }

  get instanceCount(): number {
    return this.engine.words[this.pool + (myr_pool.live >> 2)];
  }

  get capacity(): number {
    return this.engine.words[this.pool + (myr_pool.capacity >> 2)];
  }

  /** Holes included, unless the pool is chunked. */
  get count(): number {
    const { block } = this;
    return block === 0 ? this.instanceCount : this.engine.words[block + (myr_block.count >> 2)];
  }

  /** The place of the only block among the heap's words, or 0 if the pool is chunked. */
  protected get block(): number {
    return this.engine.words[this.pool + (myr_pool.only_block >> 2)] >>> 2;
  }

  /** A bit for each column that is in use. */
  get columns(): number {
    return this.engine.words[this.pool + ((myr_pool.layout + myr_layout.in_use) >> 2)];
  }

  /** 0 for a column that is not in use. */
  width(column: number): number {
    const widths = this.pool + ((myr_pool.layout + myr_layout.widths) >> 2);
    return this.columns & (1 << column) ? this.engine.words[widths + column] : 0;
  }
}
