import {
  type AnimationClip,
  type BufferGeometry,
  type Group,
  type Intersection,
  type JSONMeta,
  type Material,
  MeshBasicMaterial,
  Object3D,
  type Object3DJSON,
  type Raycaster,
  type Skeleton,
} from 'three';
import { number } from '../arguments.js';
import { wrongType } from '../engine/errors.js';
import { MYR_MAX_INSTANCES, MYR_SIDE_FRONT } from '../generated/abi.js';
import type { BatchedInstanceData as SharedInstanceData } from '../mesh/bulk.js';
import { copyMesh } from '../mesh/copy.js';
import { STATE } from '../mesh/MeshState.js';
import { type BatchedMeshOptions, batchedOptions } from '../mesh/options.js';
import { raycast } from '../mesh/queries.js';
import { readModel, type ShapeOf, type SharedModelOptions } from '../models/shapes.js';
import { withModels } from '../models/withModels.js';
import type { MatrixLike } from '../shapes.js';
import { animateModel } from './animation/animatedModel.js';
import {
  getInstanceAnimation,
  getInstanceBone,
  type InstanceAnimation,
  type PlayOptions,
  playInstance,
  setInstancePose,
} from './animation/playback.js';
import { checkMaterial } from './arguments.js';
import { BatchController } from './batched/BatchController.js';
import { type FromOptions, fillFromObject } from './batched/fromObject.js';
import { READER } from './batched/objectShapes.js';
import { modelsOf, ThreeModels } from './batched/ThreeModels.js';
import { toGroup } from './batched/toGroup.js';
import { CONTROLLER, createState, type EventMap, type Materials } from './common.js';
import { callersChildren } from './drawing/ChildHolder.js';
import { threeEngine } from './engine.js';
import { allowInSubclasses } from './ownProperties.js';
import { prepareCopy } from './prepareCopy.js';
import { withThreeMembers } from './withThreeMembers.js';

/** A geometry, parts that each have one, or an object whose visible meshes are the parts. */
export type Shape = ShapeOf<BufferGeometry, Materials> | Object3D;

export interface ModelOptions extends SharedModelOptions<Shape, { shadow?: Shape | null }> {
  /** Casts the shadow instead. `null` casts none. */
  shadow?: Shape | null;
  /** Clips that move the objects of the shape. They are sampled now, so later changes to their keys do not show. */
  animations?: readonly AnimationClip[];
}

export interface BatchedInstanceData extends SharedInstanceData {
  /** Each a position in the model's `animations`, or -1 for the rest pose. They loop, from the start and at speed 1. */
  clips?: ArrayLike<number>;
  times?: ArrayLike<number>;
  speeds?: ArrayLike<number>;
}

// Apart from the next mixin, since TypeScript drops the type parameters in a nested call.
const SharedObject = /* @__PURE__ */ withThreeMembers(Object3D);

/** Instances of many models in one pool, with one index and one set of handles. */
export class BatchedInstancedMesh extends /* @__PURE__ */ withModels(SharedObject)<EventMap> {
  /** Serves the parts that bring none. */
  material: Material;

  constructor(material?: Material, options?: BatchedMeshOptions) {
    const method = 'new BatchedInstancedMesh';
    super();
    if (material != null) checkMaterial(method, 'material', material);
    this.material = material ?? new MeshBasicMaterial();
    this.perObjectFrustumCulled = true;
    this.sortObjects = false;
    const state = createState(method, this, batchedOptions(method, options));
    state.models = new ThreeModels(state);
    const controller = new BatchController(state);
    this[STATE] = () => state;
    this[CONTROLLER] = () => controller;
    controller.startFrame();
  }

  /** The same picture as `object`, which is left as it is. Add the result to that one's parent, in its place. */
  static from(object: Object3D, options?: FromOptions): BatchedInstancedMesh {
    const create = (capacity: number) =>
      new BatchedInstancedMesh(undefined, { capacity, maxCapacity: MYR_MAX_INSTANCES });
    return fillFromObject('BatchedInstancedMesh.from', create, object, options);
  }

