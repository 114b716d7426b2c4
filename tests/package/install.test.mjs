import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { repository } from '../../tools/serve.mjs';
import { emptyFolder, run } from '../support/programs.mjs';
import { APPLICATIONS } from './applications.mjs';
import { assertDraws } from './pages.mjs';
import { bundleWithEsbuild, createProject, TARBALL, tool } from './project.mjs';
import { typecheck } from './typecheck.mjs';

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

function assertInstalledAlone(project) {
  const { packages } = JSON.parse(readFileSync(join(project, 'package-lock.json')));
  assert.deepEqual(Object.keys(packages), ['', 'node_modules/myriad-mesh']);
}

test('installed from the tarball with no C toolchain, the package brings nothing else', async () =>
  assertInstalledAlone(await createProject()));

describe('installed from a git URL with no C toolchain', () => {
  let project;
  before(async () => {
    project = await createProject({ source: `git+${pathToFileURL(await commitWorkingTree())}`, withThree: true });
  });

  test('the package brings nothing else', () => assertInstalledAlone(project));

  // So all that the other files find true of the tarball, under each bundler and compiler, is true of this too.
  test("the files equal the tarball's, byte for byte", async () => {
    const folders = [project, await createProject()].map((each) => join(each, 'node_modules/myriad-mesh'));
    await run('diff', ['--recursive', '--brief', ...folders]);
  });

  for (const { entry, folder, backends } of APPLICATIONS) {
    test(`${entry} draws`, async () => assertDraws({ root: await bundleWithEsbuild(join(project, folder)) }, backends));
  }

  test('the types of all entries compile', () => typecheck(project, ['root.ts', 'three.ts', 'webgpu.ts']));
});

test('the tarball holds the built library, its licences and its readme, and nothing else', async () => {
  const paths = (await run('tar', ['-tzf', TARBALL])).trim().replaceAll('package/', '').split('\n');
  const others = paths.filter((path) => !/^dist\/.*\.(js|d\.ts)$/.test(path));
  assert.deepEqual(others.sort(), ['LICENSE', 'NOTICES.md', 'README.md', 'package.json']);
});

test('publint finds no fault with the tarball', () => run(tool('publint'), ['run', TARBALL, '--strict']));
