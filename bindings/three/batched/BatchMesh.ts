import {
  type Box3,
  type BufferGeometry,
  Layers,
  type Material,
  Mesh,
  type Object3D,
  Sphere,
  type Vector3,
} from 'three';
import type { MaterialEntry } from '../../models/MaterialTable.js';
import type { Draw } from '../drawing/adapter.js';
import { deriveGeometry } from '../drawing/geometries.js';
import { callersHook, drawOf, HOOKS, type HookName, isForUs } from '../drawing/hooks.js';
import { type DrawnSubset, INHERITED } from '../drawing/SubsetMembers.js';
import { closeDraw, openDraw } from './openDraws.js';
import type { SharedBuffers } from './SharedBuffers.js';
import type { BatchedOwner, Settings } from './ThreeModels.js';

/** The instances that batch meshes draw: those of a mesh, or of one of its subsets. */
export interface BatchSource {
  readonly owner: BatchedOwner;
  readonly subset: DrawnSubset | undefined;
  boundingBox(): Box3;
  /** Starts a draw, and returns the function that ends it. */
  begin(mesh: BatchMesh, draw: Draw): () => void;
}

const OWN = Symbol('myriad-mesh batch');

type Hook = (this: BatchMesh, ...parameters: unknown[]) => void;

const ourHooks = new WeakSet<Hook>();

interface Own {
  source: BatchSource;
  entry: MaterialEntry;
  buffers: SharedBuffers;
  /** What a traversal gave a subset's child. The mesh's children keep theirs in the entry. */
  swapped: Material | undefined;
  layers: Layers;
  /** The box whose corners `getVertexPosition` gives. */
  box?: Box3;
  /** The shared geometry with this child's bounding sphere, for when it is sorted by that. */
  sorted: BufferGeometry | undefined;
  /** Ours, around those that a traversal assigned. */
  hooks: Partial<Record<HookName, Hook>>;
}

function settingsOf({ entry }: Own): Settings {
  return entry.settings;
}

function usualMaterial({ source: { subset, owner }, entry }: Own): Material {
  return [subset?.object.material].flat()[0] ?? (entry.material as Material | undefined) ?? owner.material;
}

/**
 * The child that draws all parts of one material. It has the settings of its mesh or subset, runs their hooks, and
 * passes on to them what a traversal assigns.
 */
export class BatchMesh extends Mesh<BufferGeometry, Material> {
  declare readonly [OWN]: () => Own;
  /** The engine's number for its material. */
  readonly number: number;
  readonly boundingSphere = new Sphere();
  /** Whether its sphere is centred on its own parts, by which renderers sort it. */
  isSorted = false;

  constructor(source: BatchSource, number: number, entry: MaterialEntry, buffers: SharedBuffers) {
    super(undefined, (entry.material as Material | undefined) ?? source.owner.material);
    const swapped = source.subset && !source.subset.object.material ? (entry.settings as Settings).material : undefined;
    const own: Own = { source, entry, buffers, swapped, layers: new Layers(), sorted: undefined, hooks: {} };
    this[OWN] = () => own;
    this.number = number;
    this.matrixAutoUpdate = this.matrixWorldAutoUpdate = false;
  }

  get entry(): MaterialEntry {
    return this[OWN]().entry;
  }

  get motion(): Settings['motion'] {
    return settingsOf(this[OWN]()).motion;
  }

  get buffers(): SharedBuffers {
    return this[OWN]().buffers;
  }

  /** `Box3.setFromObject` reads this, or else the vertices, which are its corners here. */
  get boundingBox(): Box3 {
    return this[OWN]().source.boundingBox();
  }

  override getVertexPosition(index: number, target: Vector3): Vector3 {
    const own = this[OWN]();
    // Callers go through all vertices from the first, so the box is worked out once for them.
    const box = index > 0 && own.box ? own.box : this.boundingBox;
    const { min, max } = box;
    own.box = box;
    if (box.isEmpty()) return target.set(0, 0, 0);
    return target.set((index & 1 ? max : min).x, (index & 2 ? max : min).y, (index & 4 ? max : min).z);
  }

