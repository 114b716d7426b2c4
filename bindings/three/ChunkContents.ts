import { InstancedMesh, type InstancedMeshJSON, type JSONMeta } from 'three';
import { type MeshState, STATE } from '../mesh/MeshState.js';
import { fitGate } from './drawing/Gate.js';
import { threeEngine } from './engine.js';
import { asStock, type StockCopy, stockCopy } from './stockCopy.js';

/** Read from the chunked mesh and written to it, so that a `traverse` that sets up meshes reaches it. */
const FOLLOWED = [
  'geometry',
  'material',
  'castShadow',
  'receiveShadow',
  'frustumCulled',
  'renderOrder',
  'customDepthMaterial',
  'customDistanceMaterial',
  'boundingBox',
  'boundingSphere',
] as const;
const COPIED = ['count', 'instanceMatrix', 'instanceColor', 'morphTexture'] as const;
const SETTERS = ['setMatrixAt', 'setColorAt', 'setMorphAt'] as const;

function refuse(member: string): never {
  throw new TypeError(`${member}: this child only shows its ChunkedInstancedMesh; edit that.`);
}

/**
 * The one child that stands for a chunked mesh's chunks. Renderers find the chunks behind it. Exporters and other
 * tools find a stock mesh of all the instances, which is put together when they first ask.
 */
export class ChunkContents extends InstancedMesh {
  declare readonly [STATE]: MeshState;
  #copy: WeakRef<StockCopy> | undefined;
  #version = 0;

  constructor(state: MeshState) {
    super(undefined, undefined, 0);
    this[STATE] = state;
    this.matrixAutoUpdate = false;
  }

  #stockCopy(method: string): StockCopy {
    const engine = threeEngine();
    const version = engine.c._myr_pool_version(this[STATE].flushPool(method));
    const kept = version === this.#version && this.#copy?.deref();
    if (kept) return kept;
    const copy = stockCopy(method, this[STATE]);
    this.#copy = new WeakRef(copy);
    this.#version = version;
    return copy;
  }

  /** The chunked mesh itself gives the hits. */
  override raycast(): void {}

  override computeBoundingBox(): void {
    this[STATE].bounds.box.compute('computeBoundingBox');
  }

  override computeBoundingSphere(): void {
    this[STATE].bounds.sphere.compute('computeBoundingSphere');
  }

  /** It holds nothing of its own to free. */
  override dispose(): void {}

  override clone(): this {
    const copy = stockCopy('clone', this[STATE]);
    return new InstancedMesh(undefined, undefined, 0).copy(asStock(this, copy)) as this;
  }

  override toJSON(meta?: JSONMeta): InstancedMeshJSON {
    return super.toJSON.call(asStock(this, stockCopy('toJSON', this[STATE])), meta);
  }

  static {
    const { prototype } = ChunkContents;
    for (const key of FOLLOWED) {
      Object.defineProperty(prototype, key, {
        get(this: ChunkContents) {
          return this[STATE] && Reflect.get(this[STATE].owner, key);
        },
        set(this: ChunkContents, value: unknown) {
          if (this[STATE]) Reflect.set(this[STATE].owner, key, value);
        },
      });
    }
    for (const key of COPIED) {
      Object.defineProperty(prototype, key, {
        get(this: ChunkContents) {
          return this.#stockCopy(key)[key];
        },
        set(this: ChunkContents) {
          if (this[STATE]) refuse(key);
        },
      });
    }
    for (const key of SETTERS) prototype[key] = () => refuse(key);
    fitGate(prototype);
  }
}
