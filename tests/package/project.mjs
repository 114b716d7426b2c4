// Makes projects as a user would: an empty folder outside the repository, into which npm installs the package.
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { repository } from '../../tools/serve.mjs';
import { emptyFolder, run } from '../support/programs.mjs';
import { APPLICATIONS } from './applications.mjs';

const { name, version } = JSON.parse(readFileSync(join(repository, 'package.json')));
/** `make test-package` packs it. */
export const TARBALL = join(repository, `build/package/${name}-${version}.tgz`);

export const tool = (program) => join(repository, 'tests/package/node_modules/.bin', program);
export const rootTool = (program) => join(repository, 'node_modules/.bin', program);

function onPath(program) {
  return process.env.PATH.split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);
}

/** No compiler and no make. Git needs the small tools for its own scripts. */
function pathWithoutToolchain() {
  const folder = emptyFolder();
  for (const program of ['node', 'npm', 'git', 'sh', 'basename', 'sed', 'uname']) {
    symlinkSync(onPath(program), join(folder, program));
  }
  return folder;
}

/** Installs `source`, and copies in the files of `files`, a folder of the repository. Returns the project's folder. */
export async function createProject({ source = TARBALL, files = 'tests/package/app', withThree = false } = {}) {
  const project = emptyFolder();
  writeFileSync(join(project, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  const env = { ...process.env, PATH: pathWithoutToolchain() };
  await run('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', source], project, env);
  // An example's folder may hold what its reader installed there.
  const isInstalled = (name) => /^(node_modules|package(-lock)?\.json)$/.test(name);
  // Vite scans every page of a project, and warns of one whose imports are missing.
  const needsThree = (name) => APPLICATIONS.some((app) => app.withThree && app.folder === `/${name}`);
  const filter = (path) => !isInstalled(basename(path)) && (withThree || !needsThree(basename(path)));
  cpSync(join(repository, files), project, { recursive: true, filter });
  if (withThree) {
    mkdirSync(join(project, 'node_modules/@types'));
    for (const path of ['node_modules/three', 'node_modules/@types/three']) {
      symlinkSync(join(repository, path), join(project, path));
    }
  }
  return project;
}

/** Bundles a folder's main.js with esbuild into a new folder, beside its page, and returns that folder. */
export async function bundleWithEsbuild(app) {
  const site = emptyFolder();
  await run(rootTool('esbuild'), ['main.js', '--bundle', '--minify', '--format=esm', `--outdir=${site}`], app);
  cpSync(join(app, 'index.html'), join(site, 'index.html'));
  return site;
}
