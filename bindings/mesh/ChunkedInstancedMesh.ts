import type { GeometryLike } from '../geometry/nativeGeometry.js';
import type { Material } from '../render/Material.js';
import type { GroupedData } from './bulk.js';
import { InstancedMeshBase } from './InstancedMeshBase.js';
import { type ChunkedMeshOptions, chunkedOptions } from './options.js';
import { withChunks } from './withChunks.js';

/** Instances in chunks: growth copies at most one, and each is culled as a whole. Instances have no index. */
export class ChunkedInstancedMesh extends withChunks(InstancedMeshBase) {
  constructor(geometry?: GeometryLike, material?: Material, options?: ChunkedMeshOptions) {
    const method = 'new ChunkedInstancedMesh';
    super(method, geometry, material, chunkedOptions(method, options));
  }

  /** A `group` is kept in chunks of its own. */
  override addInstances(data: GroupedData): Uint32Array {
    return super.addInstances(data);
  }
}
