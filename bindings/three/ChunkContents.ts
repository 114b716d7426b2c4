import { InstancedMesh, type InstancedMeshJSON, type JSONMeta, Layers, type Object3D } from 'three';
import { type MeshState, STATE } from '../mesh/MeshState.js';
import type { Owner } from './common.js';
import { INHERITED } from './drawing/SubsetMembers.js';
import { asStock, type StockCopy, stockCopy } from './stockCopy.js';

/** Read from the chunked mesh and written to it, so that a `traverse` that sets up meshes reaches it. */
const FOLLOWED = ['geometry', 'material', ...INHERITED, 'boundingBox', 'boundingSphere'] as const;
const COPIED = ['count', 'instanceMatrix', 'instanceColor', 'morphTexture'] as const;
const SETTERS = ['setMatrixAt', 'setColorAt', 'setMorphAt'] as const;

function refuse(member: string): never {
  throw new TypeError(`${member}: this child only shows its ChunkedInstancedMesh; edit that.`);
}

/** The chunked mesh's layers, but with a test that renderers fail. */
class UndrawnLayers extends Layers {
  /** While a traversal visits the object, the test is the usual one. Renderers walk the scene by themselves. */
  isVisited = false;

  constructor(owner: Owner) {
    super();
    const set = (mask: number) => Object.assign(owner.layers, { mask });
    Object.defineProperty(this, 'mask', { get: () => owner.layers.mask, set });
  }

  override test(layers: Layers): boolean {
    return this.isVisited && super.test(layers);
  }
}

const copies = new WeakMap<MeshState, { version: number; copy: WeakRef<StockCopy> }>();

function keptCopy(method: string, state: MeshState): StockCopy {
  state.currentPool(method);
  const { version } = state.rows;
  const known = copies.get(state);
  const kept = version === known?.version && known.copy.deref();
  if (kept) return kept;
  const copy = stockCopy(method, state);
  copies.set(state, { version, copy: new WeakRef(copy) });
  return copy;
}

function visit({ layers }: ChunkContents, traversal: () => void): void {
  Object.assign(layers, { isVisited: true });
  try {
    traversal();
  } finally {
    Object.assign(layers, { isVisited: false });
  }
}

/**
 * The one child that stands for a chunked mesh's chunks. Renderers skip it, and draw the chunks that are under it.
 * Exporters and other tools find a stock mesh of all the instances, which is put together when they first ask.
 */
export class ChunkContents extends InstancedMesh {
  declare readonly [STATE]: () => MeshState;

  constructor(state: MeshState) {
    super(undefined, undefined, 0);
    const owner = state.owner as Owner;
    const layers = new UndrawnLayers(owner);
    this[STATE] = () => state;
    this.matrixAutoUpdate = false;
    Object.defineProperty(this, 'layers', {
      get: () => layers,
      set: (given) => Object.assign(owner, { layers: given }),
    });
  }

  override traverse(callback: (object: Object3D) => unknown): void {
    visit(this, () => super.traverse(callback));
  }

  override traverseVisible(callback: (object: Object3D) => unknown): void {
    visit(this, () => super.traverseVisible(callback));
  }

  /** The chunked mesh itself gives the hits. */
  override raycast(): void {}

  override computeBoundingBox(): void {
    this[STATE]().bounds.box.compute('computeBoundingBox');
  }

  override computeBoundingSphere(): void {
    this[STATE]().bounds.sphere.compute('computeBoundingSphere');
  }

  /** It holds nothing of its own to free. */
  override dispose(): void {}

  override clone(): this {
    const copy = stockCopy('clone', this[STATE]());
    return new InstancedMesh(undefined, undefined, 0).copy(asStock(this, copy)) as this;
  }

  override toJSON(meta?: JSONMeta): InstancedMeshJSON {
    return super.toJSON.call(asStock(this, stockCopy('toJSON', this[STATE]())), meta);
  }

  static {
    const { prototype } = ChunkContents;
    for (const key of FOLLOWED) {
      Object.defineProperty(prototype, key, {
        get(this: ChunkContents) {
          return this[STATE] && Reflect.get(this[STATE]().owner, key);
        },
        set(this: ChunkContents, value: unknown) {
          if (this[STATE]) Reflect.set(this[STATE]().owner, key, value);
        },
      });
    }
    for (const key of COPIED) {
      Object.defineProperty(prototype, key, {
        get(this: ChunkContents) {
          return keptCopy(key, this[STATE]())[key];
        },
        set(this: ChunkContents) {
          if (this[STATE]) refuse(key);
        },
      });
    }
    for (const key of SETTERS) prototype[key] = () => refuse(key);
  }
}
