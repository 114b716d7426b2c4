import {
  type BufferGeometry,
  type DataTexture,
  InstancedMesh,
  type InstancedMeshJSON,
  type JSONMeta,
  Mesh,
  type Object3D,
} from 'three';
import { wrongType } from '../engine/errors.js';
import { copyMesh } from '../mesh/copy.js';
import { STATE } from '../mesh/MeshState.js';
import type { Constructor } from '../mesh/mixins.js';
import { type DynamicMeshOptions, dynamicOptions } from '../mesh/options.js';
import { colorRows, countOf, type IndexMembers, matrixRows, withIndices } from '../mesh/withIndices.js';
import type { ColorLike, MatrixLike } from '../shapes.js';
import { attributeOf } from './ColumnAttribute.js';
import { CONTROLLER, createState, type EventMap, type Materials } from './common.js';
import { DrawController } from './drawing/DrawController.js';
import type { DrawTarget } from './drawing/DrawTarget.js';
import { callersHook, createHook, HOOKS, hasOurHooks, TARGET } from './drawing/hooks.js';
import { copyStock } from './fromStock.js';
import { weightsWidth } from './Morphs.js';
import { allowInSubclasses, defineOwnProperties, watchFields } from './ownProperties.js';
import { prepareCopy } from './prepareCopy.js';
import { asStock, stockCopy } from './stockCopy.js';
import { type ThreeGeometryMembers, withThreeGeometry } from './withThreeGeometry.js';

const CULLS = Symbol('myriad-mesh frustumCulled');

/** `source` for `Mesh.copy`, which would also assign its count, after the instances have been copied. */
function asObject(source: InstancedMesh, { count }: InstancedMesh): InstancedMesh {
  return Object.create(source, { count: { value: count } });
}

/** What the stock class lacks. Its own members keep their types, so that subclasses written for it still compile. */
interface AddedMembers extends ThreeGeometryMembers, Pick<IndexMembers<never>, 'indexOf' | 'handleAt'> {}

