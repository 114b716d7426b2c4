import assert from 'node:assert/strict';
import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { repository } from '../../tools/serve.mjs';
import { emptyFolder, run } from '../support/programs.mjs';
import { assertDraws } from './pages.mjs';
import { bundleWithEsbuild, createProject, TARBALL, tool } from './project.mjs';

/** A repository whose one commit holds the working tree, so that changes are tested before they are committed. */
async function commitWorkingTree() {
  const folder = emptyFolder();
  const listed = await run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], repository);
  for (const path of listed.split('\0').filter((path) => path && existsSync(join(repository, path)))) {
    cpSync(join(repository, path), join(folder, path));
  }
  const settings = ['user.name=Test', 'user.email=test@example.invalid', 'commit.gpgsign=false'];
  const git = (...parameters) => run('git', [...settings.flatMap((setting) => ['-c', setting]), ...parameters], folder);
  await git('init', '--quiet');
  await git('add', '--all');
  await git('commit', '--quiet', '--message', 'The working tree');
  return folder;
}

async function assertInstallsAloneAndDraws(source) {
  const project = await createProject({ source });
  const installed = readdirSync(join(project, 'node_modules')).filter((name) => !name.startsWith('.'));
  assert.deepEqual(installed, ['myriad-mesh']);
  await assertDraws({ root: await bundleWithEsbuild(project) });
}

test('installed from the tarball with no C toolchain, the package brings nothing else, and draws', () =>
  assertInstallsAloneAndDraws(TARBALL));

test('installed from a git URL with no C toolchain, the package brings nothing else, and draws', async () =>
  assertInstallsAloneAndDraws(`git+${pathToFileURL(await commitWorkingTree())}`));

test('the tarball holds the built library, its licences and its readme, and nothing else', async () => {
  const paths = (await run('tar', ['-tzf', TARBALL])).trim().replaceAll('package/', '').split('\n');
  const others = paths.filter((path) => !/^dist\/.*\.(js|d\.ts)$/.test(path));
  assert.deepEqual(others.sort(), ['LICENSE', 'NOTICES.md', 'README.md', 'package.json']);
});

test('publint finds no fault with the tarball', () => run(tool('publint'), ['run', TARBALL, '--strict']));
