/** The children that draw a mesh's further levels and its chunks. */
import {
  Box3,
  type BufferGeometry,
  type Camera,
  type InstancedBufferAttribute,
  InstancedMesh,
  type SkinnedMesh,
  Sphere,
} from 'three';
import type { Materials, Owner } from '../common.js';
import { hideFromTools } from './ChildHolder.js';
import { type DrawSource, DrawTarget } from './DrawTarget.js';
import { callersHook, createHook, HOOKS, type HookName, TARGET } from './hooks.js';
import type { DrawnSubset } from './SubsetMembers.js';

/** Which instances an object draws. */
export interface Part {
  level: number;
  /** Among the chunks that have instances. Undefined for a list that is gathered for each pass. */
  block?: number;
  /** Where one buffer or texture cannot hold all rows, they are split into spans. This is the number of one. */
  span: number;
  /** The one camera of an `ArrayCamera` that it is for. */
  camera?: Camera;
  /** It casts the level's shadow with the shadow geometry, and is in no other pass. */
  isShadow?: boolean;
}

const OWNER = Symbol('myriad-mesh owner');
const SUBSET = Symbol('myriad-mesh subset');
const OWN_MATRIX = Symbol('myriad-mesh own matrix');

/** A child that is drawn as its owner would be, and runs the owner's hooks. Those of a subset go first. */
export class PartMesh extends InstancedMesh {
  declare readonly [TARGET]: () => DrawTarget;
  declare readonly [OWNER]: () => Owner;
  declare readonly [SUBSET]: () => DrawnSubset | undefined;
  declare [OWN_MATRIX]: InstancedBufferAttribute;
  part: Part = { level: 0, span: 0 };
  /** The version of the rows that its bounding sphere was worked out from. */
  sphereVersion = 0;
  /** The last that `follow` was given. */
  followedMaterial: Materials | undefined;

  constructor(owner: Owner, source: DrawSource, subset?: DrawnSubset) {
    // With one row, since no shader can be built for none.
    super(undefined, owner.material, 1);
    const target = new DrawTarget(this, source);
    this[TARGET] = () => target;
    this[OWNER] = () => owner;
    this[SUBSET] = () => subset;
    this.boundingBox = new Box3();
    this.boundingSphere = new Sphere();
    hideFromTools(this);
    // Outline passes find a subset's children, and show again only those that were plainly visible.
    if (subset) this.visible = true;
  }

  follow(geometry: BufferGeometry, material: Materials, castShadow?: boolean): void {
    const owner = this[OWNER]();
    const subset = this[SUBSET]();
    const settings = subset?.object ?? owner;
    const { isSkinnedMesh, skeleton, bindMode, bindMatrix, bindMatrixInverse, morphTargetInfluences } =
      owner as unknown as SkinnedMesh;
    this.name = owner.name;
    this.userData = owner.userData;
    // A traversal may have swapped it for the length of a pass.
    if (material !== this.followedMaterial) this.material = this.followedMaterial = material;
    this.matrixWorld = owner.matrixWorld;
    this.layers = settings.layers;
    this.frustumCulled = settings.frustumCulled;
    this.renderOrder = settings.renderOrder;
    this.castShadow = subset?.assigned.castShadow ?? castShadow ?? owner.castShadow;
    this.receiveShadow = settings.receiveShadow;
    this.customDepthMaterial = settings.customDepthMaterial;
    this.customDistanceMaterial = settings.customDistanceMaterial;
    this.geometry = geometry;
    this.morphTargetInfluences = morphTargetInfluences;
    if (!isSkinnedMesh && !('isSkinnedMesh' in this)) return;
    const skinned = isSkinnedMesh === true && geometry.hasAttribute('skinIndex');
    Object.assign(this, { isSkinnedMesh: skinned, skeleton, bindMode, bindMatrix, bindMatrixInverse });
  }

  /** Its place is its owner's. */
  override updateWorldMatrix(): never {
    return false as never;
  }

  override raycast(): void {}

  override dispose(): void {
    this[TARGET]().dispose();
    // A material's hook may call this in the middle of a draw.
    this[TARGET]().withOwnMembers(() => super.dispose());
  }

  static {
    const { prototype } = PartMesh;
    const set = () => {};
    // Outside a draw it has no instances. The stock constructor uses these before there is a target.
    const accessors: PropertyDescriptorMap & ThisType<PartMesh> = {
      count: {
        get() {
          return this[TARGET]?.().shown?.count ?? 0;
        },
        set,
      },
      instanceMatrix: {
        get() {
          return this[TARGET]?.().shown?.instanceMatrix ?? this[OWN_MATRIX];
        },
        set(attribute) {
          this[OWN_MATRIX] ??= attribute;
        },
      },
      instanceColor: {
        get() {
          return this[TARGET]?.().shown?.instanceColor ?? null;
        },
        set,
      },
      morphTexture: {
        get() {
          return this[TARGET]?.().shown?.morphTexture ?? null;
        },
        set,
      },
    };
    Object.defineProperties(prototype, accessors);
    const ownerOf = (child: PartMesh, name: HookName) => {
      const subset = child[SUBSET]()?.object;
      return subset && callersHook(subset, name) ? subset : child[OWNER]();
    };
    for (const name of HOOKS) prototype[name] = createHook(name, undefined, ownerOf);
  }
}
