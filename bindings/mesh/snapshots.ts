/** Snapshots, into and out of the heap. */

import type { Engine } from '../engine/Engine.js';
import { wrongType } from '../engine/errors.js';
import { myr_snapshot_header } from '../generated/abi.js';

function bytesOf(method: string, source: ArrayBufferLike | ArrayBufferView): Uint8Array {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  // By its tag, since it may come from another realm.
  if (/ArrayBuffer$/.test(source?.[Symbol.toStringTag])) return new Uint8Array(source);
  throw wrongType(method, 'bytes', source, 'an ArrayBuffer or a view of one');
}

export function saveSnapshot(method: string, engine: Engine, pool: number): Uint8Array {
  engine.check(method, engine.c._myr_pool_serialized_size(pool, engine.resultPointer));
  const size = engine.result();
  try {
    const pointer = engine.temporary(method, size, 1);
    engine.check(method, engine.c._myr_pool_serialize(pool, pointer));
    return new Uint8Array(engine.heap().buffer, pointer, size).slice();
  } finally {
    engine.freeTemporaries();
  }
}

/** Replaces the instances of `pool`. */
export function loadSnapshot(
  method: string,
  engine: Engine,
  pool: number,
  source: ArrayBufferLike | ArrayBufferView,
): void {
  const { c, scratch } = engine;
  const bytes = bytesOf(method, source);
  // The header goes first, so that a large file of another kind is refused before it is copied.
  new Uint8Array(engine.heap().buffer, scratch.pointer).set(bytes.subarray(0, myr_snapshot_header.sizeof));
  engine.check(method, c._myr_snapshot_check_header(pool, scratch.pointer, Math.min(bytes.length, 2 ** 32 - 1)));
  const status = c._myr_snapshot_load_strictly(pool, engine.temporaryArray(method, Uint8Array, bytes), bytes.length);
  engine.freeTemporaries();
  engine.check(method, status);
}
