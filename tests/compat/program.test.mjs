import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { repository } from '../../tools/serve.mjs';
import { RELEASES } from './releases.mjs';

const run = (program, args) => execFileSync(program, args, { cwd: repository, encoding: 'utf8' });

for (const release of RELEASES) {
  test(`a C program of ${release.name} builds from the sources without a warning, and runs`, () => {
    const sources = ['src/base', 'src/kernels', 'src/pool', 'src/spatial'].flatMap((folder) =>
      readdirSync(join(repository, folder))
        .filter((name) => name.endsWith('.c'))
        .map((name) => `${folder}/${name}`),
    );
    const flags = ['-std=c11', '-Isrc', '-Isrc/include', '-isystem', 'build/toolchain/include'];
    const program = `build/compat/${release.name}`;
    const cc = process.env.CC ?? 'cc';
    mkdirSync(join(repository, 'build/compat'), { recursive: true });
    run(cc, [...flags, '-Wall', '-Wextra', '-Werror', '-c', release.path('program.c'), '-o', `${program}.o`]);
    run(cc, [...flags, ...sources, `${program}.o`, '-lm', '-o', program]);
    assert.equal(run(program, []), '2 instances, hit at 10, none within 5, heat 7\n');
  });
}

for (const release of RELEASES) {
  test(`a TypeScript program of ${release.name} type-checks`, () => {
    const flags = ['--ignoreConfig', '--noEmit', '--strict', '--target', 'es2022', '--module', 'nodenext'];
    const { status, stdout } = spawnSync('node_modules/.bin/tsc', [...flags, release.path('program.ts')], {
      cwd: repository,
      encoding: 'utf8',
    });
    assert.deepEqual([stdout, status], ['', 0]);
  });
}
