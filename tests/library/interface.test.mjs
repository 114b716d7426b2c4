// What the installed library shows to a program: its symbols, and its header.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { repository } from '../../tools/serve.mjs';
import { withEmscripten } from '../support/c-build.mjs';
import { emptyFolder, run } from '../support/programs.mjs';

const installed = (path) => join(repository, 'build/library', path);
const STRICT = ['-Wall', '-Wextra', '-Wpedantic', '-Werror', `-I${installed('static/include')}`];

const matches = (text, pattern) => [...new Set([...text.matchAll(pattern)].map(([, name]) => name))].sort();

async function declaredFunctions(compiler, ...options) {
  const header = await run(compiler, [...options, '-E', '-P', installed('static/include/myriad.h')]);
  const names = matches(header, /\b(myr_\w+)\(/g);
  assert.ok(names.includes('myr_pool_create'));
  return names;
}

/** Builds `source`, as a file with that name, against the static library, and gives what it prints. */
async function outputOf(name, source, ...options) {
  const folder = emptyFolder();
  writeFileSync(join(folder, name), source);
  await run('clang', [...STRICT, ...options, name, installed('static/lib/libmyriad.a'), '-lm'], folder);
  return run('./a.out', [], folder);
}

const elfOnly = { skip: process.platform !== 'linux' && 'reads ELF files' };

for (const [file, option] of [
  ['static/lib/libmyriad.a', '--extern-only'],
  ['shared/lib/libmyriad.so', '--dynamic'],
]) {
  test(`${file} exports the functions of myriad.h, and nothing else`, elfOnly, async () => {
    const symbols = await run('nm', ['--defined-only', option, installed(file)]);
    assert.deepEqual(matches(symbols, /^\w+ \w (\S+)$/gm), await declaredFunctions('clang'));
  });
}

test('the Emscripten library has the functions of myriad.h visible, and all else hidden', async () => {
  const symbols = await run('llvm-readobj', ['--symbols', installed('web/lib/libmyriad.a')]);
  const visible = symbols.split('Symbol {').filter((symbol) => !/BINDING_LOCAL|HIDDEN|UNDEFINED/.test(symbol));
  assert.deepEqual(matches(visible.join(''), /^ +Name: (\S+)$/gm), await declaredFunctions(withEmscripten, 'emcc'));
});

const RAY = `
  #include <myriad.h>
  #include <stdio.h>
  int main(void) {
    myr_camera camera = {{0}, {0}, MYR_DEPTH_MINUS_ONE_TO_ONE, 0};
    myr_ray ray;
    const double eye[] = {0, 0, 0}, target[] = {0, 0, -1}, up[] = {0, 1, 0};
    if (myr_camera_perspective(&camera, 60, 1, 1, 100) || myr_camera_look_at(&camera, eye, target, up)) return 1;
    if (myr_camera_ray(&camera, 0, 0, &ray)) return 1;
    printf("%g %d", ray.direction[2], ray.near_distance < ray.far_distance);
  }
`;

test('myriad.h compiles where `near` and `far` are macros, as in <windows.h>', async () => {
  assert.equal(await outputOf('main.c', RAY, '-Dnear=', '-Dfar='), '-1 1');
});

test('with MYR_NO_NEAR_FAR, myriad.h has neither identifier', async () => {
  const header = await run('clang', ['-DMYR_NO_NEAR_FAR', '-E', '-P', installed('static/include/myriad.h')]);
  assert.match(header, /near_distance/);
  assert.doesNotMatch(header, /\b(near|far)\b/);
});

test('a C++ program includes myriad.h and links', async () => {
  assert.equal(await outputOf('main.cpp', RAY, '-DMYR_NO_NEAR_FAR', '-std=c++11'), '-1 1');
});

test("no text in the library has a name in JavaScript's style", elfOnly, async () => {
  const data = await run('llvm-readobj', ['--string-dump=.rodata', installed('shared/lib/libmyriad.so')]);
  const sentences = data.split('\n').filter((line) => /\] +[ -~]{5,}$/.test(line));
  assert.ok(sentences.some((line) => line.includes('exceeds max_capacity')));
  assert.deepEqual(
    sentences.filter((line) => /\b[a-z]{3,}[A-Z][a-z]|InstancedMesh|JavaScript|\bdispose/.test(line)),
    [],
  );
});
