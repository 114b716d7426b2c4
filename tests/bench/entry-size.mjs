import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { repository } from '../../tools/serve.mjs';

/** The minified text of an import, with the wasm and without three.js. */
export async function bundleOf({ names, from }) {
  const { outputFiles } = await build({
    stdin: { contents: `export ${names} from '${from}';`, resolveDir: repository },
    external: ['three'],
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  });
  return outputFiles[0].text;
}

/** Its bytes, gzipped. */
export async function entrySize(entry) {
  return gzipSync(await bundleOf(entry), { level: 9 }).length;
}
