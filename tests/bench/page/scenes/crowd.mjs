// What every side is given in the crowd, and the poses that it must show.
import { AnimationMixer, Box3, DirectionalLight, Matrix4, Sphere, Vector3 } from 'three';
import { seeded } from '../../../support/random.mjs';
import { compose, Scene } from '../scene.mjs';
import { createCharacter, meshOf } from './character.mjs';
import { frustumOf, standOnGround } from './content.mjs';

/** How far every side's clock moves each time that it is drawn. */
export const FRAME_SECONDS = 1 / 60;

const METRES_BETWEEN_CHARACTERS = 2;
const POSES_BOUNDED = 12;
const CHARACTERS_COMPARED = 60;

const doNothing = () => {};

/** Returns a function that puts the character in the pose of a clip at a time, by three.js's own mixer. */
function poserOf({ scene, animations }) {
  const mixer = new AnimationMixer(scene);
  return (clip, seconds) => {
    mixer.stopAllAction().clipAction(animations[clip]).play();
    mixer.setTime(seconds);
    scene.updateMatrixWorld();
  };
}

/** Character `i` plays `clips[i]` from `times[i]`. The camera stands among them. */
export class Crowd extends Scene {
  light = new DirectionalLight(0xffffff, 3);
  character = createCharacter();
  #reference = createCharacter();
  #pose = poserOf(this.#reference);

  constructor(size) {
    super(size);
    const random = seeded(6);
    const { animations } = this.character;
    standOnGround(this, METRES_BETWEEN_CHARACTERS, random);
    this.batch.scales.fill(1);
    this.clips = Int32Array.from({ length: size }, () => random.below(animations.length));
    this.times = Float32Array.from(this.clips, (clip) => random.between(0, animations[clip].duration));
  }

  /** A box and a sphere around a character in all its clips, for the sides that leave that to their user. */
  boundsOfClips() {
    const mesh = meshOf(this.#reference.scene);
    const points = [];
    for (const [clip, { duration }] of this.character.animations.entries()) {
      for (let i = 0; i < POSES_BOUNDED; i++) {
        this.#pose(clip, (duration * i) / POSES_BOUNDED);
        for (let vertex = 0; vertex < mesh.geometry.attributes.position.count; vertex++)
          points.push(mesh.getVertexPosition(vertex, new Vector3()));
      }
    }
    return { boundingBox: new Box3().setFromPoints(points), boundingSphere: new Sphere().setFromPoints(points) };
  }

  /** The most that an element of a bone's matrix is off in a view, among some characters in sight, `seconds` in. */
  poseError(view, seconds) {
    const [frustum, place, point] = [frustumOf(this.camera), new Matrix4(), new Vector3()];
    const { bones } = meshOf(this.#reference.scene).skeleton;
    const inSight = [...this.clips.keys()].filter((i) =>
      frustum.containsPoint(point.fromArray(this.batch.positions, i * 3)),
    );
    let error = 0;
    for (const i of inSight.slice(0, CHARACTERS_COMPARED)) {
      this.#pose(this.clips[i], this.times[i] + seconds);
      for (const { name, matrixWorld } of bones) {
        const expected = compose(this.batch, i, place).multiply(matrixWorld).elements;
        error = Math.max(error, ...view.boneOf(i, name).elements.map((value, at) => Math.abs(value - expected[at])));
      }
    }
    return error;
  }
}

/** The matrix of the bone `name`, from the skinning matrices that a side sends to the GPU for a character at `place`. */
export function boneFromSkinning({ bones, boneInverses }, name, matrices, place) {
  const bone = bones.findIndex((each) => each.name === name);
  return new Matrix4()
    .fromArray(matrices, bone * 16)
    .multiply(boneInverses[bone].clone().invert())
    .premultiply(place);
}

/** Stops the bones from keeping `rotation` level with `quaternion`, which is much of the cost of posing them. */
export function dropEulerAngles({ bones }) {
  for (const { quaternion } of bones) quaternion._onChange(doNothing);
}
