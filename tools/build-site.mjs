// Builds web/ into static files in build/site. Each folder with an index.html and a main.ts is a page.
import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

const site = 'build/site';
const pages = readdirSync('web').filter((name) => existsSync(`web/${name}/index.html`));
const bundling = { bundle: true, splitting: true, format: 'esm', target: 'es2022', minify: true };

rmSync(site, { recursive: true, force: true });
cpSync('web', site, { recursive: true, filter: (path) => !/(\.ts|\.wgsl|tsconfig\.json|\/shell)$/.test(path) });
// web/shell/gltf.ts fetches these for a file that is compressed with Draco.
for (const file of ['draco_decoder.wasm', 'draco_wasm_wrapper.js'])
  cpSync(`node_modules/three/examples/jsm/libs/draco/gltf/${file}`, `${site}/draco/${file}`);
await build({
  ...bundling,
  entryPoints: pages.map((name) => `web/${name}/main.ts`),
  outbase: 'web',
  outdir: site,
  chunkNames: 'chunks/[name]-[hash]',
  loader: { '.wgsl': 'text' },
  sourcemap: true,
});
await build({ ...bundling, entryPoints: ['tests/bench/page/cell.mjs'], outdir: `${site}/benchmark/cell` });
