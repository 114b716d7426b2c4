// Animated characters made in code, and the stock three.js objects to compare a crowd with. For Node and for pages.
import * as THREE from 'three';
import { GLTFExporter } from 'three/addons/exporters/GLTFExporter.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';

/** Name, parent, place in the scene at rest, and a turn at rest, so that no bone's axes are its parent's. */
const BONES = [
  ['Hips', 'Armature', [0, 0.95, 0], [0, 0.2, 0]],
  ['Spine', 'Hips', [0, 1.2, 0], [0.1, 0, 0]],
  ['Head', 'Spine', [0, 1.6, 0], [0, 0, 0.1]],
  ['ArmL', 'Spine', [0.3, 1.5, 0], [0, 0.3, -2.9]],
  ['ForearmL', 'ArmL', [0.4, 1.1, 0], [0.2, 0, -2.9]],
  ['ArmR', 'Spine', [-0.3, 1.5, 0], [0, -0.3, 2.9]],
  ['ForearmR', 'ArmR', [-0.4, 1.1, 0], [0.2, 0, 2.9]],
  ['LegL', 'Hips', [0.14, 0.9, 0], [3.1, 0, 0]],
  ['LegR', 'Hips', [-0.14, 0.9, 0], [3.1, 0.4, 0]],
];
const UNIT = 0.01;
const [X, Y, Z] = [0, 1, 2].map((axis) => new THREE.Vector3().setComponent(axis, 1));

const vector = (values) => new THREE.Vector3(...values);
const turn = (angles) => new THREE.Quaternion().setFromEuler(new THREE.Euler(...angles));
const named = (object, name) => Object.assign(object, { name });

/** Adds `object` to `parent`, so that it has this place, turn and scale in the scene. */
function addAt(object, parent, position, angles = [0, 0, 0], scale = [1, 1, 1]) {
  parent.updateWorldMatrix(true, false);
  const world = new THREE.Matrix4().compose(vector(position), turn(angles), vector(scale));
  world.premultiply(parent.matrixWorld.clone().invert()).decompose(object.position, object.quaternion, object.scale);
  parent.add(object);
  return object;
}

/** Binds each vertex to those of `bones` that are near enough, and always to the first. */
function weighted(geometry, bones) {
  const { position } = geometry.attributes;
  const [indices, weights] = [new Uint16Array(4 * position.count), new Float32Array(4 * position.count)];
  const joints = bones.map((name) => BONES.findIndex(([each]) => each === name));
  for (let i = 0; i < position.count; i++) {
    const vertex = new THREE.Vector3().fromBufferAttribute(position, i);
    const pulls = joints.map((joint, k) => Math.max(k ? 0 : 0.15, 0.45 - vertex.distanceTo(vector(BONES[joint][2]))));
    const total = pulls.reduce((sum, pull) => sum + pull);
    pulls.forEach((pull, k) => {
      indices[4 * i + k] = pull ? joints[k] : 0;
      weights[4 * i + k] = pull / total;
    });
  }
  geometry.setAttribute('skinIndex', new THREE.BufferAttribute(indices, 4));
  return geometry.setAttribute('skinWeight', new THREE.BufferAttribute(weights, 4));
}

function tube(from, to, radius, detail) {
  const [start, end] = [vector(from), vector(to)];
  const along = end.clone().sub(start);
  const [around, rings] = [Math.max(3, Math.round(8 * detail)), Math.max(1, Math.round(4 * detail))];
  return new THREE.CylinderGeometry(0.8 * radius, radius, along.length(), around, rings)
    .applyQuaternion(new THREE.Quaternion().setFromUnitVectors(Y, along.normalize()))
    .translate(...start.lerp(end, 0.5));
}

