/** The calls that play, pose and read one instance. */
import { type AnimationClip, Matrix4, type Skeleton } from 'three';
import { boolean, number, options, takeMatrix } from '../../arguments.js';
import { outOfRange, wrongType } from '../../engine/errors.js';
import { MYR_CLIP_REST, myr_action, myr_play, myr_playback } from '../../generated/abi.js';
import type { MeshState } from '../../mesh/MeshState.js';
import type { ActionRecord } from '../../models/Playbacks.js';
import { modelOf } from '../../models/withModels.js';
import { threeEngine } from '../engine.js';
import type { Rig } from './animatedModel.js';

export interface PlayOptions {
  /** Where in the clip it starts, in seconds. */
  time?: number;
  speed?: number;
  /** With `false` it holds the last frame. */
  loop?: boolean;
  /** The seconds of blending from what it played. */
  fade?: number;
}

export interface InstanceAnimation {
  /** `null` in the rest pose, and in one that was set. */
  clip: AnimationClip | null;
  time: number;
  speed: number;
  loop: boolean;
}

const PLAY_KEYS = ['time', 'speed', 'loop', 'fade'];

export function rigOf(state: MeshState, model: number): Rig | undefined {
  return state.models?.models.get(model)?.rig as Rig | undefined;
}

function requireRig(method: string, state: MeshState, handle: number): Rig {
  const model = modelOf(method, state, handle);
  const rig = rigOf(state, model);
  if (rig) return rig;
  throw new TypeError(
    `${method}: the instance's model, ${model}, has no bones; add a shape that is skinned, or give addModel() animations.`,
  );
}

/** For errors. */
export function listClips(state: MeshState, model: number): string {
  const names = (rigOf(state, model)?.clips ?? []).map(({ name }, i) => `${i}: ${JSON.stringify(name)}`);
  return `one of the clips of model ${model} (${names.join(', ') || 'it has none'})`;
}

function positionOf(method: string, state: MeshState, model: number, clip: unknown): number {
  if (clip === null) return MYR_CLIP_REST;
  const position = rigOf(state, model)?.clips.findIndex((each) => each === clip || each.name === clip) ?? -1;
  if (position >= 0) return position;
  const wanted = `${listClips(state, model)}, by its name or itself, or null`;
  if (typeof clip === 'string') throw outOfRange(method, 'clip', clip, wanted);
  const { tracks, name } = (clip ?? {}) as Partial<AnimationClip>;
  throw tracks
    ? outOfRange(method, 'clip, which addModel() was not given,', name, wanted)
    : wrongType(method, 'clip', clip, wanted);
}

export function playInstance(
  method: string,
  state: MeshState,
  handle: number,
  clip: unknown,
  given: PlayOptions = {},
): void {
  const { time = 0, speed = 1, loop = true, fade = 0 } = options(method, 'options', given, PLAY_KEYS);
  const { c, scratch } = threeEngine();
  const position = positionOf(method, state, modelOf(method, state, handle), clip);
  const pool = state.currentPool(method);
  scratch.doubles[myr_play.clip / 8] = position;
  scratch.doubles[myr_play.time / 8] = number(method, 'time', time);
  scratch.doubles[myr_play.speed / 8] = number(method, 'speed', speed);
  scratch.doubles[myr_play.fade / 8] = number(method, 'fade', fade);
  scratch.words[myr_play.loop / 4] = +boolean(method, 'loop', loop);
  state.edited(method, c._myr_pool_play(pool, handle, scratch.pointer));
}

/** Of the `myr_action` at that byte of the scratch space. */
export function readAction(at: number): ActionRecord {
  const field = (offset: number) => threeEngine().scratch.floats[(at + offset) / 4];
  const { clip, time, speed, loop } = myr_action;
  return { clip: field(clip), time: field(time), speed: field(speed), loop: field(loop) !== 0 };
}

export function getInstanceAnimation(method: string, state: MeshState, handle: number): InstanceAnimation {
  const engine = threeEngine();
  const rig = rigOf(state, modelOf(method, state, handle));
  engine.check(method, engine.c._myr_pool_get_playback(state.currentPool(method), handle, engine.scratch.pointer, 0));
  const action = readAction(myr_playback.current);
  const clip = rig?.clips[action.clip] ?? null;
  // Callers compare the two, and the engine's time is rounded.
  const hasEnded = clip && !action.loop && action.time === Math.fround(clip.duration);
  return { ...action, clip, time: hasEnded ? clip.duration : action.time };
}

export function setInstancePose(method: string, state: MeshState, handle: number, skeleton: Skeleton): void {
  const engine = threeEngine();
  const rig = requireRig(method, state, handle);
  if (!Array.isArray(skeleton?.bones)) throw wrongType(method, 'skeleton', skeleton, 'a THREE.Skeleton');
  const transforms = rig.matcher.poseOf(method, skeleton);
  // The engine takes as many transforms as the instance's model has bones, and a getter may have changed the model.
  if (requireRig(method, state, handle) !== rig)
    throw new TypeError(`${method}: the instance was given another model during this call; make the call again.`);
  const pool = state.currentPool(method);
  const status = engine.c._myr_pool_set_pose(pool, handle, engine.temporaryArray(method, Float32Array, transforms));
  engine.freeTemporaries();
  state.edited(method, status);
}

export function getInstanceBone<T>(method: string, state: MeshState, handle: number, name: string, target: T): T {
  const engine = threeEngine();
  const { attachments } = requireRig(method, state, handle).matcher;
  const attachment = attachments.get(name);
  if (!attachment) {
    const wanted = `one of the model's bones (${[...attachments.keys()].join(', ') || 'none has a name'})`;
    throw (typeof name === 'string' ? outOfRange : wrongType)(method, 'name', name, wanted);
  }
  const { pointer, doubles } = engine.scratch;
  engine.check(method, engine.c._myr_pool_get_bone(state.currentPool(method), handle, attachment.bone, pointer));
  return takeMatrix(method, new Matrix4().fromArray(doubles).multiply(attachment.matrix).elements, target);
}
