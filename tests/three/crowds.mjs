// Runs test programs that have the kit of tests/three/page/crowd.mjs too.
import { BATCHED, drawn } from './harness.mjs';

export const ALL = BATCHED.on;
export const NEWEST = ALL.slice(1);
export const ON_WEBGL = ALL.slice(0, 2);
export const WITH_NODES = ALL.slice(2);

/** Between two samples the shader blends matrices, which moves a fast limb's outline by a fraction of a pixel. */
const TOLERANCE = 0.005;

export function drawnCrowd(name, program, { verify, on = NEWEST, ...options } = {}) {
  const withCrowds = `async (kit) => (${program})({ ...kit, ...(await import('./crowd.mjs')).crowdKit(kit) })`;
  drawn(name, withCrowds, verify, { on, tolerance: TOLERANCE, ...options });
}
