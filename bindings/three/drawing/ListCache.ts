import type { Camera } from 'three';
import { MYR_MAX_LEVELS } from '../../generated/abi.js';
import { objectId } from '../../objectId.js';
import type { Adapter } from './adapter.js';
import { faceOf } from './cameras.js';
import { DrawList } from './DrawList.js';
import { ListBuffers } from './ListBuffers.js';
import { METHOD } from './plan.js';

/** So many passes keep their lists. While all are in use, as with many point lights, up to `MOST_PASSES` do. */
const USUAL_PASSES = 32;
const MOST_PASSES = 256;
/** A pass counts as in use for this many updates of the scene, since a frame may render it several times. */
const RECENT_FRAMES = 8;

/** A draw list with one renderer's buffers for it. */
export class CachedList {
  readonly list: DrawList;
  readonly #adapter: Adapter;
  #spans: ListBuffers[] = [];
  #spanRows = 0;

  constructor(adapter: Adapter, list: DrawList) {
    this.#adapter = adapter;
    this.list = list;
  }

  span(span: number, rows: number): ListBuffers {
    if (rows !== this.#spanRows) this.#disposeBuffers();
    this.#spanRows = rows;
    this.#spans[span] ??= new ListBuffers(this.#adapter, this.list.span(span * rows, rows));
    return this.#spans[span];
  }

  #disposeBuffers(): void {
    for (const span of this.#spans.splice(0)) span?.dispose();
  }

  dispose(): void {
    this.#disposeBuffers();
    this.list.free();
  }
}

interface RendererLists {
  /** By the address of the block. */
  mirrors: Map<number, CachedList>;
  /** Each has a list for each level. */
  passes: Map<string, { lists: CachedList[]; frame: number }>;
  empty: ListBuffers;
}

/** A mesh's lists. Each pass has its own, so that nothing is uploaded while nothing moves. */
export class ListCache {
  /** Counts the updates of the scene. */
  frame = 0;
  readonly #mesh: number;
  readonly #byRenderer = new Map<Adapter, RendererLists>();

  constructor(mesh: number) {
    this.#mesh = mesh;
  }

  #of(adapter: Adapter): RendererLists {
    let lists = this.#byRenderer.get(adapter);
    if (lists) return lists;
    for (const other of this.#byRenderer.keys()) if (other.isLost) this.#drop(other);
    lists = { mirrors: new Map(), passes: new Map(), empty: new ListBuffers(adapter) };
    this.#byRenderer.set(adapter, lists);
    return lists;
  }

  /** Buffers that show no instances. */
  empty(adapter: Adapter): ListBuffers {
    return this.#of(adapter).empty;
  }

  /** All rows of one block, the same for every pass. */
  mirror(adapter: Adapter, block: number): CachedList {
    const { mirrors } = this.#of(adapter);
    let mirror = mirrors.get(block);
    // A new block may lie where a freed one did.
    if (!mirror?.list.hasBlock) {
      const list = DrawList.mirror(METHOD, this.#mesh, block);
      mirror?.dispose();
      mirror = new CachedList(adapter, list);
      mirrors.set(block, mirror);
    }
    return mirror;
  }

  /** The list of one pass and level. Without a camera, it is the same for every pass. */
  list(adapter: Adapter, camera: Camera | undefined, isShadow: boolean, level: number): CachedList {
    const { passes } = this.#of(adapter);
    const key = camera ? `${objectId(camera)} ${isShadow && faceOf(camera)} ${adapter.depth}` : '';
    let pass = passes.get(key);
    if (!pass) {
      this.#dropOldPasses(passes);
      pass = { lists: Array(MYR_MAX_LEVELS), frame: 0 };
      passes.set(key, pass);
    }
    pass.frame = this.frame;
    pass.lists[level] ??= new CachedList(adapter, DrawList.list(METHOD, this.#mesh));
    return pass.lists[level];
  }

  #dropOldPasses(passes: RendererLists['passes']): void {
    if (passes.size < USUAL_PASSES) return;
    for (const [key, { lists, frame }] of [...passes].sort(([, a], [, b]) => a.frame - b.frame)) {
      if (passes.size < (frame + RECENT_FRAMES < this.frame ? USUAL_PASSES : MOST_PASSES)) return;
      for (const list of lists) list?.dispose();
      passes.delete(key);
    }
  }

  /** Frees the mirrors of blocks that are gone. */
  dropStaleMirrors(): void {
    for (const { mirrors } of this.#byRenderer.values()) {
      for (const [block, mirror] of mirrors) {
        if (mirror.list.hasBlock) continue;
        mirror.dispose();
        mirrors.delete(block);
      }
    }
  }

  #drop(adapter: Adapter): void {
    const { mirrors, passes, empty } = this.#of(adapter);
    for (const list of [...mirrors.values(), ...[...passes.values()].flatMap(({ lists }) => lists), empty])
      list.dispose();
    this.#byRenderer.delete(adapter);
  }

  clear(): void {
    for (const adapter of this.#byRenderer.keys()) this.#drop(adapter);
  }
}
