// Compiling the C without make or CMake, as docs/c-api.md describes.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from '../../tools/serve.mjs';

const SOURCE = join(repository, 'src');

export const CC = process.env.CC ?? 'cc';
/** Runs the command that follows it with Emscripten's tools on PATH. */
export const withEmscripten = join(repository, 'build/toolchain/with-emscripten');
/** All but materials and renderers. */
export const CORE_FOLDERS = ['base', 'kernels', 'pool', 'spatial'];

/** The .c files directly in each of the folders of `root`. */
export function sourcesIn(folders, root = SOURCE) {
  return folders.flatMap((folder) =>
    readdirSync(join(root, folder))
      .filter((name) => name.endsWith('.c'))
      .map((name) => join(root, folder, name)),
  );
}

export function compileFlags(root = SOURCE) {
  return ['-std=c11', `-I${root}`, `-I${root}/include`, '-isystem', join(repository, 'build/toolchain/include')];
}
