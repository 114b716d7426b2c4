import { everyday } from './everyday.mjs';
import { measureFloor } from './floor.mjs';
import { watchGraphics } from './graphics.mjs';
import { guestFrames } from './guest.mjs';
import { proportion } from './proportion.mjs';
import { quantities } from './quantities.mjs';
import { Scene } from './scene.mjs';
import { measureScene } from './scenes/index.mjs';
import { loadSide } from './sides/index.mjs';
import { workloads } from './workloads.mjs';

/** Measures one workload on one side at one size. Call it once in a page, which it leaves unfit for anything else. */
export async function measureCell({ workload, side, size, shape, api, budget, realDraws = false }) {
  if (side === 'floor') return measureFloor(workload, size, budget);
  watchGraphics(realDraws);
  if (api) return measureScene({ workload, side, size, shape, api, budget });
  const measure = { ...workloads, ...everyday, ...proportion, ...quantities, ...guestFrames }[workload];
  return measure(await loadSide(side), new Scene(size, shape), budget);
}
