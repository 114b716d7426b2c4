/** A skinned character and its clips, as a loader would give them. */
import * as THREE from 'three';
import { linear, type Triple, TURN } from '../shell/math.js';
import { Shape } from '../shell/Shape.js';
import { threeGeometry } from '../shell/threeGeometry.js';

export type ClipName = 'walk' | 'run' | 'idle' | 'wave';

const WARDROBE = {
  shirt: [0xef476f, 0xffc233, 0x06d6a0, 0x1b9ae0, 0xf77f3a, 0x9b5de5, 0xfafafa, 0xe63131],
  skin: [0xf6d0b1, 0xe0ac83, 0xb97d52, 0x7c4a2d, 0xcf9a6c],
  hair: [0x201a18, 0x4a2c1a, 0x201a18, 0xd9a84e, 0xa8481f, 0xc9c9c9],
  trousers: [0x2b3a67, 0x30343f, 0x5c6b8a, 0x6b5138, 0x3d4f42, 0x2b3a67, 0xb8a888],
};
const KEYS = 16;
const SIDES = Object.entries({ Left: 1, Right: -1 });
const material = new THREE.MeshLambertMaterial({ vertexColors: true });

/** Faces +z. Each whole number gives another outfit. */
export function createCharacter(outfit: number): THREE.SkinnedMesh {
  const shape = new Shape();
  const bones: THREE.Bone[] = [];
  const joints: number[] = [];
  const bone = (name: string, parent: THREE.Bone | undefined, place: Triple): THREE.Bone => {
    const added = Object.assign(new THREE.Bone(), { name });
    added.position.set(...place);
    parent?.attach(added);
    bones.push(added);
    return added;
  };
  /** A box that follows the last bone. */
  const box = (wear: keyof typeof WARDROBE, foot: Triple, [width, height, depth]: Triple): void => {
    const colors = WARDROBE[wear];
    shape.color = linear(colors[outfit % colors.length]);
    const [x, y, z] = foot;
    const [left, right, back, front] = [x - width / 2, x + width / 2, z - depth / 2, z + depth / 2];
    shape.prism(
      [
        [left, back],
        [left, front],
        [right, front],
        [right, back],
      ],
      y,
      y + height,
    );
    while (joints.length < shape.data.positions.length / 3) joints.push(bones.length - 1);
  };

  const hips = bone('Hips', undefined, [0, 0.8, 0]);
  box('shirt', [0, 0.76, 0], [0.48, 0.64, 0.28]);
  bone('Head', hips, [0, 1.4, 0]);
  box('skin', [0, 1.42, 0.01], [0.32, 0.3, 0.3]);
  box('hair', [0, 1.62, -0.02], [0.36, 0.17, 0.35]);
  for (const [side, x] of SIDES) {
    const thigh = bone(`${side}Thigh`, hips, [x * 0.125, 0.8, 0]);
    box('trousers', [x * 0.125, 0.38, 0], [0.2, 0.42, 0.22]);
    bone(`${side}Shin`, thigh, [x * 0.125, 0.42, 0]);
    box('trousers', [x * 0.125, 0, 0], [0.18, 0.44, 0.2]);
    const arm = bone(`${side}Arm`, hips, [x * 0.32, 1.32, 0]);
    box('shirt', [x * 0.32, 1.03, 0], [0.16, 0.35, 0.19]);
    bone(`${side}Forearm`, arm, [x * 0.32, 1.05, 0]);
    box('skin', [x * 0.32, 0.68, 0], [0.12, 0.39, 0.14]);
  }

  // Floats, since WebGPURenderer rewrites small integers in a way that WebGLRenderer cannot draw afterwards.
  const geometry = threeGeometry(shape)
    .setAttribute(
      'skinIndex',
      new THREE.Float32BufferAttribute(
        joints.flatMap((joint) => [joint, 0, 0, 0]),
        4,
      ),
    )
    .setAttribute(
      'skinWeight',
      new THREE.Float32BufferAttribute(
        joints.flatMap(() => [1, 0, 0, 0]),
        4,
      ),
    );
  const character = new THREE.SkinnedMesh(geometry, material).add(hips);
  character.updateMatrixWorld();
  character.bind(new THREE.Skeleton(bones));
  character.castShadow = character.receiveShadow = true;
  return character;
}

/** Euler angles by bone, at a phase from 0 to 2π. */
type Pose = (phase: number) => Record<string, Triple>;

function loop(name: ClipName, seconds: number, pose: Pose): THREE.AnimationClip {
  const shares = Array.from({ length: KEYS + 1 }, (_, key) => key / KEYS);
  const poses = shares.map((share) => pose(share * TURN));
  const times = shares.map((share) => share * seconds);
  const tracks = Object.keys(poses[0]).map((bone) => {
    const turns = poses.flatMap((each) =>
      new THREE.Quaternion().setFromEuler(new THREE.Euler(...each[bone])).toArray(),
    );
    return new THREE.QuaternionKeyframeTrack(`${bone}.quaternion`, times, turns);
  });
  return new THREE.AnimationClip(name, seconds, tracks);
}

function stride(swing: number, lean: number): Pose {
  return (phase) => {
    const pose: Record<string, Triple> = { Hips: [lean, 0.1 * Math.sin(phase), 0] };
    for (const [side, x] of SIDES) {
      pose[`${side}Thigh`] = [-x * swing * Math.sin(phase) - lean, 0, 0];
      pose[`${side}Shin`] = [0.8 * swing * (1 + x * Math.cos(phase)), 0, 0];
      pose[`${side}Arm`] = [x * swing * Math.sin(phase), 0, 0];
      pose[`${side}Forearm`] = [-0.3 - 4 * lean, 0, 0];
    }
    return pose;
  };
}

export const CLIPS = [
  loop('walk', 0.9, stride(0.55, 0.03)),
  loop('run', 0.5, stride(0.95, 0.25)),
  loop('idle', 4, (phase) => ({
    Hips: [0, 0.1 * Math.sin(phase), 0.02 * Math.cos(phase)],
    Head: [0, 0.6 * Math.sin(phase), 0],
    LeftArm: [0, 0, 0.1 + 0.04 * Math.sin(2 * phase)],
    RightArm: [0, 0, -0.1 - 0.04 * Math.sin(2 * phase)],
  })),
  loop('wave', 0.7, (phase) => ({
    Hips: [0, 0, 0.04 * Math.sin(phase)],
    RightArm: [0, 0, -2.5 + 0.15 * Math.sin(phase)],
    RightForearm: [0, 0, -0.4 + 0.6 * Math.sin(phase)],
  })),
];
