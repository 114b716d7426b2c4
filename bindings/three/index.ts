export { type Configuration, configure } from '../engine/heap.js';
export { type MemoryStats, memoryStats } from '../memoryStats.js';
export type { InstanceData } from '../mesh/bulk.js';
export type { BatchedMeshOptions, ChunkedMeshOptions, DynamicMeshOptions } from '../mesh/options.js';
export type { InstanceRecord } from '../mesh/records.js';
export type { InstanceAnimation, PlayOptions } from './animation/playback.js';
export {
  type BatchedInstanceData,
  BatchedInstancedMesh,
  type ModelOptions,
  type Shape,
} from './BatchedInstancedMesh.js';
export { ChunkedInstancedMesh } from './ChunkedInstancedMesh.js';
export type { LevelOptions } from './common.js';
export { DynamicInstancedMesh } from './DynamicInstancedMesh.js';
export type { BatchedIntersection, InstanceIntersection } from './raycast.js';
export type { Subset } from './Subset.js';