/** The trunk, head and legs, and the arms, in the scene's space. */
function skins(detail) {
  const head = new THREE.SphereGeometry(0.17, Math.max(4, Math.round(8 * detail)), Math.max(2, Math.round(6 * detail)));
  const leg = (side, x) => weighted(tube([x, 0.9, 0], [x, 0.08, 0], 0.12, detail), [`Leg${side}`, 'Hips']);
  const arm = (side, x) => [
    weighted(tube([0.3 * x, 1.5, 0], [0.4 * x, 1.1, 0], 0.1, detail), [`Arm${side}`, `Forearm${side}`, 'Spine']),
    weighted(tube([0.4 * x, 1.1, 0], [0.5 * x, 0.6, 0.05], 0.09, detail), [`Forearm${side}`, `Arm${side}`]),
  ];
  const trunk = weighted(tube([0, 1.55, 0], [0, 0.85, 0], 0.26, detail), ['Hips', 'Spine', 'Head', 'ArmL']);
  return [
    mergeGeometries([trunk, weighted(head.translate(0, 1.72, 0.02), ['Head']), leg('L', 0.14), leg('R', -0.14)]),
    mergeGeometries([...arm('L', 1), ...arm('R', -1)]),
  ];
}

const evenly = (duration, rate) => Array.from({ length: Math.round(duration * rate) + 1 }, (_, i) => i / rate);

/** Makers of tracks, whose values are changes from the rest pose along the scene's axes, as functions of time. */
function trackMakers(scene, times) {
  const track = (Track, name, property, valueAt) => {
    const bone = scene.getObjectByName(name);
    const values = times.flatMap((time, key) => valueAt(bone, time, key).toArray());
    return new Track(`${name}.${property}`, times, values);
  };
  const intoParent = (bone, along) =>
    along.clone().applyQuaternion(bone.parent.getWorldQuaternion(new THREE.Quaternion()).invert());
  return {
    turns: (name, axis, angleAt) =>
      track(THREE.QuaternionKeyframeTrack, name, 'quaternion', (bone, ...when) =>
        new THREE.Quaternion().setFromAxisAngle(intoParent(bone, axis), angleAt(...when)).multiply(bone.quaternion),
      ),
    moves: (name, offsetAt) =>
      track(THREE.VectorKeyframeTrack, name, 'position', (bone, ...when) =>
        intoParent(bone, vector(offsetAt(...when)).divideScalar(UNIT)).add(bone.position),
      ),
    scales: (name, scaleAt) =>
      track(THREE.VectorKeyframeTrack, name, 'scale', (_, ...when) => vector(scaleAt(...when))),
  };
}

function walk(scene) {
  const { turns, moves } = trackMakers(scene, evenly(1, 30));
  const swing = (amount, phase) => (time) => amount * Math.sin(2 * Math.PI * time + phase);
  return new THREE.AnimationClip('Walk', 1, [
    moves('Hips', (time) => [swing(0.08, 0)(time), swing(0.05, 1)(2 * time), 0]),
    turns('Spine', Y, swing(0.35, 0.5)),
    turns('Head', Z, swing(0.25, 2)),
    turns('ArmL', X, swing(0.9, 0.3)),
    turns('ForearmL', Z, (time) => 0.5 + swing(0.5, 1.5)(time)),
    turns('ArmR', X, swing(-0.9, 0.3)),
    turns('ForearmR', Z, (time) => -0.5 + swing(0.5, 1.5)(time)),
    turns('LegL', X, swing(-0.7, 0)),
    turns('LegR', X, swing(0.7, 0)),
  ]);
}

/** At 0.75 s the hand is at about (-1, 2.1, 0). At rest, nothing is further out than 0.6. */
function wave(scene) {
  const { turns } = trackMakers(scene, evenly(1.5, 24));
  const phase = (time) => (2 * Math.PI * time) / 1.5;
  return new THREE.AnimationClip('Wave', 1.5, [
    turns('ArmR', Z, (time) => -1.3 + 0.8 * Math.cos(phase(time))),
    turns('ForearmR', Z, (time) => 0.5 * Math.sin(2 * phase(time))),
  ]);
}

