// Compiles the files of consumers/ as strictly as a user's project may.
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../support/programs.mjs';
import { rootTool } from './project.mjs';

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
const RESOLUTIONS = [{ module: 'nodenext' }, { module: 'preserve', moduleResolution: 'bundler' }];

/** Rejects unless the `files` compile in the project with each resolution of modules. */
export async function typecheck(project, files, tsc = rootTool('tsc')) {
  for (const file of files) cpSync(new URL(`consumers/${file}`, import.meta.url), join(project, file));
  for (const resolution of RESOLUTIONS) {
    const compilerOptions = { ...STRICT, ...resolution };
    writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files }));
    await run(tsc, [], project);
  }
}
