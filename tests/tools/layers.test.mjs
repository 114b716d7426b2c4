import assert from 'node:assert/strict';
import { appendFileSync, cpSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { repository } from '../../tools/serve.mjs';
import { emptyFolder, run } from '../support/programs.mjs';

/** Checks a copy of the sources in which `path` ends with `line`. */
function checkWith(path, line) {
  const folder = emptyFolder();
  cpSync(join(repository, 'src'), folder, { recursive: true });
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  appendFileSync(join(folder, path), `${line}\n`);
  return run(process.execPath, ['tools/check-layers.mjs', folder], repository);
}

const FAULTS = [
  ['an include of a later folder', 'pool/block.c', '#include "spatial/mesh.h"', /pool may not use spatial/],
  ['an include in angle brackets', 'pool/block.c', '#  include <spatial/mesh.h>', /pool may not use spatial/],
  ["a later folder's data", 'base/text.c', 'static const void *p = MYR_ZERO_SCALE;', /base may not use pool/],
  ['an include of the bridge', 'render/frame.c', '#include "bridge/host.h"', /render may not use bridge/],
  ['a backend that knows of pools', 'gpu/resources.c', '#include "pool/columns.h"', /gpu may not use pool/],
  [
    'a call to a later folder through the public header',
    'pool/create.c',
    'static void f(void) {\n    myr_mesh_destroy(0);\n}',
    /pool\/create.c uses myr_mesh_destroy, but pool may not use spatial/,
  ],
  [
    'two files that need each other',
    'pool/block.c',
    '#include "pool/pool.h"',
    /circle: .*block.c includes pool\/pool.h/,
  ],
  [
    'a circle that a call closes',
    'pool/block.c',
    'static void f(void) {\n    myr_pool_destroy(0);\n}',
    /circle: .*block.c uses myr_pool_destroy/,
  ],
  ['a folder that has no place in the order', 'extra/thing.c', '', /extra\/thing is in no known folder/],
];

for (const [fault, path, line, message] of FAULTS) {
  test(`the check of layers refuses ${fault}`, () => assert.rejects(checkWith(path, line), message));
}

test('the check of layers passes over a name in a comment or a string', async () => {
  assert.equal(await checkWith('pool/block.c', '/* myr_mesh_destroy() */ char text[] = "myr_mesh_destroy";'), '');
});
