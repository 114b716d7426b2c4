/** The children that draw a mesh's further levels and its chunks. */
import {
  Box3,
  type BufferGeometry,
  type Camera,
  type InstancedBufferAttribute,
  InstancedMesh,
  LOD,
  Object3D,
  type SkinnedMesh,
  Sphere,
} from 'three';
import type { Materials, Owner } from '../common.js';
import { type DrawSource, DrawTarget } from './DrawTarget.js';
import { deriveGeometry } from './geometries.js';
import { callersHook, createHook, HOOKS, type HookName, TARGET } from './hooks.js';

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

/** What a subset takes from its mesh until it is given its own. */
export const INHERITED = [
  'castShadow',
  'receiveShadow',
  'frustumCulled',
  'renderOrder',
  'customDepthMaterial',
  'customDistanceMaterial',
] as const;

/** A subset, as the children that draw it know it. */
export interface DrawnSubset {
  readonly object: Object3D & { material: Materials | null };
  readonly assigned: Partial<Pick<Object3D, (typeof INHERITED)[number]>>;
  /** The address of the engine's subset, or 0 while there is none. */
  readonly pointer: number;
  /** It has no more instances than this. */
  readonly size: number;
}

/** Renderers skip an object whose `visible` is false, and exporters one whose `visible` is falsy. */
function hideFromTools(object: Object3D): void {
  Object.assign(object, { visible: null, matrixAutoUpdate: false });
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

const sortedAlike = new WeakMap<BufferGeometry, BufferGeometry>();

/** `geometry` with the bounds of `first`, since WebGPURenderer sorts by those, and levels must keep their order. */
export function withSphereOf(geometry: BufferGeometry, first: BufferGeometry): BufferGeometry {
  if (geometry === first) return geometry;
  const derived = sortedAlike.get(geometry) ?? deriveGeometry(geometry);
  sortedAlike.set(geometry, derived);
  derived.boundingSphere = first.boundingSphere;
  return derived;
}

/** Renderers update an `LOD` as they list a camera's objects, and never while they look for what casts shadows. */
function runWhenListed(lod: LOD, update: (camera: Camera) => void): LOD {
  lod.update = update;
  lod.layers.enableAll();
  hideFromTools(lod);
  return lod;
}

/** A hidden object to hold children, and one to follow it, which shows it once a camera's objects have been listed. */
function createShadowHolder(): [Object3D, LOD] {
  const holder = new Object3D();
  return [holder, runWhenListed(new LOD(), () => hideFromTools(holder))];
}

/**
 * The one child that holds the others. It is an `LOD`, since renderers tell those the camera before they look at their
 * children. Traversals, searches, rays, copies and most exporters pass it by.
 */
export class Parts extends LOD {
  private shadowHolder: [Object3D, LOD] | undefined;

  constructor(update: (camera: Camera) => void) {
    super();
    runWhenListed(this, update);
  }

  /** No render outlasts its task. Afterwards the children go, so that tools which read `children` do not find them. */
  showForThisTask(meshes: readonly PartMesh[]): void {
    if (this.children.length === 0 && meshes.length > 0) queueMicrotask(() => Object.assign(this, { children: [] }));
    for (let i = 0; i < meshes.length; i++) meshes[i].parent = this;
    this.children = meshes.at(-1)?.part.isShadow ? this.withShadowsApart(meshes) : meshes.slice();
  }

  /** Those that only cast shadows come last. */
  private withShadowsApart(meshes: readonly PartMesh[]): Object3D[] {
    const first = meshes.findIndex(({ part }) => part.isShadow);
    this.shadowHolder ??= createShadowHolder();
    Object.assign(this.shadowHolder[0], { visible: false, children: meshes.slice(first) });
    return [...meshes.slice(0, first), ...this.shadowHolder];
  }

  /** Makes this the last child of `parent`, with no event. */
  keepLastIn(parent: Object3D): void {
    if (parent.children.at(-1) === this) return;
    this.leave();
    parent.children.push(this);
    this.parent = parent;
  }

  leave(): void {
    const children = this.parent?.children ?? [];
    if (children.includes(this)) children.splice(children.indexOf(this), 1);
    this.parent = null;
  }

  override traverse(): void {}

  override traverseVisible(): void {}

  override getObjectByProperty(): undefined {}

  override getObjectsByProperty(_name: string, _value: unknown, result: Object3D[] = []): Object3D[] {
    return result;
  }

  override updateMatrixWorld(): void {}

  override raycast(): false {
    return false;
  }

  /** `Object3D.copy` adds a clone of every child. This one leaves again at once. */
  override clone(): this {
    const clone = new Object3D();
    clone.addEventListener('added', () => clone.removeFromParent());
    return clone as this;
  }
}

/** The children that the caller added. */
export function callersChildren(object: Object3D): Object3D[] {
  return object.children.filter((child) => !(child instanceof Parts));
}
