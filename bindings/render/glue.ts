/** Fixes for Emscripten 4.0.9's graphics glue. */
import { rootEngine } from '../engine/root.js';

/** It never uses a WebGL id twice, so its tables would grow with every object ever created. */
function reuseId(table: unknown[]): number {
  const engine = rootEngine();
  const free = table.indexOf(null, 1);
  const id = free > 0 ? free : table.length || 1;
  engine.c.GL.counter = Math.max(engine.c.GL.counter, id + 1);
  return id;
}

export function patchWebGL2(): void {
  const engine = rootEngine();
  engine.c.GL.getNewId = reuseId;
}

interface IdTable {
  nextId: number;
  objects?: object;
}

/** It counts WebGPU ids up for ever and misreads them from 2^31 on, which a busy page reaches in days. */
function wrapIds(table: IdTable): void {
  let { nextId, objects } = table;
  if (!objects) return;
  Object.defineProperty(table, 'nextId', {
    get: () => nextId,
    set(id: number) {
      nextId = id % 2 ** 30 || 1;
      while (nextId in objects) nextId++;
    },
  });
}

export function patchWebGPU(): void {
  const engine = rootEngine();
  for (const table of Object.values(engine.c.WebGPU)) wrapIds(table as unknown as IdTable);
}
