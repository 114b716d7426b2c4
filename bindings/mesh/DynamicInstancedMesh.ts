import type { GeometryLike } from '../geometry/nativeGeometry.js';
import type { Material } from '../render/Material.js';
import { InstanceAttribute } from './InstanceAttribute.js';
import { InstancedMeshBase } from './InstancedMeshBase.js';
import { type DynamicMeshOptions, dynamicOptions } from './options.js';
import { withIndices } from './withIndices.js';

/**
 * `THREE.InstancedMesh` with no fixed capacity, with removal, and with bounds that never go stale. An index is a
 * slot, as in three.js; only defragmenting changes it.
 */
export class DynamicInstancedMesh extends withIndices(InstancedMeshBase, (view) => new InstanceAttribute(view)) {
  readonly isInstancedMesh = true;

  /** A number makes that many identity instances, as in three.js. */
  constructor(geometry?: GeometryLike, material?: Material, options?: DynamicMeshOptions | number) {
    const method = 'new DynamicInstancedMesh';
    super(method, geometry, material, dynamicOptions(method, options));
  }
}
