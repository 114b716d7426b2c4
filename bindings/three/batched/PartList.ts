import type { Camera, Vector3 } from 'three';
import { Owned } from '../../engine/Owned.js';
import {
  MYR_ERROR_NOT_FINITE,
  MYR_PASS_COLOR,
  MYR_PASS_SHADOW,
  myr_camera,
  myr_multi_draw_call,
  myr_part_request,
  myr_view_request,
} from '../../generated/abi.js';
import { putCameras } from '../drawing/DrawList.js';
import { METHOD } from '../drawing/plan.js';
import { threeEngine } from '../engine.js';
import { ArrayTexture } from './ArrayTexture.js';
import type { BatchRenderer, Draws } from './BatchRenderer.js';

/** What a list goes by besides its cameras. The arrays have an item for each material number. */
export interface ListRequest {
  mesh: number;
  /** The address of a `myr_subset`, or 0 for the instances that are in none. */
  subset: number;
  lastModel: number;
  blended: Uint8Array;
  mirrorOffsets: Uint32Array;
}

/** What one camera sees of a mesh or a subset, in the engine and on each GPU that draws it. */
export class PartList {
  /** The render in which it was last drawn. */
  usedIn = -1;
  readonly #owned: Owned;
  readonly #copies = new Map<BatchRenderer, { texture: ArrayTexture; version: number }>();

  constructor() {
    const engine = threeEngine();
    engine.check(METHOD, engine.c._myr_multi_draw_create(engine.resultPointer));
    this.#owned = new Owned(this, engine.result(), engine.c._myr_multi_draw_destroy);
  }

  update(request: ListRequest, cameras: readonly Camera[], isShadow: boolean): void {
    const engine = threeEngine();
    const { data, pointer } = engine.scratch;
    const at = myr_camera.sizeof;
    const view = at + myr_part_request.view;
    try {
      data.setUint32(view + myr_view_request.cameras, putCameras(METHOD, cameras), true);
      data.setUint32(view + myr_view_request.camera_count, cameras.length, true);
      data.setUint8(view + myr_view_request.blended, 0);
      data.setUint32(view + myr_view_request.subset, request.subset, true);
      data.setUint32(at + myr_part_request.pass, isShadow ? MYR_PASS_SHADOW : MYR_PASS_COLOR, true);
      data.setUint32(at + myr_part_request.last_model, request.lastModel, true);
      data.setUint32(at + myr_part_request.blended, engine.temporaryArray(METHOD, Uint8Array, request.blended), true);
      data.setUint32(at + myr_part_request.material_count, request.blended.length, true);
      const offsets = engine.temporaryArray(METHOD, Uint32Array, request.mirrorOffsets);
      const status = engine.c._myr_multi_draw_update(this.#owned.pointer, request.mesh, pointer + at, offsets);
      // A canvas of no size gives a camera NaN, and three.js then draws nothing.
      if (status !== MYR_ERROR_NOT_FINITE) engine.check(METHOD, status);
    } finally {
      engine.freeTemporaries();
    }
  }

  /** Leaves the material's `myr_multi_draw_call` in the scratch space, and returns whether it has any draws. */
  #putCall(material: number): boolean {
    const { c, scratch } = threeEngine();
    c._myr_multi_draw_of(scratch.pointer, this.#owned.pointer, material);
    return scratch.words[myr_multi_draw_call.draw_count / 4] > 0;
  }

  /** Moves `center` to the middle of the material's parts, if it has any that are sorted. */
  findCenter(material: number, center: Vector3): void {
    if (this.#putCall(material)) center.fromArray(threeEngine().scratch.floats, myr_multi_draw_call.center / 4);
  }

  /** The material's draws, if it has any, with the list uploaded. They hold until the next update. */
  drawsOf(material: number, renderer: BatchRenderer): Draws | undefined {
    if (!this.#owned.pointer || !this.#putCall(material)) return undefined;
    const engine = threeEngine();
    const { buffer } = engine.heap();
    const { words, doubles } = engine.scratch;
    const field = (name: keyof typeof myr_multi_draw_call) => words[myr_multi_draw_call[name] / 4];
    const array = (name: keyof typeof myr_multi_draw_call) => new Int32Array(buffer, field(name), field('draw_count'));
    const copy = this.#copies.get(renderer) ?? { texture: new ArrayTexture(renderer, 'words'), version: -1 };
    this.#copies.set(renderer, copy);
    if (copy.version !== field('words_version')) {
      const count = renderer.readsFirstEntries ? field('word_count') : field('entry_count') * field('entry_words');
      copy.texture.reserve('the parts in view', count, 2 * count);
      copy.texture.write(0, count, new Uint32Array(buffer, field('words'), count));
      copy.version = field('words_version');
    }
    return {
      list: copy.texture,
      entryWords: field('entry_words'),
      indexCounts: array('index_counts'),
      indexOffsets: array('index_offsets'),
      instanceCounts: array('instance_counts'),
      firstEntries: array('first_entries'),
      firstEntriesAt: (field('first_entries') - field('words')) / 4,
      indexTotal: doubles[myr_multi_draw_call.index_total / 8],
    };
  }

  forget(renderer: BatchRenderer): void {
    this.#copies.delete(renderer);
  }

  free(): void {
    for (const { texture } of this.#copies.values()) texture.dispose();
    this.#owned.free();
  }
}
