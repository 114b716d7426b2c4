import { type Engine, engines } from './engine/Engine.js';

/** Each figure is the total of both entries. */
export interface MemoryStats {
  /** What has been allocated for meshes, geometries, materials and renderers. */
  bytesInUse: number;
  /** The size of the heaps that hold them, one for each entry in use. A heap never shrinks. */
  heapBytes: number;
  /** Meshes that are neither deleted nor collected. */
  meshes: number;
}

export function memoryStats(): MemoryStats {
  const total = (figure: (engine: Engine) => number) => engines.reduce((sum, engine) => sum + figure(engine), 0);
  return {
    bytesInUse: total((engine) => engine.bytesInUse()),
    heapBytes: total((engine) => engine.heap().buffer.byteLength),
    meshes: total((engine) => engine.meshes),
  };
}
