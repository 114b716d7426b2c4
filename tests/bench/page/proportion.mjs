// Pairs of workloads that show whether a small change costs little. They are called like those of workloads.mjs.
import { Matrix4 } from 'three';
import { frames, IN_A_SMALL_MESH, plainMesh } from './everyday.mjs';
import { gpuIdle, instancesDrawnBy } from './graphics.mjs';
import { compose, slice } from './scene.mjs';
import { time } from './timing.mjs';
import { churn, fill, timeFrames } from './workloads.mjs';

const CLEARED = 10;
const SELECTED = 10;
/** A prime, so that steps of it reach every group. */
const STRIDE = 7919;
const matrix = new Matrix4();

/** Sends one instance to another random place, as stock code does it. */
function moveOne(mesh, scene, step) {
  const [index] = scene.sample(1, step);
  mesh.setMatrixAt(index, compose(scene.pose(Math.floor(step / scene.size) + 1), index, matrix));
  mesh.instanceMatrix.addUpdateRange(index * 16, 16);
  mesh.instanceMatrix.needsUpdate = true;
}

const culledFrame = (edit) => async (side, scene, budget) => {
  const { mesh } = fill(side, scene, { culled: true });
  mesh.buildIndex(scene);
  const frame = (step) => {
    edit?.(mesh.object, scene, step);
    mesh.draw(scene.turn(step));
  };
  frame(0);
  await gpuIdle();
  return { ...(await timeFrames(frame, budget)), answer: [instancesDrawnBy(() => mesh.draw(scene.turn(5)))] };
};

export const proportion = {
  editedFrame(side, scene, budget) {
    const mesh = plainMesh(side, scene);
    return frames(side, scene, budget, [mesh], (step) => moveOne(mesh, scene, step));
  },

  editedGroups(side, scene, budget) {
    const [mesh] = side.createGroups(scene, IN_A_SMALL_MESH);
    const handles = mesh.handles();
    const edit = (step) => {
      const index = (step * STRIDE) % handles.length;
      mesh.setInstanceMatrix(handles[index], compose(scene.batch, index, matrix));
    };
    return frames(side, scene, budget, [mesh], edit);
  },

  changedSelection(side, scene, budget) {
    const mesh = plainMesh(side, scene);
    const handles = mesh.handles();
    const subset = mesh.createSubset([]);
    const select = (step) =>
      subset.setHandles(
        Array.from({ length: SELECTED }, (_, i) => handles[((step * SELECTED + i) * STRIDE) % handles.length]),
      );
    select(0);
    return frames(side, scene, budget, [mesh, subset], select);
  },

  culledFrame: culledFrame(),
  editedCulledFrame: culledFrame(moveOne),

  removeDense: churn('removeEach', 'addAll', { defragmentThreshold: 0 }),
  removeSparse: churn('removeEach', 'addAll', { defragmentThreshold: 0.3 }),

  /** The mesh has been drawn, and once held the whole scene. */
  async clearFew(side, scene, budget) {
    const { mesh } = fill(side, scene);
    const few = slice(scene.batch, 0, CLEARED);
    mesh.draw(scene.turn(0));
    mesh.object.clearInstances();
    const run = () => {
      mesh.object.addInstances(few);
      mesh.object.clearInstances();
    };
    const timed = await time({ run }, budget);
    mesh.object.addInstances(few);
    return { ...timed, answer: [instancesDrawnBy(() => mesh.draw(scene.turn(0))), mesh.count] };
  },
};
