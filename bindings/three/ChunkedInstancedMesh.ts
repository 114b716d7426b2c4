import { BufferGeometry, Group, type Material, MeshBasicMaterial, Object3D } from 'three';
import { wrongType } from '../engine/errors.js';
import type { GroupedData } from '../mesh/bulk.js';
import { copyMesh } from '../mesh/copy.js';
import { STATE } from '../mesh/MeshState.js';
import { type ChunkedMeshOptions, chunkedOptions } from '../mesh/options.js';
import { withChunks } from '../mesh/withChunks.js';
import { ChunkContents } from './ChunkContents.js';
import { CONTROLLER, createState, type EventMap, type Materials } from './common.js';
import { DrawController } from './drawing/DrawController.js';
import { refuseInstancedAttributes } from './drawing/plan.js';
import { allowInSubclasses } from './ownProperties.js';
import { prepareCopy } from './prepareCopy.js';
import { withThreeGeometry } from './withThreeGeometry.js';

const CONTENTS = Symbol('myriad-mesh contents');

// Apart from the next mixin, since TypeScript drops the type parameters in a nested call.
const SharedGroup = withThreeGeometry(Group);

/** Instances in chunks: growth copies at most one, and each is culled as a whole. Instances have no index. */
export class ChunkedInstancedMesh<
  TGeometry extends BufferGeometry = BufferGeometry,
  TMaterial extends Materials = Materials,
> extends withChunks(SharedGroup)<EventMap> {
  geometry: TGeometry;
  material: TMaterial;
  /** @internal */
  declare readonly [CONTENTS]: () => ChunkContents;

  constructor(geometry?: TGeometry, material?: TMaterial, options?: ChunkedMeshOptions) {
    const method = 'new ChunkedInstancedMesh';
    super();
    this.geometry = geometry ?? (new BufferGeometry() as TGeometry);
    this.material = material ?? (new MeshBasicMaterial() as Material as TMaterial);
    this.perObjectFrustumCulled = false;
    this.sortObjects = false;
    const chosen = chunkedOptions(method, options);
    if (geometry?.isBufferGeometry)
      refuseInstancedAttributes(method, geometry, new Set(Object.keys(chosen.attributes ?? {})));
    const state = createState(method, this, chosen);
    const contents = new ChunkContents(state);
    const controller = new DrawController(state, contents);
    this[STATE] = () => state;
    this[CONTROLLER] = () => controller;
    this[CONTENTS] = () => contents;
    this.add(contents);
    controller.placeChildren();
  }

  /** A `group` is kept in chunks of its own. */
  override addInstances(data: GroupedData): Uint32Array {
    return super.addInstances(data);
  }

  /** Removes the children that were added to it. The instances stay. */
  override clear(): this {
    return this.remove(...this.children.filter((child) => !(child instanceof ChunkContents)));
  }

  override updateMatrixWorld(force?: boolean): void {
    // Code that empties every group must not take the instances off the screen for good.
    if (this[CONTENTS]().parent?.id !== this.id) this.add(this[CONTENTS]());
    super.updateMatrixWorld(force);
  }

  /** Takes on the settings and instances of `source`, whose handles then work on both. */
  override copy(source: Object3D, recursive = true): this {
    if (!(source instanceof ChunkedInstancedMesh))
      throw wrongType('copy', 'source', source, 'a mesh of the same class');
    if (source[STATE]() === this[STATE]()) return this;
    const addChildren = prepareCopy(new Object3D(), source, recursive);
    copyMesh('copy', this[STATE](), source[STATE](), () => {
      const { geometry, material, perObjectFrustumCulled, sortObjects } = source;
      super.copy(source, false);
      Object.assign(this, { geometry, perObjectFrustumCulled, sortObjects });
      this.material = Array.isArray(material) ? material.slice() : material;
      addChildren(this);
    });
    return this;
  }

  static {
    allowInSubclasses(ChunkedInstancedMesh.prototype, [
      'capacity',
      'maxCapacity',
      'instanceCount',
      'chunkCount',
      'levels',
    ]);
  }
}
