// With the real react-three-fiber, and React's development build, in which strict mode runs effects twice.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { build } from 'esbuild';
import { repository } from '../../tools/serve.mjs';
import { assertSamePicture, withPage } from '../browser/harness.mjs';
import { needing } from '../support/browsers.mjs';

const ELEMENTS = ['dynamicInstancedMesh', 'chunkedInstancedMesh', 'batchedInstancedMesh'];
/** react-three-fiber causes these by itself. */
const OWN_WARNINGS = /THREE.Clock: This module has been deprecated|PCFSoftShadowMap has been removed/;

before(() =>
  build({
    entryPoints: [join(repository, 'tests/three/page/fiber.jsx')],
    bundle: true,
    format: 'esm',
    jsx: 'automatic',
    external: ['three', 'myriad-mesh'],
    outdir: join(repository, 'build/three'),
  }),
);

function inFiber(name, use) {
  for (const renderer of ['WebGLRenderer', 'WebGPURenderer']) {
    test(`${name} (${renderer})`, needing(renderer === 'WebGPURenderer' ? 'webgpu' : 'webgl2'), () =>
      withPage(
        `/tests/three/page/r188.html?${renderer}`,
        async (page) => {
          await page.evaluate(() => import('/build/three/fiber.js').then(() => {}));
          await use(page);
        },
        { allow: OWN_WARNINGS },
      ),
    );
  }
}

inFiber('a scene written for <instancedMesh> draws the same, as its props change', async (page) => {
  const { comparisons, hooks } = await page.evaluate(async () => {
    const { Stock, compare, show } = fiber;
    const colors = Float32Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 0);
    const pictures = [[], []];
    const hooks = [0, 0];
    for (const [i, Element] of ['dynamicInstancedMesh', 'instancedMesh'].entries()) {
      for (const props of [{}, { count: 2 }, { count: 3, 'position-y': 2, onBeforeRender: () => hooks[i]++ }])
        pictures[i].push(await show(Stock, { Element, colors, ...props }));
    }
    return { comparisons: pictures[0].map((picture, i) => compare(picture, pictures[1][i])), hooks };
  });
  for (const comparison of comparisons) assertSamePicture(comparison);
  assert.deepEqual(hooks, [1, 1]);
});

inFiber('instances outlast strict mode, growth and dispose, and unmounting disposes the mesh', async (page) => {
  for (const Element of ELEMENTS) {
    const result = await page.evaluate(async (Element) => {
      const { Row, created, log, show } = fiber;
      const lit = async (xs, props) => {
        const picture = await show(Row, { Element, xs, ...props });
        return [-3, -1, 1, 3].filter((x) => picture.at(x)[0] === 255);
      };
      await show();
      log.length = 0;
      const first = await lit([-3, 1]);
      const effects = log.length;
      const mesh = (await created).scene.getObjectByName('row');
      const many = [-1, 3, ...Array(200).fill(50)];
      const grown = await lit(many, { perObjectFrustumCulled: true });
      mesh.dispose();
      const disposed = await lit(many);
      const count = mesh.instanceCount;
      await Promise.all([new Promise((resolve) => mesh.addEventListener('dispose', resolve)), show()]);
      return { first, effects, grown, disposed, count };
    }, Element);
    assert.deepEqual(result, { first: [-3, 1], effects: 2, grown: [-1, 3], disposed: [-1, 3], count: 202 }, Element);
  }
});

inFiber('pointer events name each instance by its handle', async (page) => {
  for (const Element of ELEMENTS) {
    await page.evaluate(async (Element) => {
      await fiber.show(fiber.Row, { Element, xs: [-3, -2, 3] });
      fiber.log.length = 0;
    }, Element);
    for (const x of [-3, -2, 0, 3]) await page.mouse.click((x + 4) * 12 + 1, 46);
    const expected = [-3, -2, 3].flatMap((x) => [`over ${x}`, `click ${x}`]);
    assert.deepEqual(await page.evaluate(() => fiber.log), expected, Element);
  }
});

test('the elements are typed in strict JSX', () => {
  execFileSync(join(repository, 'node_modules/.bin/tsc'), ['-p', 'tests/three'], { cwd: repository, encoding: 'utf8' });
});