/** It ends crouched and to one side, so its last frame is neither its first nor the rest pose. */
function jump(scene) {
  const { turns, moves, scales } = trackMakers(scene, [0, 0.13, 0.37, 0.46, 0.71, 0.8]);
  const keyed = (values) => (_, key) => values[key];
  const [heights, squashes] = [keyed([0, -0.1, 0.55, 0.6, 0, -0.15]), keyed([1, 0.85, 1.3, 1.35, 0.9, 0.8])];
  return new THREE.AnimationClip('Jump', 0.8, [
    moves('Hips', (time, key) => [0.4 * time, heights(time, key), 0]),
    scales('Head', (...when) => [1.2 / squashes(...when), squashes(...when), 1.1]),
    turns('ArmL', Z, keyed([0.1, 0.4, 1.4, 1.6, 1.1, 0.9])),
    turns('LegL', Z, keyed([0, 0.1, 0.6, 0.7, 0.5, 0.5])),
    turns('LegR', Z, keyed([0, -0.1, -0.6, -0.7, -0.5, -0.5])),
  ]);
}

/**
 * A character as GLTFLoader gives it, two units tall, standing on the origin and facing +z. Its armature is scaled and
 * turned. 'Body' and 'Sleeves' are skinned, the second with a bind matrix and a place of its own. 'Hat' is rigid,
 * 'Socket' is empty and 'Base' never moves.
 *
 * `detail` scales the number of segments. `materials` is one for all, or a list for Body, Sleeves, Hat and Base.
 */
export function makeCharacter({ detail = 1, materials } = {}) {
  const standard = (color) => new THREE.MeshStandardMaterial({ color });
  const list = [materials ?? [0xff9060, 0x60a0ff, 0x70e070, 0xb0b0b0].map(standard)].flat();
  const material = (part) => list[part % list.length];
  const scene = named(new THREE.Group(), 'Character');
  const node = (name) => scene.getObjectByName(name);
  const small = [UNIT, UNIT, UNIT];
  const armature = addAt(named(new THREE.Object3D(), 'Armature'), scene, [0.05, 0, -0.1], [Math.PI / 2, 0, 0.3], small);
  const bones = BONES.map(([name, parent, position, angles]) =>
    addAt(named(new THREE.Bone(), name), node(parent), position, angles, small),
  );
  for (const bone of bones) bone.scale.setScalar(1);

  const [trunk, arms] = skins(detail);
  const bindMatrix = new THREE.Matrix4().compose(vector([0.3, 1, -0.2]), turn([0.4, 1, 0]), vector([0.5, 0.5, 0.5]));
  const body = named(new THREE.SkinnedMesh(trunk, material(0)), 'Body');
  const sleeves = named(new THREE.SkinnedMesh(arms.applyMatrix4(bindMatrix.clone().invert()), material(1)), 'Sleeves');
  armature.add(body);
  addAt(sleeves, scene, [-0.4, 0.2, 0.3], [0, -0.7, 0.5], [2, 2, 2]);

  const cone = new THREE.ConeGeometry(1, 1, Math.max(3, Math.round(7 * detail)));
  addAt(named(new THREE.Mesh(cone, material(2)), 'Hat'), node('Head'), [0, 1.93, 0], [0.2, 0.5, 0], [0.32, 0.24, 0.2]);
  addAt(named(new THREE.Object3D(), 'Socket'), node('ForearmR'), [-0.5, 0.6, 0.05], [0.5, 0, 0]);
  addAt(named(new THREE.Mesh(new THREE.BoxGeometry(0.8, 0.06, 0.6), material(3)), 'Base'), scene, [0, 0.03, 0]);

  scene.updateMatrixWorld(true);
  const skeleton = new THREE.Skeleton(bones);
  body.bind(skeleton, new THREE.Matrix4());
  sleeves.bind(skeleton, bindMatrix);
  scene.updateMatrixWorld(true);
  return { scene, animations: [walk(scene), wave(scene), jump(scene)] };
}

