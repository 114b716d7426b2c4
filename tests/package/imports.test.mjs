// The installed package works, with no configuration, wherever it is imported.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { promisify } from 'node:util';
import * as vite from 'vite';
import webpack from 'webpack';
import { emptyFolder, run } from '../support/programs.mjs';
import { APPLICATIONS } from './applications.mjs';
import { assertDraws, assertDrawsAt, outcomeAt, whileServing } from './pages.mjs';
import { bundleWithEsbuild, createProject, rootTool } from './project.mjs';

const [plainProject, threeProject] = await Promise.all([createProject(), createProject({ withThree: true })]);
const IMPORT_MAP = {
  imports: {
    'myriad-mesh': '/node_modules/myriad-mesh/dist/index.js',
    'myriad-mesh/three': '/node_modules/myriad-mesh/dist/three/index.js',
    'myriad-mesh/three/webgpu': '/node_modules/myriad-mesh/dist/three/webgpu.js',
    three: '/node_modules/three/build/three.module.js',
    'three/tsl': '/node_modules/three/build/three.tsl.js',
    'three/webgpu': '/node_modules/three/build/three.webgpu.js',
  },
};

/** Bundlers advise on size by the bytes before compression, three's included. */
const isFault = (message) => !/size limit|performance recommendations|chunks are larger than/.test(message);

/** Vite's options, with a logger that fails the test on a warning. */
function viteOptions(context, root) {
  const warnings = [];
  const warn = (message) => warnings.push(message);
  context.after(() => assert.deepEqual(warnings.filter(isFault), []));
  return {
    root,
    logLevel: 'warn',
    customLogger: { ...vite.createLogger('silent'), warn, warnOnce: warn, error: warn },
  };
}

async function bundleWithWebpack(app) {
  const path = emptyFolder();
  // Minifying three takes webpack as long as all the other bundles together.
  const optimization = { minimize: app === plainProject };
  const stats = await promisify(webpack)({
    mode: 'production',
    context: app,
    entry: './main.js',
    output: { path },
    optimization,
  });
  const { errors, warnings } = stats.toJson({ all: false, errors: true, warnings: true });
  assert.deepEqual([...errors, ...warnings].map(({ message }) => message).filter(isFault), []);
  cpSync(join(app, 'index.html'), join(path, 'index.html'));
  return path;
}

async function siteUnderPolicy(app, policy) {
  return { root: await bundleWithEsbuild(app), headers: { 'content-security-policy': policy } };
}

for (const { entry, folder, withThree, backends } of APPLICATIONS) {
  const app = join(withThree ? threeProject : plainProject, folder);

  describe(entry, () => {
    test("draws under Vite's development server", async (context) => {
      const server = await vite.createServer({ ...viteOptions(context, app), server: { host: '127.0.0.1', port: 0 } });
      try {
        await server.listen();
        await assertDrawsAt(`http://127.0.0.1:${server.httpServer.address().port}`, backends);
      } finally {
        await server.close();
      }
    });

    test('draws when built by Vite', async (context) => {
      const outDir = emptyFolder();
      await vite.build({ ...viteOptions(context, app), build: { outDir, emptyOutDir: false } });
      await assertDraws({ root: outDir }, backends);
    });

    test('draws when built by webpack', async () => assertDraws({ root: await bundleWithWebpack(app) }, backends));

    test("draws when built by esbuild, under the policy script-src 'self' 'wasm-unsafe-eval'", async () => {
      const policy = "default-src 'none'; img-src data:; script-src 'self' 'wasm-unsafe-eval'";
      await assertDraws(await siteUnderPolicy(app, policy), backends);
    });

    test("names 'wasm-unsafe-eval' in its error when the policy lacks it", async () => {
      const site = await siteUnderPolicy(app, "script-src 'self'");
      const { error } = await whileServing(site, (url) => outcomeAt(`${url}/?backend=webgl2`));
      assert.match(error, /^myriad-mesh .*add 'wasm-unsafe-eval' to script-src/);
    });

    test('draws from a plain script tag with an import map', async () => {
      const root = await createProject({ withThree });
      const page = join(root, folder, 'index.html');
      const map = `<script type="importmap">${JSON.stringify(IMPORT_MAP)}</script>`;
      writeFileSync(page, readFileSync(page, 'utf8').replace('<script', `${map}$&`));
      await whileServing({ root }, (url) => assertDrawsAt(url + folder, backends));
    });

    test('is imported by Node without starting the engine, and its meshes work there', async () => {
      const printed = await run(process.execPath, ['server.js'], app);
      assert.deepEqual(JSON.parse(printed), { heapAfterImport: 0, left: -2.5, right: 2.5, meshes: 1 });
    });
  });
}

// The webgpu entry is not among them, since importing it registers its nodes.
for (const entry of ['myriad-mesh', 'myriad-mesh/three']) {
  test(`${entry} adds nothing to a bundle that does not use it`, async () => {
    writeFileSync(join(threeProject, 'unused.js'), `import { DynamicInstancedMesh } from '${entry}'; console.log(1);`);
    const bundle = await run(rootTool('esbuild'), ['unused.js', '--bundle', '--minify', '--format=esm'], threeProject);
    assert.equal(bundle.trim(), 'console.log(1);');
  });
}

test('the root entry pulls in no other package, even where three is installed', async () => {
  await run(
    rootTool('esbuild'),
    ['main.js', '--bundle', '--outfile=bundle.js', '--metafile=inputs.json'],
    threeProject,
  );
  const inputs = Object.keys(JSON.parse(readFileSync(join(threeProject, 'inputs.json'))).inputs);
  const others = inputs.filter((path) => !/^node_modules\/myriad-mesh\/dist\/(?!three\/)/.test(path));
  assert.deepEqual(others.sort(), ['main.js', 'report.js']);
});

test('a bundler keeps the nodes of the webgpu entry, which shares an engine with the entry that has none', async () => {
  const bundleOf = async (...entries) => {
    const lines = entries.map((entry, i) => `export { DynamicInstancedMesh as Mesh${i} } from '${entry}';`);
    writeFileSync(join(threeProject, 'entries.js'), lines.join('\n'));
    const options = ['--bundle', '--format=esm', '--external:three', '--outfile=entries-bundle.js'];
    await run(rootTool('esbuild'), ['entries.js', ...options], threeProject);
    const text = readFileSync(join(threeProject, 'entries-bundle.js'), 'utf8');
    return { nodes: /"three\/(tsl|webgpu)"/.test(text), engines: text.match(/new WebAssembly\.Instance\(/g).length };
  };
  assert.deepEqual(await bundleOf('myriad-mesh/three'), { nodes: false, engines: 1 });
  assert.deepEqual(await bundleOf('myriad-mesh/three', 'myriad-mesh/three/webgpu'), { nodes: true, engines: 1 });
});

test('no file of the package but its entries can be imported', async () => {
  const importing = ['--input-type=module', '--eval', "import 'myriad-mesh/dist/engine/root.js'"];
  await assert.rejects(run(process.execPath, importing, plainProject), /ERR_PACKAGE_PATH_NOT_EXPORTED/);
});
