/** Finds what the tracks of clips move. */
import { type AnimationClip, type KeyframeTrack, type Object3D, PropertyBinding, type SkinnedMesh } from 'three';
import { outOfRange, wrongType } from '../../engine/errors.js';
import { followsTransform } from './transforms.js';

const PLAYED = ['position', 'quaternion', 'rotation', 'scale'];

export interface BoundTrack {
  track: KeyframeTrack;
  object: Object3D;
  /** Such as `quaternion` or `rotation[x]`. */
  property: string;
}

export interface BoundClip {
  clip: AnimationClip;
  tracks: BoundTrack[];
}

function checkTrack(method: string, subject: string, track: KeyframeTrack): void {
  if (typeof track?.getInterpolation !== 'function')
    throw wrongType(method, subject, track, 'a THREE.KeyframeTrack, as AnimationClip.parse() makes of JSON');
  try {
    PropertyBinding.parseTrackName(track.name);
  } catch {
    throw wrongType(method, `${subject}.name`, track.name, 'an object and its property, such as "Hips.position"');
  }
}

export function checkClips(method: string, animations: unknown): AnimationClip[] {
  if (!Array.isArray(animations)) throw wrongType(method, 'animations', animations, 'an array of THREE.AnimationClip');
  return Array.from(animations, (clip: AnimationClip, i) => {
    if (!Array.isArray(clip?.tracks)) throw wrongType(method, `animations[${i}]`, clip, 'a THREE.AnimationClip');
    for (const [k, track] of clip.tracks.entries()) checkTrack(method, `animations[${i}].tracks[${k}]`, track);
    if (Number.isFinite(clip.duration) && clip.duration >= 0) return clip;
    throw outOfRange(method, `animations[${i}].duration`, clip.duration, 'a finite number from 0');
  });
}

/** Nothing for a track that does not move an object of the shape. */
function bind(root: Object3D, inShape: ReadonlySet<unknown>, name: string): Omit<BoundTrack, 'track'> | undefined {
  const { nodeName, objectName, objectIndex, propertyName, propertyIndex } = PropertyBinding.parseTrackName(name);
  let object = PropertyBinding.findNode(root, nodeName) as Object3D | null | undefined;
  if (objectName) {
    const skeleton = objectName === 'bones' ? (object as SkinnedMesh | null)?.skeleton : undefined;
    object = skeleton?.getBoneByName(`${objectIndex}`) ?? skeleton?.bones[Number(objectIndex)];
  }
  if (!object || !inShape.has(object) || !PLAYED.includes(propertyName) || !followsTransform(object)) return undefined;
  return { object, property: propertyIndex === undefined ? propertyName : `${propertyName}[${propertyIndex}]` };
}

/** `unplayed` has the names of the other tracks. */
export function bindClips(root: Object3D, clips: AnimationClip[]): { bound: BoundClip[]; unplayed: string[] } {
  const inShape = new Set<Object3D>();
  const targets = new Map<string, ReturnType<typeof bind>>();
  root.traverse((object) => inShape.add(object));
  const bindTrack = (track: KeyframeTrack): BoundTrack[] => {
    if (!targets.has(track.name)) targets.set(track.name, bind(root, inShape, track.name));
    const target = targets.get(track.name);
    return target ? [{ ...target, track }] : [];
  };
  const bound = clips.map((clip) => ({ clip, tracks: clip.tracks.flatMap(bindTrack) }));
  return { bound, unplayed: [...targets].flatMap(([name, target]) => (target ? [] : [name])) };
}
