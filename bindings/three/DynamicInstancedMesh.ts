import {
  type BufferGeometry,
  type DataTexture,
  type InstancedBufferAttribute,
  InstancedMesh,
  type InstancedMeshJSON,
  type JSONMeta,
  type Material,
  Mesh,
} from 'three';
import { wrongType } from '../engine/errors.js';
import type { ColumnView } from '../mesh/ColumnView.js';
import type { HandleMembers } from '../mesh/InstanceMembers.js';
import { STATE } from '../mesh/MeshState.js';
import type { Constructor } from '../mesh/mixins.js';
import { type DynamicMeshOptions, dynamicOptions } from '../mesh/options.js';
import { type IndexMembers, withIndices } from '../mesh/withIndices.js';
import type { ColorLike, MatrixLike } from '../shapes.js';
import { ColumnAttribute } from './ColumnAttribute.js';
import { createState, DRAWING, type EventMap } from './common.js';
import { Drawing } from './drawing/Drawing.js';
import { fitGate } from './drawing/Gate.js';
import { asStock, stockCopy } from './stockCopy.js';
import { withThreeMembers } from './withThreeMembers.js';

type Materials = Material | Material[];

/** What `Object3D.copy` leaves behind, and a converted mesh needs. */
const NOT_COPIED = [
  'customDepthMaterial',
  'customDistanceMaterial',
  'onBeforeRender',
  'onAfterRender',
  'onBeforeShadow',
  'onAfterShadow',
] as const;

/** glTF may give colours as normalised integers, and with alpha. */
function plainColors(source: InstancedBufferAttribute, mostRows: number): { array: Float32Array } {
  const array = new Float32Array(Math.min(source.count, mostRows) * 3);
  return { array: array.map((_, i) => source.getComponent(Math.floor(i / 3), i % 3)) };
}

function createAttribute(view: ColumnView): InstancedBufferAttribute {
  return new ColumnAttribute(view);
}

/** What the stock class lacks. Its own members keep their types, so that subclasses written for it still compile. */
interface AddedMembers extends HandleMembers, Pick<IndexMembers<never>, 'indexOf' | 'handleAt'> {
  /** @internal */
  [DRAWING]: Drawing;
}

// In two steps, since TypeScript drops the type parameters in a nested call.
const WithHandles = withThreeMembers(InstancedMesh);
const SharedMesh: Constructor<AddedMembers> & typeof InstancedMesh = withIndices(WithHandles, createAttribute);

export interface DynamicInstancedMesh {
  /** Grows the mesh if `index` is past its capacity. The row is drawn once `count` covers it. */
  setMatrixAt(index: number, matrix: MatrixLike): this;
  setColorAt(index: number, color: ColorLike): this;
}

/** `THREE.InstancedMesh` with no fixed capacity, with removal, and with bounds that never go stale. */
export class DynamicInstancedMesh<
  TGeometry extends BufferGeometry = BufferGeometry,
  TMaterial extends Materials = Materials,
> extends SharedMesh<TGeometry, TMaterial, EventMap> {
  /** A number makes that many identity instances, as in three.js. */
  constructor(geometry?: TGeometry, material?: TMaterial, options?: DynamicMeshOptions | number) {
    const method = 'new DynamicInstancedMesh';
    super(geometry, material, 0);
    this.perObjectFrustumCulled = false;
    this.sortObjects = false;
    this[STATE] = createState(method, this, dynamicOptions(method, options));
    this[DRAWING] = new Drawing(this[STATE], this);
  }

  /** A mesh with the place, settings, children and instances of a stock one, which is left as it is. */
  static from<TGeometry extends BufferGeometry, TMaterial extends Materials>(
    source: InstancedMesh<TGeometry, TMaterial>,
    options: DynamicMeshOptions = {},
  ): DynamicInstancedMesh<TGeometry, TMaterial> {
    const method = 'DynamicInstancedMesh.from';
    if (!source?.isInstancedMesh) throw wrongType(method, 'source', source, 'a THREE.InstancedMesh');
    const settings = { capacity: source.instanceMatrix.count, ...dynamicOptions(method, options) };
    const mesh = new DynamicInstancedMesh(source.geometry, source.material, settings).copy(source);
    for (const key of NOT_COPIED) if (Object.hasOwn(source, key)) Reflect.set(mesh, key, source[key]);
    return mesh;
  }

  /** Takes on the settings and instances of `source`, which may also be a stock mesh. */
  override copy(source: InstancedMesh, recursive?: boolean): this {
    if (!source?.isInstancedMesh) throw wrongType('copy', 'source', source, 'an instanced mesh');
    if (source === (this as InstancedMesh)) return this;
    if (source instanceof DynamicInstancedMesh) {
      this[STATE].copy('copy', source[STATE], () => {
        Mesh.prototype.copy.call(this, source, recursive);
        this.perObjectFrustumCulled = source.perObjectFrustumCulled;
        this.sortObjects = source.sortObjects;
      });
    } else {
      this.#copyStock(source, recursive);
    }
    return this;
  }

  #copyStock(source: InstancedMesh, recursive?: boolean): void {
    const { instanceMatrix, morphTexture } = source;
    const count = Math.min(source.count, instanceMatrix.count);
    const instanceColor = source.instanceColor && plainColors(source.instanceColor, instanceMatrix.count);
    const { views } = this[STATE];
    // First, since it alone may find no room.
    this.instanceMatrix = instanceMatrix;
    for (const view of views) view.forgetStorage();
    this.clearInstances();
    Mesh.prototype.copy.call(this, source, recursive);
    Object.assign(this, {
      instanceMatrix,
      instanceColor,
      morphTexture,
      count,
      boundingBox: null,
      boundingSphere: null,
    });
    // Assigning made links, and a copy is independent.
    for (const view of views) view.forgetStorage();
  }

  /** Writes a stock `InstancedMesh` of the live and visible instances. */
  override toJSON(meta?: JSONMeta): InstancedMeshJSON {
    return super.toJSON.call(asStock(this, stockCopy('toJSON', this[STATE])), meta);
  }

  override getMorphAt(index: number, mesh: Mesh): void {
    this[DRAWING].morphs.read('getMorphAt', index, mesh);
  }

  override setMorphAt(index: number, mesh: Mesh): this {
    this[DRAWING].morphs.write('setMorphAt', index, mesh);
    return this;
  }

  static {
    // Not a class accessor, which TypeScript forbids where the base class has a property.
    Object.defineProperty(DynamicInstancedMesh.prototype, 'morphTexture', {
      configurable: true,
      get(this: DynamicInstancedMesh) {
        return this[DRAWING].morphs.texture;
      },
      // The stock constructor assigns it before there is a drawing.
      set(this: DynamicInstancedMesh, texture: DataTexture | null) {
        if (this[DRAWING]) this[DRAWING].morphs.texture = texture;
      },
    });
    fitGate(DynamicInstancedMesh.prototype);
  }
}
