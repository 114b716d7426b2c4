import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bundleOf, entrySize } from '../bench/entry-size.mjs';
import { ENTRIES } from '../bench/rows.mjs';

for (const entry of ENTRIES) {
  test(`${entry.names} from ${entry.from}, minified and gzipped, stays within its ${entry.ceiling ? 'ceiling' : 'budget'}`, async () => {
    const bytes = await entrySize(entry);
    assert.ok(bytes <= (entry.ceiling ?? entry.budget), `it takes ${bytes} bytes`);
  });
}

test('only the root entry brings the renderer, and each entry brings one engine', async () => {
  const contents = async (from) => {
    const text = await bundleOf({ names: '*', from });
    const has = (name) => text.includes(name);
    const renderer = ['_myr_renderer_render', 'createRenderPipeline', 'renderbufferStorageMultisample'].filter(has);
    return [renderer.length, text.match(/new WebAssembly\.Instance\(/g).length];
  };
  assert.deepEqual(await contents('myriad-mesh'), [3, 1]);
  assert.deepEqual(await contents('myriad-mesh/three'), [0, 1]);
});
