/** Hands a skeleton to the engine. */
import type { Engine } from '../../engine/Engine.js';
import { myr_clip, myr_joint, myr_skeleton_desc } from '../../generated/abi.js';
import type { Joint } from './Joints.js';

export interface SampledClip {
  duration: number;
  intervals: number;
  transforms: Float32Array;
}

function putJoints(method: string, engine: Engine, joints: Joint[]): number {
  const address = engine.temporary(method, joints.length, myr_joint.sizeof);
  const heap = engine.heap();
  for (const [i, { before, after, bone }] of joints.entries()) {
    const at = address + i * myr_joint.sizeof;
    new Float64Array(heap.buffer, at + myr_joint.before, 16).set(before.elements);
    new Float64Array(heap.buffer, at + myr_joint.after, 16).set(after.elements);
    heap.setUint32(at + myr_joint.bone, bone, true);
  }
  return address;
}

/** Returns the address of a temporary `myr_skeleton_desc`. */
export function putSkeleton(
  method: string,
  engine: Engine,
  parents: number[],
  joints: Joint[],
  rest: Float32Array,
  clips: SampledClip[],
): number {
  const stride = rest.length;
  const frames = clips.reduce((sum, { intervals }) => sum + intervals + 1, 1);
  const fields = {
    bone_count: parents.length,
    joint_count: joints.length,
    clip_count: clips.length,
    frame_count: frames,
    parents: engine.temporaryArray(method, Int32Array, parents),
    joints: putJoints(method, engine, joints),
    clips: engine.temporary(method, clips.length, myr_clip.sizeof),
    transforms: engine.temporary(method, frames * stride, 4),
  };
  const address = engine.temporary(method, 1, myr_skeleton_desc.sizeof);
  const heap = engine.heap();
  const transforms = new Float32Array(heap.buffer, fields.transforms, frames * stride);
  transforms.set(rest);
  let frame = 1;
  for (const [i, clip] of clips.entries()) {
    const at = fields.clips + i * myr_clip.sizeof;
    heap.setFloat64(at + myr_clip.duration, clip.duration, true);
    heap.setUint32(at + myr_clip.first_frame, frame, true);
    heap.setUint32(at + myr_clip.intervals, clip.intervals, true);
    transforms.set(clip.transforms, frame * stride);
    frame += clip.intervals + 1;
  }
  for (const [name, value] of Object.entries(fields))
    heap.setUint32(address + myr_skeleton_desc[name as keyof typeof fields], value, true);
  return address;
}
