import { test } from 'node:test';
import { run } from '../support/programs.mjs';
import { createProject, rootTool, TARBALL, tool } from './project.mjs';
import { typecheck } from './typecheck.mjs';

const COMPILERS = [
  { name: 'TypeScript 7', tsc: rootTool('tsc'), files: ['root.ts', 'three.ts', 'webgpu.ts'] },
  // Its DOM types have no WebGPU. Our entries do without, but the types of three/webgpu, which webgpu.ts uses, do not.
  { name: 'TypeScript 5', tsc: tool('tsc'), files: ['root.ts', 'three.ts'] },
];
const [withoutThree, withThree] = await Promise.all([createProject(), createProject({ withThree: true })]);

for (const { name, tsc, files } of COMPILERS) {
  test(`the root entry's types compile in a strict project that has no three (${name})`, () =>
    typecheck(withoutThree, ['root.ts'], tsc));

  test(`the types of all entries compile in a strict project, and fit three's (${name})`, () =>
    typecheck(withThree, files, tsc));
}

test('arethetypeswrong finds no fault with the tarball', () =>
  run(tool('attw'), [TARBALL, '--profile', 'esm-only', '--no-definitely-typed']));
