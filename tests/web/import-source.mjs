import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { repository } from '../../tools/serve.mjs';

/** Imports a TypeScript file under web/ that needs no browser. */
export function importSource(path) {
  const outfile = `${repository}build/web-sources/${path.replace(/\.ts$/, '.mjs')}`;
  buildSync({ entryPoints: [`${repository}web/${path}`], outfile, bundle: true, format: 'esm' });
  return import(pathToFileURL(outfile));
}