  /** The batched mesh itself gives the hits. */
  override raycast(): void {}

  /** WebGPURenderer then frees what it keeps for each object. */
  override dispose(): void {
    queueMicrotask(() => this.dispatchEvent({ type: 'dispose' } as never));
  }

  static {
    // The stock constructor assigns all of these before there is a source.
    const accessors: PropertyDescriptorMap = {};
    const define = <Value>(
      key: string,
      get: (own: Own, mesh: BatchMesh) => Value,
      set?: (own: Own, value: Value) => void,
    ) => {
      accessors[key] = {
        get(this: BatchMesh) {
          return this[OWN] ? get(this[OWN](), this) : undefined;
        },
        set(this: BatchMesh, value: Value) {
          if (this[OWN]) set?.(this[OWN](), value);
        },
      };
    };
    define('name', ({ source }) => source.owner.name);
    define('userData', ({ source }) => source.owner.userData);
    define('matrixWorld', ({ source }) => source.owner.matrixWorld);
    // WebGPURenderer sorts by the geometry's sphere.
    define('geometry', (own, { isSorted, boundingSphere }) => {
      const { geometry } = own.buffers;
      if (!isSorted) return geometry;
      if (!own.sorted || Object.getPrototypeOf(own.sorted) !== geometry)
        own.sorted = Object.assign(deriveGeometry(geometry), { boundingSphere });
      return own.sorted;
    });
    define(
      'material',
      (own) => (own.source.subset ? own.swapped : settingsOf(own).material) ?? usualMaterial(own),
      (own, material) => {
        const swapped = material === usualMaterial(own) ? undefined : material;
        const { material: _, ...others } = settingsOf(own);
        if (own.source.subset) own.swapped = swapped;
        else own.entry.settings = swapped ? { ...others, material: swapped } : others;
      },
    );
    define('layers', (own) => {
      const { subset, owner } = own.source;
      const { layers: mask } = settingsOf(own);
      return subset || mask === undefined ? (subset?.object ?? owner).layers : Object.assign(own.layers, { mask });
    });
    for (const key of INHERITED) {
      define(
        key,
        ({ source, entry }) => source.subset?.assigned[key] ?? Reflect.get(entry.settings, key) ?? source.owner[key],
        ({ source, entry }, value) => {
          Reflect.set(source.subset?.object ?? source.owner, key, value);
          if (!source.subset)
            entry.settings = Object.fromEntries(Object.entries(entry.settings).filter(([each]) => each !== key));
        },
      );
    }
    for (const name of HOOKS) {
      const usual = hookCalled(name);
      define(
        name,
        ({ hooks }) => hooks[name] ?? usual,
        ({ hooks }, hook) => {
          hooks[name] = ourHooks.has(hook) ? hook : hookCalled(name, hook);
        },
      );
    }
    Object.defineProperties(BatchMesh.prototype, accessors);
  }

  /** The stock constructor calls this, before there is a geometry. */
  override updateMorphTargets(): void {}
}

/** `assigned` takes the place of the mesh's hook. It may call the one that it replaced. */
function hookCalled(name: HookName, assigned?: Hook): Hook {
  const isShadowHook = name.endsWith('Shadow');
  const isBefore = name.startsWith('onBefore');
  function hook(this: BatchMesh, ...parameters: unknown[]): void {
    const { source } = this[OWN]();
    const isOurs = this[name] === hook && isForUs(parameters[0] as object, isShadowHook);
    if (isOurs && !isBefore) closeDraw();
    if (assigned) assigned.apply(this, parameters);
    else runSourcesHook(this, source, name, parameters);
    if (isOurs && isBefore) openDraw(source.begin(this, drawOf(isShadowHook, parameters)));
  }
  ourHooks.add(hook);
  return hook;
}

function runSourcesHook(mesh: BatchMesh, { subset, owner }: BatchSource, name: HookName, parameters: unknown[]): void {
  const object: Object3D = subset && callersHook(subset.object, name) ? subset.object : owner;
  const hook = callersHook(object, name);
  if (!hook) return;
  const shown = parameters.map((each) => (each === mesh ? object : each));
  Reflect.apply(hook, object, shown);
}
