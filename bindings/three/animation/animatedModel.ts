/** Gives a model the bones, skins and clips of its shape. */
import { type AnimationClip, type BufferGeometry, Matrix4, type Object3D, type SkinnedMesh } from 'three';
import { wrongType } from '../../engine/errors.js';
import type { MeshState } from '../../mesh/MeshState.js';
import { withErrorContext } from '../../models/errorContext.js';
import type { Level, Model, Part } from '../../models/shapes.js';
import type { ObjectPart } from '../batched/objectShapes.js';
import { threeEngine } from '../engine.js';
import { BoneMatcher } from './BoneMatcher.js';
import { Bones } from './Bones.js';
import { Joints } from './Joints.js';
import { putSkeleton, type SampledClip } from './nativeSkeleton.js';
import { fewestIntervals, sampleClip } from './sampling.js';
import { type BoundClip, bindClips, checkClips } from './tracks.js';

/** How a part follows the bones: vertex by vertex, or as a whole. */
export type Motion = 'skinned' | 'rigid';

/** What is kept of an animated model. */
export interface Rig {
  bones: Bones;
  matcher: BoneMatcher;
  jointCount: number;
  clips: readonly AnimationClip[];
}

function skinnedMeshOf({ source }: ObjectPart): SkinnedMesh | undefined {
  return source && 'isSkinnedMesh' in source.mesh ? (source.mesh as SkinnedMesh) : undefined;
}

function bonesOf(root: Object3D, clips: BoundClip[]): [Bones, BoneMatcher] {
  const moving = new Set(clips.flatMap(({ tracks }) => tracks.map(({ object }) => object)));
  const skeletons = new Set<SkinnedMesh['skeleton']>();
  root.traverse((object) => {
    const { skeleton } = object as Partial<SkinnedMesh>;
    if ('isBone' in object) moving.add(object);
    if (skeleton) skeletons.add(skeleton);
  });
  for (const { bones } of skeletons) for (const bone of bones) moving.add(bone);
  const bones = new Bones(root, moving);
  return [bones, new BoneMatcher(root, bones, skeletons)];
}

function attach(method: string, part: ObjectPart, matcher: BoneMatcher, joints: Joints): Part {
  const { source } = part;
  const skinned = skinnedMeshOf(part);
  const moved = (motion: Motion) => ({ ...part, settings: { ...part.settings, motion } });
  if (skinned) {
    const place = new Matrix4().fromArray(part.matrix as ArrayLike<number>);
    // The bones alone place its vertices, and a clip may give them a size that the mesh lacks at rest.
    if (place.determinant() === 0) place.identity();
    return {
      ...moved('skinned'),
      matrix: place.elements,
      skin: withErrorContext(method, part.name, () => joints.skinOf(method, skinned, place)),
    };
  }
  if (!source && 'skinWeight' in (part.geometry as BufferGeometry).attributes) {
    throw new TypeError(
      `${method}: ${part.name} is a skinned geometry without its skeleton; pass Object.assign(skinnedMesh.clone(), {geometry}).`,
    );
  }
  const attachment = source && matcher.attachmentOf(source.mesh, source.top);
  if (!attachment) return part;
  if (source.instance) attachment.matrix.multiply(source.instance);
  return { ...moved('rigid'), joint: joints.numberOf(attachment.bone), matrix: attachment.matrix.elements };
}

function sampleAll(method: string, state: MeshState, { bones, jointCount }: Rig, clips: BoundClip[]): SampledClip[] {
  const engine = threeEngine();
  const counts = clips.map(({ clip }) => fewestIntervals(clip) + 1);
  const checkRoom = () => {
    const frames = counts.reduce((sum, count) => sum + count, 1);
    engine.check(method, engine.c._myr_pool_check_skeleton(state.currentPool(method), bones.count, jointCount, frames));
  };
  checkRoom();
  return clips.map((bound, i) => {
    const reserve = (frames: number) => {
      counts[i] = frames;
      checkRoom();
    };
    return { duration: bound.clip.duration, ...sampleClip(method, bones, bound, reserve) };
  });
}

/** Returns `model` itself if it has neither clips nor a skin. `shape` is what it was read from. */
export function animateModel(
  method: string,
  state: MeshState,
  model: Model,
  shape: unknown,
  animations: unknown,
): Model {
  const clips = checkClips(method, animations);
  const hasSkin = ({ parts, shadow = [] }: Level) => parts.some(skinnedMeshOf) || shadow.some(skinnedMeshOf);
  if (clips.length === 0 && !model.levels.some(hasSkin)) return model;
  const root = shape as Object3D;
  if (!root.isObject3D)
    throw wrongType(
      method,
      'shape',
      shape,
      'a THREE.Object3D, which holds what the animations or a skinned level go by',
    );
  const { bound, unplayed } = bindClips(root, clips);
  const [bones, matcher] = bonesOf(root, bound);
  const rest = bones.transforms(method);
  const joints = new Joints(matcher);
  const attachAll = (parts: Part[]) => parts.map((part) => attach(method, part, matcher, joints));
  const levels = model.levels.map((level) => ({
    ...level,
    parts: attachAll(level.parts),
    shadow: level.shadow && attachAll(level.shadow),
  }));
  const rig: Rig = { bones, matcher, jointCount: joints.all.length, clips };
  const sampled = sampleAll(method, state, rig, bound);
  if (unplayed.length > 0) {
    console.warn(
      `${method}: these tracks are not played, since they do not move, turn or scale an object that is in the shape and has matrixAutoUpdate on: ${unplayed.join(', ')}.`,
    );
  }
  return {
    ...model,
    levels,
    rig,
    putSkeleton: () => putSkeleton(method, state.engine, bones.parents, joints.all, rest, sampled),
  };
}
