import { boolean, number, numbers, object } from '../../arguments.js';
import { outOfRange } from '../../engine/errors.js';
import {
  MYR_CLIP_POSE,
  MYR_CLIP_REST,
  MYR_ERROR_NO_SUCH_CLIP,
  MYR_PLAYBACK_ROW_FLOATS,
  MYR_TRANSFORM_FLOATS,
  myr_action,
  myr_error,
  myr_playback,
  myr_plays,
} from '../../generated/abi.js';
import type { MeshState } from '../../mesh/MeshState.js';
import type { ActionRecord, AnimationRecord, BulkPlays, Playbacks } from '../../models/Playbacks.js';
import { modelOf } from '../../models/withModels.js';
import { threeEngine } from '../engine.js';
import { listClips, readAction, rigOf } from './playback.js';

const BULK_KEYS = ['clips', 'times', 'speeds'] as const;
const RESTING: ActionRecord = { clip: MYR_CLIP_REST, time: 0, speed: 1, loop: true };

/** Into a `myr_playback`, whose action starts at byte `at`. */
function putAction(method: string, subject: string, given: ActionRecord, playback: Float32Array, at: number): void {
  const action = object(method, subject, given);
  for (const key of ['clip', 'time', 'speed'] as const)
    playback[(at + myr_action[key]) / 4] = number(method, `${subject}.${key}`, action[key]);
  playback[(at + myr_action.loop) / 4] = +boolean(method, `${subject}.loop`, action.loop);
}

function playbackOf(method: string, subject: string, animation: AnimationRecord): Float32Array {
  const playback = new Float32Array(myr_playback.sizeof / 4);
  putAction(method, subject, animation, playback, myr_playback.current);
  const { fade = { from: RESTING, weight: 1, rate: 0 } } = animation;
  putAction(
    method,
    `${subject}.fade.from`,
    object(method, `${subject}.fade`, fade).from,
    playback,
    myr_playback.previous,
  );
  playback[myr_playback.weight / 4] = number(method, `${subject}.fade.weight`, fade.weight);
  playback[myr_playback.fade_rate / 4] = number(method, `${subject}.fade.rate`, fade.rate);
  return playback;
}

/** Clips in bulk calls and in records. */
export class ThreePlaybacks implements Playbacks {
  readonly bulkKeys = BULK_KEYS;
  readonly #state: MeshState;

  constructor(state: MeshState) {
    this.#state = state;
  }

  readBulk(method: string, data: object, count: number): BulkPlays | undefined {
    const engine = threeEngine();
    const arrays = BULK_KEYS.map((key) => {
      const given = Reflect.get(data, key);
      const values = given === undefined ? given : Float64Array.from(numbers(method, key, given));
      if (values && values.length !== count) throw outOfRange(method, key, given, `1 for each of ${count} instances`);
      return values as Float64Array | undefined;
    });
    if (!arrays.some(Boolean)) return undefined;
    return (pool, handles, models) => {
      const plays = engine.temporary(method, 1, myr_plays.sizeof);
      const addresses = arrays.map((values) => engine.temporaryArray(method, Float64Array, values));
      engine.heap().setUint32(plays + myr_plays.count, count, true);
      for (const [i, key] of BULK_KEYS.entries()) engine.heap().setUint32(plays + myr_plays[key], addresses[i], true);
      const status = engine.c._myr_pool_prepare_plays(
        pool,
        handles,
        engine.temporaryArray(method, Float32Array, models),
        plays,
      );
      if (status === MYR_ERROR_NO_SUCH_CLIP) throw this.#unknownClip(method, handles, models);
      engine.check(method, status);
      return () => engine.c._myr_pool_play_many(pool, handles, plays);
    };
  }

  /** The engine does not know the clips' names. */
  #unknownClip(method: string, handles: number, models: ArrayLike<number> | undefined): Error {
    const engine = threeEngine();
    const { c, scratch } = engine;
    c._myr_last_error(scratch.pointer);
    const [i, clip] = [scratch.words[myr_error.position / 4], scratch.doubles[myr_error.value / 8]];
    const model = models?.[i] ?? modelOf(method, this.#state, engine.heap().getUint32(handles + 4 * i, true));
    return outOfRange(method, `clips[${i}]`, clip, `${listClips(this.#state, model)}, by its position, or -1`);
  }

  toRecord(method: string, handle: number): AnimationRecord | undefined {
    const state = this.#state;
    const engine = threeEngine();
    const { pointer, floats } = engine.scratch;
    const rig = rigOf(state, modelOf(method, state, handle));
    if (!rig) return undefined;
    const length = rig.bones.count * MYR_TRANSFORM_FLOATS;
    try {
      const pose = engine.temporary(method, length, 4);
      engine.check(method, engine.c._myr_pool_get_playback(state.currentPool(method), handle, pointer, pose));
      const record: AnimationRecord = readAction(myr_playback.current);
      const from = readAction(myr_playback.previous);
      const [weight, rate] = [floats[myr_playback.weight / 4], floats[myr_playback.fade_rate / 4]];
      if (weight < 1) record.fade = { from, weight, rate };
      if (record.clip === MYR_CLIP_POSE || from.clip === MYR_CLIP_POSE)
        record.pose = [...new Float32Array(engine.heap().buffer, pose, length)];
      return record;
    } finally {
      engine.freeTemporaries();
    }
  }

  fromRecord(method: string, animation: AnimationRecord, model: number, handle: number): ArrayLike<number> {
    const engine = threeEngine();
    const { pointer, floats } = engine.scratch;
    const playback = playbackOf(method, 'record.animation', animation);
    const pose = Float32Array.from(numbers(method, 'record.animation.pose', animation.pose ?? []));
    if (pose.length % MYR_TRANSFORM_FLOATS)
      throw outOfRange(method, 'record.animation.pose', pose, `${MYR_TRANSFORM_FLOATS} numbers for each bone`);
    const pool = this.#state.currentPool(method);
    try {
      const [saved, transforms] = [playback, pose].map((values) => engine.temporaryArray(method, Float32Array, values));
      const bones = pose.length / MYR_TRANSFORM_FLOATS;
      engine.check(
        method,
        engine.c._myr_pool_playback_for_record(pool, model, handle, saved, transforms, bones, pointer),
      );
      return floats.slice(0, MYR_PLAYBACK_ROW_FLOATS);
    } finally {
      engine.freeTemporaries();
    }
  }
}
