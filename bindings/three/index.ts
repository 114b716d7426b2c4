export { type Configuration, configure } from '../engine/heap.js';
export { type MemoryStats, memoryStats } from '../memoryStats.js';
export type { InstanceData } from '../mesh/bulk.js';
export type { ChunkedMeshOptions, DynamicMeshOptions } from '../mesh/options.js';
export type { InstanceRecord } from '../mesh/records.js';
export { ChunkedInstancedMesh } from './ChunkedInstancedMesh.js';
export type { LevelOptions } from './common.js';
export { DynamicInstancedMesh } from './DynamicInstancedMesh.js';
export type { InstanceIntersection } from './raycast.js';
