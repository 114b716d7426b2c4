// A figure of 30 bones and its three clips, as a loader would give them.
import {
  AnimationClip,
  Bone,
  CylinderGeometry,
  Float32BufferAttribute,
  Group,
  MeshStandardMaterial,
  Quaternion,
  QuaternionKeyframeTrack,
  Skeleton,
  SkinnedMesh,
  Uint16BufferAttribute,
  Vector3,
  VectorKeyframeTrack,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { seeded } from '../../../support/random.mjs';

const KEYS_A_SECOND = 30;
const UP = new Vector3(0, 1, 0);

/** Bones in a line, named `name` and a number. `start` is from the parent, and `step` from one bone to the next. */
const LIMBS = [
  { name: 'Spine', bones: 6, start: [0, 0.95, 0], step: [0, 0.14, 0], radius: 0.14 },
  ...Object.entries({ Left: 1, Right: -1 }).flatMap(([side, x]) => [
    {
      name: `${side}Arm`,
      parent: 'Spine3',
      bones: 7,
      start: [x * 0.15, 0, 0],
      step: [x * 0.05, -0.09, 0],
      radius: 0.05,
    },
    { name: `${side}Leg`, parent: 'Spine0', bones: 5, start: [x * 0.1, 0, 0], step: [0, -0.19, 0], radius: 0.07 },
  ]),
];

/** `swing` is the most that a joint turns, in radians. */
const CLIPS = [
  { name: 'Idle', keys: 72, swing: 0.08 },
  { name: 'Walk', keys: 33, swing: 0.2 },
  { name: 'Run', keys: 21, swing: 0.3 },
];

/** A tube from a bone toward the next, which follows its parent more and more toward the joint. */
function skinOf(bone, bones, { step, radius }) {
  const along = new Vector3(...step);
  const tube = new CylinderGeometry(radius, radius, along.length(), 8, 2, true).translate(0, along.length() / 2, 0);
  const { position } = tube.attributes;
  const [indices, weights] = [[], []];
  for (let i = 0; i < position.count; i++) {
    const ofParent = Math.max(0, 0.5 - position.getY(i) / along.length());
    indices.push(bones.indexOf(bone), Math.max(0, bones.indexOf(bone.parent)), 0, 0);
    weights.push(1 - ofParent, ofParent, 0, 0);
  }
  tube.setAttribute('skinIndex', new Uint16BufferAttribute(indices, 4));
  tube.setAttribute('skinWeight', new Float32BufferAttribute(weights, 4));
  tube.applyQuaternion(new Quaternion().setFromUnitVectors(UP, along.normalize()));
  return tube.translate(...bone.getWorldPosition(new Vector3()));
}

/** Every bone turns, and the first also bobs. */
function clipOf({ name, keys, swing }, bones, random) {
  const times = Array.from({ length: keys + 1 }, (_, key) => key / KEYS_A_SECOND);
  const wave = (phase) => times.map((_, key) => Math.sin((2 * Math.PI * key) / keys + phase));
  const turns = bones.map((bone) => {
    const axis = new Vector3(...random.vector(-1, 1)).normalize();
    const values = wave(random.between(0, 2 * Math.PI)).flatMap((share) =>
      new Quaternion().setFromAxisAngle(axis, share * swing).toArray(),
    );
    return new QuaternionKeyframeTrack(`${bone.name}.quaternion`, times, values);
  });
  const places = wave(0).flatMap((share) => [0, bones[0].position.y + (share * swing) / 5, 0]);
  return new AnimationClip(name, -1, [...turns, new VectorKeyframeTrack(`${bones[0].name}.position`, times, places)]);
}

/** Returns `{ scene, animations }`. The scene's children are the first bone and the skinned mesh. */
export function createCharacter() {
  const scene = new Group();
  const [bones, skins] = [[], []];
  for (const limb of LIMBS) {
    let parent = limb.parent ? scene.getObjectByName(limb.parent) : scene;
    for (let i = 0; i < limb.bones; i++) {
      const bone = Object.assign(new Bone(), { name: `${limb.name}${i}` });
      bone.position.fromArray(i === 0 ? limb.start : limb.step);
      parent.add(bone);
      bones.push(bone);
      skins.push(skinOf(bone, bones, limb));
      parent = bone;
    }
  }
  const mesh = new SkinnedMesh(mergeGeometries(skins), new MeshStandardMaterial());
  scene.add(mesh).updateMatrixWorld();
  mesh.bind(new Skeleton(bones));
  const random = seeded(5);
  return { scene, animations: CLIPS.map((clip) => clipOf(clip, bones, random)) };
}

export const meshOf = (scene) => scene.getObjectByProperty('isSkinnedMesh', true);
