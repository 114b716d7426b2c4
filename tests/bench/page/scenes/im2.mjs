// An InstancedMesh2 for each geometry of the building, each species of the forest, and the crowd. It needs WebGLRenderer.
import { InstancedMesh2 } from '@three.ez/instanced-mesh';
import { AnimationMixer, Group } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { countOf } from '../scene.mjs';
import { pose } from '../sides/im2.mjs';
import { meshOf } from './character.mjs';
import { LEVELS } from './content.mjs';
import { boneFromSkinning, dropEulerAngles, FRAME_SECONDS } from './crowd.mjs';
import { fixed } from './stage.mjs';

const STRIP_METRES = 4;

function filledMesh(geometry, material, batch, renderer) {
  const mesh = fixed(new InstancedMesh2(geometry, material, { capacity: countOf(batch), renderer }));
  mesh.addInstances(countOf(batch), (instance, i) => pose(instance, batch, i));
  return mesh;
}

function building(models, { renderer }) {
  const object = fixed(new Group());
  const add = ({ geometry, material, batch }) => object.add(filledMesh(geometry, material, batch, renderer));
  function dispose() {
    for (const mesh of object.children) {
      mesh.dispose();
      mesh.geometry.dispose();
    }
  }
  models.forEach(add);
  return { object, add, dispose };
}

/** The parts are groups of one geometry, so that a tree is culled once. */
function plant({ levels, materials, batch }, renderer, bvh) {
  const shapes = levels.map((parts) => mergeGeometries(parts, true));
  const mesh = filledMesh(shapes[0], materials, batch, renderer);
  for (const [i, { distance }] of LEVELS.entries()) if (i > 0) mesh.addLOD(shapes[i], materials, distance);
  for (const [i, { distance, shadow }] of LEVELS.entries()) {
    if (shadow !== LEVELS[i - 1]?.shadow) mesh.addShadowLOD(shapes[shadow], distance);
  }
  mesh.traverse((level) => Object.assign(fixed(level), { receiveShadow: true }));
  if (bvh) mesh.computeBVH();
  return mesh;
}

/** The instances' numbers, strip by strip across the ground. */
function inStrips({ positions }) {
  const strip = (i) => Math.floor(positions[i * 3 + 2] / STRIP_METRES);
  const numbers = Array.from({ length: positions.length / 3 }, (_, i) => i);
  return numbers.sort((a, b) => strip(a) - strip(b) || positions[a * 3] - positions[b * 3]);
}

/**
 * One skeleton is posed for each character in view, by one mixer. Bones are uploaded by whole rows of a
 * texture, so neighbours get neighbouring ids, which leaves fewer rows to send.
 */
function crowd(content, { renderer }, bvh) {
  const { scene, animations } = content.character;
  const { geometry, material, skeleton } = meshOf(scene);
  const order = inStrips(content.batch);
  Object.assign(geometry, content.boundsOfClips());
  const object = filledMesh(geometry, material, content.gather(order), renderer);
  object.initSkeleton(skeleton);
  if (bvh) object.computeBVH();
  dropEulerAngles(skeleton);
  const mixer = new AnimationMixer(scene);
  const actions = animations.map((clip) => mixer.clipAction(clip).play());
  let clock = 0;
  object.onFrustumEnter = (id) => {
    const i = order[id];
    for (let clip = 0; clip < actions.length; clip++) actions[clip].enabled = clip === content.clips[i];
    mixer.setTime(content.times[i] + clock);
    object.setBonesAt(id);
    return true;
  };
  // Its own culling comes after it has uploaded the bones, which would show each pose a frame late.
  object.autoUpdate = false;
  function update(camera) {
    clock += FRAME_SECONDS;
    object.performFrustumCulling(camera);
  }
  function boneOf(i, name) {
    const id = order.indexOf(i);
    const matrices = object.boneTexture.image.data.subarray(id * skeleton.bones.length * 16);
    return boneFromSkinning(skeleton, name, matrices, object.getMatrixAt(id));
  }
  return { object, update, boneOf };
}

export const im2 = (bvh) => ({
  building,
  crowd: (content, stage) => crowd(content, stage, bvh),
  forest: ({ species }, { renderer }) => ({
    object: fixed(new Group()).add(...species.map((each) => plant(each, renderer, bvh))),
  }),
});
