// Frames of our own renderer, to set a guest beside an owner. They are called like the workloads of workloads.mjs.
import { gpuIdle, instancesDrawnBy, stateReadsOf } from './graphics.mjs';
import { fill, timeFrames } from './workloads.mjs';

/** The first frame uploads and compiles, and is over before any is timed. */
async function measureFrames(frame, budget) {
  frame(-1);
  await gpuIdle();
  const { time } = await timeFrames(frame, budget);
  return { time, answer: [instancesDrawnBy(() => frame(5))], reads: stateReadsOf(() => frame(6)) };
}

export const guestFrames = {
  async opaqueFrame(side, scene, budget) {
    await side.startRenderer();
    const { mesh } = fill(side, scene);
    const camera = scene.turn(0);
    return measureFrames(() => mesh.draw(camera), budget);
  },

  async blendedFrame(side, scene, budget) {
    await side.startRenderer();
    const { mesh } = fill(side, scene, { culled: true, sorted: true });
    Object.assign(mesh.object.material, { transparent: true, opacity: 0.5 });
    mesh.buildIndex(scene);
    return measureFrames((step) => mesh.draw(scene.turn(step)), budget);
  },
};
