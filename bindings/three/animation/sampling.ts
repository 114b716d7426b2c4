/** Turns clips into evenly spaced frames, by playing them on stand-ins with three.js's own mixer. */
import { AnimationClip, AnimationMixer, InterpolateDiscrete, Object3D } from 'three';
import { MYR_TRANSFORM_FLOATS } from '../../generated/abi.js';
import { withErrorContext } from '../../models/errorContext.js';
import type { Bones } from './Bones.js';
import type { BoundClip } from './tracks.js';
import { writeTransform } from './transforms.js';

/** Frames a second, at least. */
const RATE = 60;
/** Of an interval. A key this close to a frame counts as on it. */
const NEAR = 0.01;
/** Shaders blend the matrices of two frames, which shortens a limb by 1.5% at this angle. */
const LARGEST_TURN = Math.PI / 9;
const MOST_DOUBLINGS = 2;

export function fewestIntervals({ duration }: AnimationClip): number {
  return duration > 0 ? Math.max(Math.ceil(duration * RATE - NEAR), 1) : 0;
}

/** A key between two frames has its corner cut. So this looks for a number that puts every key on a frame. */
function intervalsFor(clip: AnimationClip, keys: number[]): number {
  const fewest = fewestIntervals(clip);
  for (let count = fewest; count <= 2 * fewest; count++) {
    const perSecond = count / clip.duration;
    if (keys.every((time) => Math.abs(time * perSecond - Math.round(time * perSecond)) < NEAR)) return count;
  }
  return fewest;
}

/** A frame on a key takes that one's very time, so that rounding does not put it before a step. */
function frameTimes(duration: number, intervals: number, keys: number[]): number[] {
  const times = Array.from({ length: intervals + 1 }, (_, i) => (intervals ? (duration * i) / intervals : 0));
  for (const time of keys) {
    const place = (time / duration) * intervals;
    if (Math.abs(place - Math.round(place)) < NEAR) times[Math.round(place)] = time;
  }
  return times;
}

/** The transforms that the stand-ins have at each of the times. */
function sampleAt(bones: Bones, { clip, tracks }: BoundClip, times: number[]): Float32Array {
  const { standIns } = bones;
  const root = Object.assign(new Object3D(), { children: standIns });
  const renamed = tracks.map(({ track, object, property }) =>
    Object.create(track, { name: { value: `${standIns[bones.numberOf(object) as number].uuid}.${property}` } }),
  );
  const mixer = new AnimationMixer(root);
  const action = mixer.clipAction(new AnimationClip(clip.name, clip.duration, renamed, clip.blendMode)).play();
  const transforms = new Float32Array(times.length * standIns.length * MYR_TRANSFORM_FLOATS);
  let at = 0;
  // Smooth tracks curve as in a loop only once they have been round.
  mixer.update(clip.duration);
  for (const time of times) {
    action.time = time;
    mixer.update(0);
    for (const standIn of standIns) writeTransform(standIn, transforms, MYR_TRANSFORM_FLOATS * at++);
  }
  action.stop();
  return transforms;
}

/** Steps are left out, since no rate would make them small. */
function turnsTooFar(bones: Bones, { tracks }: BoundClip, transforms: Float32Array): boolean {
  const stride = bones.count * MYR_TRANSFORM_FLOATS;
  return tracks.some(({ track, object, property }) => {
    if (!/^(quaternion|rotation)/.test(property) || track.getInterpolation() === InterpolateDiscrete) return false;
    const first = (bones.numberOf(object) as number) * MYR_TRANSFORM_FLOATS + 3;
    for (let at = first; at + stride < transforms.length; at += stride) {
      let cosine = 0;
      for (let i = at; i < at + 4; i++) cosine += transforms[i] * transforms[i + stride];
      if (Math.abs(cosine) < Math.cos(LARGEST_TURN / 2)) return true;
    }
    return false;
  });
}

/** `reserve` hears of the number of frames before they are made, and throws if they are too many. */
export function sampleClip(method: string, bones: Bones, bound: BoundClip, reserve: (frames: number) => void) {
  const { clip, tracks } = bound;
  const allKeys = new Set<number>();
  for (const { track } of tracks) for (const time of track.times) allKeys.add(time);
  const keys = [...allKeys].filter((time) => time >= 0 && time <= clip.duration);
  for (let intervals = intervalsFor(clip, keys), doublings = 0; ; intervals *= 2, doublings++) {
    reserve(intervals + 1);
    const transforms = sampleAt(bones, bound, frameTimes(clip.duration, intervals, keys));
    withErrorContext(method, `the clip ${JSON.stringify(clip.name)}`, () => bones.checkFinite(method, transforms));
    if (doublings === MOST_DOUBLINGS || !turnsTooFar(bones, bound, transforms)) return { intervals, transforms };
  }
}
