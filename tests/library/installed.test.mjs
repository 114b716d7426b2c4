// The installed library, moved to another folder and used by a program outside the tree.
import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { repository } from '../../tools/serve.mjs';
import { CC, withEmscripten } from '../support/c-build.mjs';
import { emptyFolder, run } from '../support/programs.mjs';

const { version } = JSON.parse(readFileSync(join(repository, 'package.json')));
const EXPECTED = `version ${version}\nsees z = -50\nsees z = -5\nallocator used\n0 bytes left\n`;

function copyOf(path) {
  const folder = emptyFolder();
  cpSync(join(repository, path), folder, { recursive: true, verbatimSymlinks: true });
  return folder;
}

async function pkgConfig(prefix, ...options) {
  const env = { ...process.env, PKG_CONFIG_LIBDIR: join(prefix, 'lib/pkgconfig'), PKG_CONFIG_PATH: '' };
  return (await run('pkg-config', [...options, 'myriad'], prefix, env)).trim().split(/\s+/);
}

for (const kind of ['static', 'shared']) {
  test(`a program builds against the ${kind} library with CMake`, async () => {
    const [prefix, project] = [copyOf(`build/library/${kind}`), copyOf('tests/library/consumer')];
    await run('cmake', ['-B', 'build', `-DCMAKE_PREFIX_PATH=${prefix}`], project);
    await run('cmake', ['--build', 'build'], project);
    assert.equal(await run('build/consumer', [], project), EXPECTED);
  });

  test(`a program builds against the ${kind} library with pkg-config`, async () => {
    const [prefix, project] = [copyOf(`build/library/${kind}`), copyOf('tests/library/consumer')];
    await run(CC, ['main.c', ...(await pkgConfig(prefix, '--cflags', '--libs')), `-Wl,-rpath,${prefix}/lib`], project);
    assert.equal(await run('./a.out', [], project), EXPECTED);
    assert.deepEqual(await pkgConfig(prefix, '--modversion'), [version]);
  });
}

test('a program builds against the Emscripten library with CMake', async () => {
  const [prefix, project] = [copyOf('build/library/web'), copyOf('tests/library/consumer')];
  await run(withEmscripten, ['emcmake', 'cmake', '-B', 'build', `-Dmyriad_DIR=${prefix}/lib/cmake/myriad`], project);
  await run(withEmscripten, ['cmake', '--build', 'build'], project);
  assert.equal(await run(process.execPath, ['build/consumer.js'], project), EXPECTED);
});

test('a program builds against the Emscripten library with pkg-config', async () => {
  const [prefix, project] = [copyOf('build/library/web'), copyOf('tests/library/consumer')];
  await run(withEmscripten, ['emcc', 'main.c', ...(await pkgConfig(prefix, '--cflags', '--libs'))], project);
  assert.equal(await run(process.execPath, ['a.out.js'], project), EXPECTED);
});

test('a program builds with the sources as a subdirectory of its own project', async () => {
  const project = copyOf('tests/library/consumer');
  await run('cmake', ['-B', 'build', `-DMYRIAD_SOURCE=${repository}`], project);
  await run('cmake', ['--build', 'build', '--parallel', '2'], project);
  assert.equal(await run('build/consumer', [], project), EXPECTED);
});