// In two steps, since TypeScript drops the type parameters in a nested call.
const WithHandles = withThreeGeometry(InstancedMesh);
const SharedMesh: Constructor<AddedMembers> & typeof InstancedMesh = withIndices(WithHandles, {
  of: attributeOf,
  drawsStorage: true,
});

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
  /** @internal */
  declare readonly [TARGET]: () => DrawTarget;
  /** @internal */
  declare [CULLS]: boolean;

  /** A number makes that many identity instances, as in three.js. */
  constructor(geometry?: TGeometry, material?: TMaterial, options?: DynamicMeshOptions | number) {
    const method = 'new DynamicInstancedMesh';
    super(geometry, material, 0);
    this.perObjectFrustumCulled = false;
    this.sortObjects = false;
    const state = createState(method, this, dynamicOptions(method, options));
    const controller = new DrawController(state, this, typeof options === 'number' ? options : undefined);
    const target = controller.target as DrawTarget;
    this[STATE] = () => state;
    this[CONTROLLER] = () => controller;
    this[TARGET] = () => target;
    defineOwnProperties(this);
    if (new.target !== DynamicInstancedMesh) watchFields(state);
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
    // `Object3D.copy` leaves these behind.
    for (const key of ['customDepthMaterial', 'customDistanceMaterial'] as const)
      if (Object.hasOwn(source, key)) mesh[key] = source[key];
    for (const name of HOOKS) {
      const hook = Object.hasOwn(source, name) && callersHook(source, name);
      if (hook) Reflect.set(mesh, name, hook);
    }
    return mesh;
  }

  /** Takes on the settings and instances of `source`, which may also be a stock mesh. */
  override copy(source: InstancedMesh, recursive = true): this {
    if (!source?.isInstancedMesh) throw wrongType('copy', 'source', source, 'an instanced mesh');
    const state = this[STATE]();
    if (source instanceof DynamicInstancedMesh && source[STATE]() === state) return this;
    const addChildren = prepareCopy(new Mesh(this.geometry, this.material), source, recursive);
    const copyObject = () => {
      Mesh.prototype.copy.call(this, asObject(source, this), false);
      addChildren(this);
    };
    if (!(source instanceof DynamicInstancedMesh)) {
      copyStock('copy', state, source, copyObject);
    } else {
      copyMesh('copy', state, source[STATE](), () => {
        copyObject();
        this.perObjectFrustumCulled = source.perObjectFrustumCulled;
        this.sortObjects = source.sortObjects;
      });
    }
    this[CONTROLLER]().placeChildren();
    return this;
  }

  /** The child that draws further levels stays last, so that the caller's children keep their indices. */
  override add(...objects: Object3D[]): this {
    super.add(...objects);
    this[CONTROLLER]().placeChildren();
    return this;
  }

  /** WebGLRenderer asks this just before it uploads the mesh's attributes. */
  override hasEventListener(type: never, listener: never): boolean {
    if (type === 'dispose') this[CONTROLLER]().prepareForGl(listener);
    return super.hasEventListener(type, listener);
  }

  /** Writes a stock `InstancedMesh` of the live and visible instances. */
  override toJSON(meta?: JSONMeta): InstancedMeshJSON {
    return super.toJSON.call(asStock(this, stockCopy('toJSON', this[STATE]())), meta);
  }

  override getMorphAt(index: number, mesh: Mesh): void {
    this[CONTROLLER]().morphs.read('getMorphAt', index, mesh);
  }

  override setMorphAt(index: number, mesh: Mesh): this {
    this[CONTROLLER]().morphs.write('setMorphAt', index, mesh);
    return this;
  }

  static {
    const { prototype } = DynamicInstancedMesh;
    const inherited = (key: string) => Object.getOwnPropertyDescriptor(SharedMesh.prototype, key)?.set;
    // Not class accessors, which TypeScript forbids where the base class has a property. The first four give what a
    // draw under way shows. The stock constructors assign them all before there is a controller.
    const accessors: PropertyDescriptorMap & ThisType<DynamicInstancedMesh> = {
      count: {
        get() {
          return this[TARGET]().shown?.count ?? countOf(this[STATE]());
        },
        set: inherited('count'),
      },
      instanceMatrix: {
        get() {
          return this[TARGET]().shown?.instanceMatrix ?? attributeOf(matrixRows(this[STATE]()));
        },
        set: inherited('instanceMatrix'),
      },
      instanceColor: {
        get() {
          const shown = this[TARGET]().shown?.instanceColor;
          if (shown !== undefined) return shown;
          const rows = colorRows(this[STATE]());
          return rows ? attributeOf(rows) : null;
        },
        set: inherited('instanceColor'),
      },
      morphTexture: {
        get() {
          const shown = this[TARGET]().shown?.morphTexture;
          if (shown !== undefined) return shown;
          return weightsWidth('morphTexture', this[STATE]()) > 0 ? this[CONTROLLER]().morphs.texture : null;
        },
        set(texture: DataTexture | null) {
          if (this[CONTROLLER]) this[CONTROLLER]().morphs.texture = texture;
        },
      },
      frustumCulled: {
        // Renderers read this of each mesh before they draw it, which is the last chance to give it hooks or children.
        get() {
          if (hasOurHooks(this)) this[CONTROLLER]?.().keepChildrenPlaced();
          else this[CONTROLLER]?.().prepare();
          return this[CULLS];
        },
        set(value) {
          this[CULLS] = value;
        },
      },
    };
    for (const key in accessors) Object.defineProperty(prototype, key, { ...accessors[key], configurable: true });
    allowInSubclasses(prototype, ['capacity', 'maxCapacity', 'instanceCount', 'levels']);
    for (const name of HOOKS) prototype[name] = createHook(name);
  }
}
