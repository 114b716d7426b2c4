// The workloads of whole scenes. As in ../workloads.mjs, each resolves to its figures and an `answer`.
import { seeded } from '../../../support/random.mjs';
import { STREAMED_TURNOVERS } from '../../rows.mjs';
import { watchGpuMemory, watchUploads } from '../gpu-bytes.mjs';
import { drawnBy, gpuIdle } from '../graphics.mjs';
import { bytesInUse } from '../quantities.mjs';
import { median, time } from '../timing.mjs';
import { timeFrames } from '../workloads.mjs';
import { meshOf } from './character.mjs';
import { FRAME_SECONDS } from './crowd.mjs';

/** These frames are long, so they are sampled for longer than others. */
const BUDGETS_A_CELL = 3;
const MODELS_ADDED = 20;
const FRAMES_IN_A_TURNOVER = 10;
const COMPARED_STEP = 5;
/** The steps at which the camera has swayed farthest. */
const SWAY_ENDS = [-16, 16];
const STILL_FRAMES = 5;
/** In any element of a bone's matrix. A pose that is a frame late is off by several times this. */
const POSE_TOLERANCE = 0.02;

/** Resolves to the side's view of the scene, and a function that draws it with the camera at a step. */
async function show({ side, content, startStage }, later) {
  const stage = await startStage();
  const view = content.species ? side.forest(content, stage) : side.building(content.models(), stage, later);
  const frame = (step) => stage.draw(view, content.turn(step));
  for (const step of [-2, -1]) frame(step);
  await gpuIdle();
  return { view, frame };
}

/**
 * What a frame draws. The answer is the triangles in view, and in the forest also the share of the expected shadow
 * triangles. A side that does not cull has drawn those in view if it has drawn all.
 */
function countFrame(content, view, frame) {
  const whole = drawnBy(() => frame(COMPARED_STEP));
  if (view.drawsAll) {
    const { all, inView } = content.countTriangles();
    return { ...whole, answer: [whole.triangles >= all ? inView : 0] };
  }
  if (!content.light.castShadow) return { ...whole, answer: [whole.triangles] };
  content.light.shadow.autoUpdate = false;
  const { triangles } = drawnBy(() => frame(COMPARED_STEP));
  const shadowTriangles = whole.triangles - triangles;
  const share = shadowTriangles / content.countShadowTriangles(view.castsOwnShapes);
  return { ...whole, triangles, shadowTriangles, answer: [triangles, share] };
}

export const sceneWorkloads = {
  async sceneFrame(task) {
    const { view, frame } = await show(task);
    const timed = await timeFrames(frame, task.budget * BUDGETS_A_CELL);
    return { ...timed, ...countFrame(task.content, view, frame) };
  },

  /** The answer is the number of characters drawn. Poses are compared with those of three.js's mixer. */
  async crowdFrame({ side, content, startStage, budget }) {
    const stage = await startStage();
    const view = side.crowd(content, stage);
    let frames = 0;
    function frame(step) {
      frames++;
      stage.draw(view, content.turn(step));
    }
    // No character is then drawn for the first time in a timed frame.
    for (const step of SWAY_ENDS) frame(step);
    await gpuIdle();
    const timed = await timeFrames(frame, budget * BUDGETS_A_CELL);
    const { calls, triangles } = drawnBy(() => frame(COMPARED_STEP));
    const uploadOf = watchUploads();
    const still = median(Array.from({ length: STILL_FRAMES }, () => uploadOf(() => frame(COMPARED_STEP))));
    const poseError = content.poseError(view, frames * FRAME_SECONDS);
    if (!(poseError <= POSE_TOLERANCE)) throw new Error(`A bone's matrix is off by ${poseError}.`);
    const moved = uploadOf(() => frame(COMPARED_STEP + 1));
    const characters = Math.floor(triangles / (meshOf(content.character.scene).geometry.index.count / 3));
    return { ...timed, calls, characters, still, moved, poseError, answer: [characters] };
  },

  /** From geometries that no side has seen to the end of the first frame. */
  async sceneLoad({ side, content, startStage, budget }) {
    const stage = await startStage();
    let models, view;
    const frame = (step) => stage.draw(view, content.turn(step));
    // This one is never freed, so that its shaders stay compiled.
    stage.draw(side.building(content.models(content.materials.length), stage), content.turn(0));
    await gpuIdle();
    const before = () => {
      view?.dispose();
      models = content.models();
      globalThis.gc?.();
    };
    let firstFrame;
    const run = () => {
      view = side.building(models, stage);
      firstFrame = drawnBy(() => frame(COMPARED_STEP));
    };
    const timed = await time({ before, run, after: gpuIdle }, budget * BUDGETS_A_CELL);
    const { triangles, answer } = countFrame(content, view, frame);
    if (firstFrame.triangles < triangles) throw new Error('The first frame left something out.');
    return { ...timed, answer };
  },

  async sceneUploads(task) {
    const { content } = task;
    const uploadOf = watchUploads();
    const later = Array.from({ length: content.species ? 0 : MODELS_ADDED }, (_, i) =>
      content.model(content.modelCount + i),
    );
    const { view, frame } = await show(task, later);
    const moved = uploadOf(() => frame(COMPARED_STEP));
    const { instances, answer } = countFrame(content, view, frame);
    const added = later.map((model) =>
      uploadOf(() => {
        view.add(model);
        frame(COMPARED_STEP);
      }),
    );
    const ofAdding = added.length > 0 && { added: median(added), mostAdded: Math.max(...added) };
    return { moved, movedEach: moved / instances, ...ofAdding, answer };
  },

  /** Each frame, a tenth of the models leave, at random, and as many new shapes come. */
  async sceneStream(task) {
    const { side, content } = task;
    const gpuBytes = watchGpuMemory();
    const empty = await bytesInUse(side);
    const { view, frame } = await show(task);
    const random = seeded(4);
    const measure = async () => ({ heap: (await bytesInUse(side)) - empty, gpu: gpuBytes() });
    const memory = [];
    let [next, step] = [content.modelCount, 0];
    for (const turnovers of STREAMED_TURNOVERS) {
      for (; step < turnovers * FRAMES_IN_A_TURNOVER; step++) {
        const count = Math.ceil(content.modelCount / FRAMES_IN_A_TURNOVER);
        for (let i = 0; i < count; i++) view.remove(random.below(content.modelCount - i));
        for (let i = 0; i < count; i++) view.add(content.model(next++));
        frame(step);
        await gpuIdle();
      }
      memory.push(await measure());
    }
    return { memory, answer: [view.object.instanceCount, drawnBy(() => frame(COMPARED_STEP)).triangles] };
  },
};
