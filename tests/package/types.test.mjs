import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { run } from '../support/programs.mjs';
import { createProject, rootTool, TARBALL, tool } from './project.mjs';

const STRICT = {
  strict: true,
  exactOptionalPropertyTypes: true,
  noUncheckedIndexedAccess: true,
  skipLibCheck: false,
  skipDefaultLibCheck: true,
  noEmit: true,
  target: 'es2022',
  lib: ['es2022', 'dom'],
  types: [],
};
const BUNDLER = { module: 'preserve', moduleResolution: 'bundler' };
const COMPILERS = [
  { tsc: rootTool('tsc'), resolution: { module: 'nodenext' } },
  { tsc: rootTool('tsc'), resolution: BUNDLER },
  // TypeScript 5, whose DOM types have no WebGPU.
  { tsc: tool('tsc'), resolution: BUNDLER },
];

async function compile(files, { withThree = false } = {}) {
  const project = await createProject({ files: 'tests/package/consumers', withThree });
  for (const { tsc, resolution } of COMPILERS) {
    const compilerOptions = { ...STRICT, ...resolution };
    writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files }));
    await run(tsc, [], project);
  }
}

test('the types compile in a strict project that has no three', () => compile(['root.ts']));

test("the types of both entries compile in a strict project, and fit three's", () =>
  compile(['root.ts', 'three.ts'], { withThree: true }));

test('arethetypeswrong finds no fault with the tarball', () =>
  run(tool('attw'), [TARBALL, '--profile', 'esm-only', '--no-definitely-typed']));
