// Runs test programs on each pairing of three.js and renderer. A program is a function of tests/three/page/kit.mjs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertSamePicture, withPage } from '../browser/harness.mjs';
import { needing } from '../support/browsers.mjs';

export const GL_172 = { revision: 172, renderer: 'WebGLRenderer' };
export const GL = { revision: 188, renderer: 'WebGLRenderer' };
export const GPU = { revision: 188, renderer: 'WebGPURenderer' };
export const GPU_ON_GL = { revision: 188, renderer: 'WebGPURenderer', forceWebGL: true };
/** With the entry that batched meshes and some opacities need on WebGPURenderer. */
export const GPU_NODES = { ...GPU, entry: 'myriad-mesh/three/webgpu' };
/** Where batched meshes are drawn. */
export const BATCHED = { on: [GL_172, GL, GPU_NODES, { ...GPU_NODES, forceWebGL: true }] };
export const EVERYWHERE = { on: [GL_172, GL, GPU, GPU_ON_GL] };

/** Resolves to what `program` returns. Its source is sent to the page, so it cannot close over anything. */
function onPairing(pairing, program, options) {
  const call = `import('./kit.mjs').then((kit) => kit.run(${program}, ${JSON.stringify(pairing)}))`;
  return withPage(`/tests/three/page/r${pairing.revision}.html`, (page) => page.evaluate(call), options);
}

/**
 * One test for each pairing. Each pair of pictures that the program gave to `same` must agree, and to `unlike` not.
 * With a `tolerance`, which is a share of the drawn pixels, unlike pictures must differ by twice as much.
 */
export function drawn(name, program, verify, { on = [GL_172, GL, GPU], needs = [], tolerance, ...options } = {}) {
  for (const pairing of on) {
    const backend = pairing.renderer === 'WebGPURenderer' && !pairing.forceWebGL ? 'webgpu' : 'webgl2';
    const title = `${name} (r${pairing.revision} ${pairing.renderer}${pairing.forceWebGL ? ' on WebGL2' : ''}${pairing.entry ? ', webgpu entry' : ''})`;
    test(title, needing(backend, ...needs), async () => {
      const { result, comparisons } = await onPairing(pairing, program, options);
      if (!verify && comparisons.length === 0) throw new Error('The program compared nothing.');
      for (const { label, mustDiffer, ...comparison } of comparisons) {
        const least = Math.max(30, 2 * (tolerance ?? 0) * comparison.covered);
        if (mustDiffer) assert.ok(comparison.different > least, `${label}: only ${comparison.different} pixels differ`);
        else assertSamePicture(comparison, { label: `${label}:`, tolerance });
      }
      verify?.(result, pairing);
    });
  }
}
