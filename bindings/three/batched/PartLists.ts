import type { Camera } from 'three';
import { objectId } from '../../objectId.js';
import { faceOf } from '../drawing/cameras.js';
import type { BatchRenderer } from './BatchRenderer.js';
import { PartList } from './PartList.js';

/** A list that has not been drawn for this many renders is freed. */
const IDLE_RENDERS = 240;
/** After this many, it may be given to another camera. */
const SPARE_AFTER_RENDERS = 16;
/** With fewer lists than this, none that was drawn in the present task serves another camera. */
const MANY_LISTS = 256;

/** A list for each camera and each face of a light, so that one that stands still uploads nothing. */
export class PartLists {
  /** Counts the renders. */
  render = 0;
  readonly #lists = new Map<number, PartList>();
  /** Their draws may still wait in an outer pass, and their cameras will be back in the next frame. */
  readonly #usedInTask = new Set<PartList>();

  startRender(): void {
    if (++this.render % IDLE_RENDERS !== 0) return;
    for (const [key, list] of this.#lists) {
      if (this.render - list.usedIn < IDLE_RENDERS) continue;
      list.free();
      this.#lists.delete(key);
    }
  }

  of(camera: Camera, isShadow: boolean): PartList {
    const key = objectId(camera) * 7 + (isShadow ? 1 + faceOf(camera) : 0);
    const list =
      this.#lists.get(key) ?? this.#takeSpare() ?? Object.assign(new PartList(), { usedIn: this.render - 1 });
    this.#lists.set(key, list);
    return list;
  }

  markUsed(list: PartList): void {
    list.usedIn = this.render;
    if (this.#usedInTask.size === 0) queueMicrotask(() => this.#usedInTask.clear());
    this.#usedInTask.add(list);
  }

  /** Some programs make a new camera for each frame. */
  #takeSpare(): PartList | undefined {
    const hasMany = this.#lists.size >= MANY_LISTS;
    for (const [key, list] of this.#lists) {
      if (this.render - list.usedIn <= SPARE_AFTER_RENDERS || (!hasMany && this.#usedInTask.has(list))) continue;
      this.#lists.delete(key);
      return list;
    }
    return undefined;
  }

  forget(renderer: BatchRenderer): void {
    for (const list of this.#lists.values()) list.forget(renderer);
  }

  clear(): void {
    for (const list of this.#lists.values()) list.free();
    this.#lists.clear();
  }
}
