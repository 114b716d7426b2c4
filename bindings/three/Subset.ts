import { type JSONMeta, Object3D, type Object3DEventMap, type Object3DJSON } from 'three';
import type { MeshState } from '../mesh/MeshState.js';
import { checkMaterials } from './arguments.js';
import type { Materials, Owner } from './common.js';
import { callersChildren } from './drawing/ChildHolder.js';
import type { SubsetMembers } from './drawing/SubsetMembers.js';
import { INHERITED } from './drawing/SubsetMembers.js';

const MEMBERS = Symbol('myriad-mesh members');
const MATERIAL = Symbol('myriad-mesh material');

/** Updates the object's `matrixWorld` ahead of its scene, and returns whether it may have moved. */
function updatePlace(object: Object3D): boolean {
  const { parent, matrixWorldNeedsUpdate } = object;
  const mayHaveMoved = (!!parent && updatePlace(parent)) || object.matrixAutoUpdate || matrixWorldNeedsUpdate;
  if (mayHaveMoved) object.updateWorldMatrix(false, false, true);
  // The scene goes by this flag to update the other descendants.
  object.matrixWorldNeedsUpdate = matrixWorldNeedsUpdate;
  return mayHaveMoved;
}

/** Draws some of a mesh's instances in place of the mesh, so that they can be treated as an object. */
export class Subset extends Object3D<Object3DEventMap & { dispose: object }> {
  /** @internal */
  declare readonly [MEMBERS]: () => SubsetMembers;
  /** @internal */
  [MATERIAL]: Materials | null = null;

  /** @internal */
  constructor(
    method: string,
    ofMesh: { drawSubset(subset: Subset): SubsetMembers },
    handles: ArrayLike<number>,
    material: Materials | null,
  ) {
    super();
    if (material !== null) checkMaterials(method, 'material', material);
    const members = ofMesh.drawSubset(this);
    this[MEMBERS] = () => members;
    this[MATERIAL] = material;
    this.layers.mask = (members.state.owner as Owner).layers.mask;
    members.setHandles(method, handles);
  }

  /** `null` draws the instances with their usual materials. */
  get material(): Materials | null {
    return this[MATERIAL];
  }

  set material(material: Materials | null) {
    if (material !== null) checkMaterials('material', 'the value', material);
    this[MATERIAL] = material;
  }

  /** Takes these instances, from whichever subset has them, and gives its others back to the mesh. */
  setHandles(handles: ArrayLike<number>): this {
    this[MEMBERS]().setHandles('setHandles', handles);
    return this;
  }

  /** Those of its live instances, in rising order. */
  handles(): Uint32Array {
    return this[MEMBERS]().handles('handles');
  }

  /** Gives its instances back to the mesh, and frees what it holds. It can be given others later. */
  override dispose(): void {
    this[MEMBERS]().dispose();
    this.dispatchEvent({ type: 'dispose' });
  }

  override updateMatrixWorld(): void {
    this[MEMBERS]().startFrame();
    // The mesh may come later in the scene, or be in another or in none.
    updatePlace(this[MEMBERS]().state.owner as Owner);
    super.updateMatrixWorld(true);
  }

  /** Outline passes find what to draw and what to hide by traversal. */
  override traverse(callback: (object: Object3D) => unknown): void {
    super.traverse(callback);
    for (const mesh of this[MEMBERS]().traversed()) callback(mesh);
  }

  /** An instance is in one subset at most, so this gives a plain object with the subset's children. */
  override clone(recursive?: boolean): this {
    return Object.assign(new Object3D().copy(this, recursive), { matrixWorldAutoUpdate: true }) as this;
  }

  /** Takes on the settings of `source`, but neither its place nor its instances. */
  override copy(source: Object3D, recursive?: boolean): this {
    // The stock method writes into `matrixWorld`, which is the mesh's.
    return super.copy(Object.create(source, { matrixWorld: { value: this.matrixWorld } }), recursive);
  }

  /** Writes a plain object. The mesh writes all instances. */
  override toJSON(meta?: JSONMeta): Object3DJSON {
    return super.toJSON.call(Object.create(this, { children: { value: callersChildren(this) } }), meta);
  }

  /** @internal Returns a function that makes its like on a copy of the mesh, if it is a subset of the mesh with that state. */
  copierFrom(
    state: MeshState,
  ): ((create: (handles: Uint32Array, material: Materials | null) => Subset) => Subset) | undefined {
    const { assigned, state: own } = this[MEMBERS]();
    if (state !== own) return undefined;
    const [handles, plain] = [this.handles(), this.clone()];
    return (create) => {
      const copy = create(handles, this.material).copy(plain, false);
      const copied = copy[MEMBERS]().assigned;
      for (const key of INHERITED) Reflect.set(copied, key, assigned[key]);
      for (const child of plain.children.slice()) copy.add(child);
      return copy;
    };
  }

  static {
    // The stock constructor assigns these before there is a mesh.
    const accessors: PropertyDescriptorMap & ThisType<Subset> = {
      matrixWorld: {
        get() {
          return this[MEMBERS]().state.owner.matrixWorld;
        },
        set() {},
      },
      // three.js would write the subset's own place into the mesh's matrix.
      matrixWorldAutoUpdate: { get: () => false, set() {} },
    };
    for (const key of INHERITED) {
      accessors[key] = {
        get(this: Subset) {
          const { assigned, state } = this[MEMBERS]();
          return assigned[key] ?? (state.owner as Owner)[key];
        },
        set(this: Subset, value) {
          if (this[MEMBERS]) this[MEMBERS]().assigned[key] = value;
        },
      };
    }
    Object.defineProperties(Subset.prototype, accessors);
  }
}
