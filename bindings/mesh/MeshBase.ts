import { putMatrix } from '../arguments.js';
import { Emitter, type Listener } from '../Emitter.js';
import { rootEngine } from '../engine/root.js';
import { identity, plain } from '../plain.js';
import { type Material, sideOf } from '../render/Material.js';
import type { Matrix } from '../shapes.js';
import { cloneMesh, copyMesh } from './copy.js';
import type { InstanceMembers } from './InstanceMembers.js';
import { type MeshEvents, MeshState, STATE } from './MeshState.js';
import type { Constructor } from './mixins.js';
import type { PoolOptions } from './options.js';
import { withInstances } from './withInstances.js';

const SharedEmitter = /* @__PURE__ */ withInstances(Emitter) as Constructor as Constructor<InstanceMembers> &
  typeof Emitter;

/** What all classes of the root entry add to the shared members. */
export abstract class MeshBase extends SharedEmitter<MeshEvents> {
  /** Without one, the mesh is drawn white and lit. */
  material: Material | undefined;
  visible = true;
  override perObjectFrustumCulled = false;
  override sortObjects = false;
  /** Skips the mesh, or chunks of it, when out of view. */
  frustumCulled = true;
  /** Doubles, for the caller to write. */
  matrixWorld: Matrix = identity();

  /** @internal */
  constructor(method: string, material: Material | undefined, options: PoolOptions) {
    super();
    if (material != null) sideOf(method, material);
    this.material = material ?? undefined;
    const state = new MeshState(method, rootEngine(), this, options, plain, (event) => this.dispatchEvent(event));
    this[STATE] = () => state;
  }

  override addEventListener<Type extends keyof MeshEvents>(
    type: Type,
    listener: Listener<MeshEvents, Type, this>,
  ): void {
    super.addEventListener(type, listener);
    this[STATE]().listen(type);
  }

  /** Takes on the settings and instances of `source`, whose handles then work on both. */
  abstract copy(source: this): this;

  clone(): this {
    this[STATE]().currentPool('clone');
    return cloneMesh(this, (clone) => clone.copy(this));
  }
}

/** The part of `copy` that the classes share. `copyOwn` copies the rest, and must not throw. */
export function copyBase(mesh: MeshBase, source: MeshBase, copyOwn: () => void): void {
  const { material, visible, frustumCulled, perObjectFrustumCulled, sortObjects } = source;
  const matrixWorld = identity();
  putMatrix('copy', 'source.matrixWorld', source.matrixWorld, matrixWorld.elements);
  copyMesh('copy', mesh[STATE](), source[STATE](), () => {
    Object.assign(mesh, { material, visible, frustumCulled, perObjectFrustumCulled, sortObjects, matrixWorld });
    copyOwn();
  });
}