/** A clip that holds the pose that the named descendants of `root` have now. */
function heldPose(root) {
  const tracks = [];
  root.traverse(({ name, position, quaternion, scale }) => {
    if (!name) return;
    tracks.push(
      new THREE.VectorKeyframeTrack(`${name}.position`, [0], position.toArray()),
      new THREE.QuaternionKeyframeTrack(`${name}.quaternion`, [0], quaternion.toArray()),
      new THREE.VectorKeyframeTrack(`${name}.scale`, [0], scale.toArray()),
    );
  });
  return new THREE.AnimationClip('Held', 1, tracks);
}

/**
 * A clone of `character` with a mixer of its own, under `object`, which has `matrix`. `play` takes a clip's name, or
 * null for the rest pose. A fade that interrupts another starts from the pose of that moment, held still. `hold` does
 * the same for bones that were moved by hand.
 */
export function referenceOf({ scene, animations }, matrix = new THREE.Matrix4()) {
  const root = clone(scene);
  const object = Object.assign(new THREE.Group().add(root), { matrixAutoUpdate: false });
  object.matrix.copy(matrix);
  const skinned = root.getObjectsByProperty('isSkinnedMesh', true);
  for (const mesh of skinned) mesh.frustumCulled = false;
  object.updateMatrixWorld(true);
  const rest = root.getObjectsByProperty('isBone', true).map((bone) => [bone, bone.matrix.clone()]);
  const mixer = new THREE.AnimationMixer(root);
  let [current, previous, fadeLength, faded] = [null, null, 0, 0];

  // The mixer's own fades keep their times in 32 bits, which is too coarse after hours. So weights are set here.
  function update(seconds) {
    faded += seconds;
    const weight = faded < fadeLength ? faded / fadeLength : 1;
    current?.setEffectiveWeight(weight);
    previous?.setEffectiveWeight(1 - weight);
    mixer.update(seconds);
    object.updateMatrixWorld(true);
    for (const mesh of skinned) Object.assign(mesh, { boundingBox: null, boundingSphere: null });
  }

  function hold() {
    const clip = heldPose(root);
    mixer.stopAllAction();
    // The mixer takes what it finds for the rest pose.
    for (const [node, matrix] of rest) matrix.decompose(node.position, node.quaternion, node.scale);
    [current, previous, fadeLength] = [mixer.clipAction(clip).play(), null, 0];
    update(0);
  }

  function play(name, { time = 0, speed = 1, loop = true, fade = 0 } = {}) {
    if (fade > 0 && faded < fadeLength) hold();
    previous?.stop();
    [current, previous, fadeLength, faded] = [null, current, fade, 0];
    if (name !== null) {
      // A mixer has one action for each clip, and a clip may fade into itself.
      const clip = THREE.AnimationClip.findByName(animations, name).clone();
      current = mixer.clipAction(clip).setLoop(loop ? THREE.LoopRepeat : THREE.LoopOnce, Infinity);
      const start =
        loop && (time < 0 || time >= clip.duration) ? time - clip.duration * Math.floor(time / clip.duration) : time;
      Object.assign(current.play(), { time: start, timeScale: speed, clampWhenFinished: true });
    }
    update(0);
  }

  update(0);
  return { object, mixer, play, hold, update, bone: (name) => root.getObjectByName(name) };
}

/** The character after a trip through a binary glTF file. */
export async function throughGltf({ scene, animations }) {
  // What the exporter and the loader need of a browser.
  globalThis.ProgressEvent ??= Event;
  globalThis.FileReader ??= class {
    async readAsArrayBuffer(blob) {
      this.result = await blob.arrayBuffer();
      this.onloadend();
    }
  };
  const bytes = await new GLTFExporter().parseAsync(scene, { binary: true, animations });
  const loaded = await new GLTFLoader().parseAsync(bytes, '');
  return { scene: loaded.scene, animations: loaded.animations };
}
