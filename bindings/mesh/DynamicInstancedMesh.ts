import { rootEngine } from '../engine/root.js';
import type { GeometryLike } from '../geometry/nativeGeometry.js';
import type { Material } from '../render/Material.js';
import { InstanceAttribute } from './InstanceAttribute.js';
import { InstancedMeshBase } from './InstancedMeshBase.js';
import { type DynamicMeshOptions, dynamicOptions } from './options.js';
import type { Rows } from './Rows.js';
import { withIndices } from './withIndices.js';

function attributeOf(rows: Rows): InstanceAttribute {
  const { id } = rootEngine();
  rows.attributes[id] ??= new InstanceAttribute(rows);
  return rows.attributes[id] as InstanceAttribute;
}

/**
 * `THREE.InstancedMesh` with no fixed capacity, with removal, and with bounds that never go stale. An index is a
 * slot, as in three.js; only defragmenting changes it.
 */
export class DynamicInstancedMesh extends withIndices(InstancedMeshBase, { of: attributeOf, drawsStorage: false }) {
  readonly isInstancedMesh = true;

  /** A number makes that many identity instances, as in three.js. */
  constructor(geometry?: GeometryLike, material?: Material, options?: DynamicMeshOptions | number) {
    const method = 'new DynamicInstancedMesh';
    super(method, geometry, material, dynamicOptions(method, options));
  }
}