  /** Copies the shape's geometry, and returns a number above 0 that is never given out twice. */
  addModel(shape: Shape, options?: ModelOptions): number {
    const method = 'addModel';
    const state = this[STATE]();
    const models = modelsOf(state);
    const model = readModel(method, READER, shape, options);
    // A getter among another call's arguments may be making this call.
    return state.engine.keepScratch(() =>
      models.add(method, animateModel(method, state, model, shape, options?.animations ?? [])),
    );
  }

  /** `clip` is one of its model's, or the name of one. `null` is the rest pose. */
  playInstance(handle: number, clip: AnimationClip | string | null, options?: PlayOptions): this {
    playInstance('playInstance', this[STATE](), handle, clip, options);
    return this;
  }

  getInstanceAnimation(handle: number): InstanceAnimation {
    return getInstanceAnimation('getInstanceAnimation', this[STATE](), handle);
  }

  /** Advances all instances, like `AnimationMixer.update`, at a cost that does not depend on their number. */
  update(seconds: number): this {
    const method = 'update';
    const engine = threeEngine();
    const pool = this[STATE]().currentPool(method);
    engine.check(method, engine.c._myr_pool_advance(pool, number(method, 'seconds', seconds)));
    return this;
  }

  /** The instance takes the pose that the skeleton has now, until it next plays. */
  setInstancePose(handle: number, skeleton: Skeleton): this {
    setInstancePose('setInstancePose', this[STATE](), handle, skeleton);
    return this;
  }

  /** The present matrix of a bone, or of an object under one, in the mesh's space. */
  getInstanceBone<Target extends MatrixLike>(handle: number, name: string, target: Target): Target {
    return getInstanceBone('getInstanceBone', this[STATE](), handle, name, target);
  }

  override addInstances(data: BatchedInstanceData): Uint32Array {
    return super.addInstances(data);
  }

  override updateInstances(handles: ArrayLike<number> | null, data: BatchedInstanceData): this {
    return super.updateInstances(handles, data);
  }

  override raycast(raycaster: Raycaster, intersects: Intersection[] = []): Intersection[] {
    raycast('raycast', this, raycaster, MYR_SIDE_FRONT, intersects as never);
    return intersects;
  }

  /** Stock meshes with the same picture, for exporters. They have geometries of their own. */
  toGroup(): Group {
    return toGroup('toGroup', this[STATE]());
  }

  /** Writes what `toGroup` gives, with the children that were added. */
  override toJSON(meta?: JSONMeta): Object3DJSON {
    const group = toGroup('toJSON', this[STATE]());
    return Object.assign(group, { uuid: this.uuid, children: [...group.children, ...callersChildren(this)] }).toJSON(
      meta,
    );
  }

  /** Removes the children that were added to it. The instances stay. */
  override clear(): this {
    return this.remove(...callersChildren(this));
  }

  /** Takes on the settings, models and instances of `source`, whose models and handles then work on both. */
  override copy(source: Object3D, recursive = true): this {
    if (!(source instanceof BatchedInstancedMesh))
      throw wrongType('copy', 'source', source, 'a mesh of the same class');
    const [state, original] = [this[STATE](), source[STATE]()];
    if (original === state) return this;
    state.currentPool('copy');
    original.currentPool('copy');
    const addChildren = prepareCopy(new Object3D(), source, recursive);
    const [replaced, models] = [modelsOf(state), new ThreeModels(state, modelsOf(original))];
    try {
      copyMesh('copy', state, original, () => {
        const { material, perObjectFrustumCulled, sortObjects } = source;
        this[CONTROLLER]().dispose();
        state.models = models;
        super.copy(source, false);
        Object.assign(this, { material, perObjectFrustumCulled, sortObjects });
        addChildren(this);
      });
    } finally {
      (state.models === models ? replaced : models).free();
    }
    return this;
  }

  static {
    allowInSubclasses(BatchedInstancedMesh.prototype, ['capacity', 'maxCapacity', 'instanceCount']);
  }
}
