// Runs test programs in a page with MapLibre. A program is a function of what page/kit.mjs exports, and of one argument.
import { test } from 'node:test';
import { withPage } from '../browser/harness.mjs';
import { stayingOnServer } from './requests.mjs';

/** Resolves to what `program` returns. Its source is sent to the page, so it cannot close over anything. */
export function inMap(program, argument, options) {
  const call = `import('./kit.mjs').then((kit) => (${program})(kit, ${JSON.stringify(argument)}))`;
  const use = async (page) => stayingOnServer(page, await page.evaluate('location.origin'), () => page.evaluate(call));
  return withPage('/tests/maplibre/page/', use, options);
}

/**
 * Instances are in metres from an origin, with x east and z up. The matrix from there to Mercator's units is folded
 * into the camera's, or is the mesh's own. Mercator's y runs south, so its axes are left-handed.
 */
const PLACINGS = {
  'origin in the camera, y north': { originIn: 'camera', north: 1 },
  'origin in the camera, y south': { originIn: 'camera', north: -1 },
  'origin in the mesh, y north': { originIn: 'mesh', north: 1 },
  'origin in the mesh, y south': { originIn: 'mesh', north: -1 },
};

/**
 * Calls `program(kit, map, layer)` with a new layer for each placing, all on one map with these options.
 * `verify` gets what it returned, and the context of a subtest.
 */
export function inEachPlacing(name, mapOptions, program, verify) {
  const each = `(kit, [options, placings]) => kit.withEachLayer(options, placings, (...rest) => (${program})(kit, ...rest))`;
  test(name, async (context) => {
    const results = await inMap(each, [mapOptions, Object.values(PLACINGS)]);
    for (const [i, label] of Object.keys(PLACINGS).entries())
      await context.test(label, (subtest) => verify(results[i], subtest));
  });
}
