import { type Engine, engines } from './engine/Engine.js';

/** Each figure but `maxHeapBytes` is the total of both entries. */
export interface MemoryStats {
  /** What has been allocated for meshes, geometries, materials and renderers. */
  bytesInUse: number;
  /** The size of the heaps that hold them, one for each entry in use. A heap never shrinks. */
  heapBytes: number;
  /** What the browser granted for one heap, the smaller if there are two. 0 before either entry is used. */
  maxHeapBytes: number;
  /** Meshes that are neither deleted nor collected. */
  meshes: number;
}

export function memoryStats(): MemoryStats {
  const total = (figure: (engine: Engine) => number) => engines.reduce((sum, engine) => sum + figure(engine), 0);
  return {
    bytesInUse: total((engine) => engine.bytesInUse()),
    heapBytes: total((engine) => engine.heap().buffer.byteLength),
    maxHeapBytes: engines.length > 0 ? Math.min(...engines.map((engine) => engine.maxHeapBytes)) : 0,
    meshes: total((engine) => engine.meshes),
  };
}
