// Programs written against each release. The C is built in the way that docs/c-api.md gave then.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { repository } from '../../tools/serve.mjs';
import { CC, compileFlags, sourcesIn } from '../support/c-build.mjs';
import { emptyFolder, run } from '../support/programs.mjs';
import { RELEASES } from './releases.mjs';

/** Users' own builds name these, so the core may not come to need another. */
const RELEASED_FOLDERS = ['base', 'kernels', 'pool', 'spatial'];

for (const release of RELEASES) {
  test(`a C program of ${release.name} builds from the sources without a warning, and runs`, async () => {
    const folder = emptyFolder();
    await run(CC, [...compileFlags(), '-Wall', '-Wextra', '-Werror', '-c', release.path('program.c')], folder);
    await run(CC, [...compileFlags(), ...sourcesIn(RELEASED_FOLDERS), 'program.o', '-lm'], folder);
    assert.equal(await run('./a.out', [], folder), '2 instances, hit at 10, none within 5, heat 7\n');
  });

  test(`a TypeScript program of ${release.name} type-checks`, async () => {
    const flags = ['--ignoreConfig', '--noEmit', '--strict', '--target', 'es2022', '--module', 'nodenext'];
    assert.equal(await run('node_modules/.bin/tsc', [...flags, release.path('program.ts')], repository), '');
  });
}
