import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { repository } from '../../tools/serve.mjs';
import { stayingOnServer } from '../maplibre/requests.mjs';
import { run } from '../support/programs.mjs';
import { BACKENDS } from './applications.mjs';
import { whileServing, withPage } from './pages.mjs';
import { createProject, rootTool } from './project.mjs';

const [RED, GREEN, BLUE] = [0, 1, 2];
/** More than any one instance covers in the examples. */
const MANY_PIXELS = 1500;

/** Runs in the page. Counts the pixels of a PNG in which one channel far outweighs the others. */
async function countTinted([png, channel]) {
  const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
  const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, image.width, image.height);
  let count = 0;
  for (let i = 0; i < data.length; i += 4) {
    count += data[i + channel] > 40 + Math.max(data[i + ((channel + 1) % 3)], data[i + ((channel + 2) % 3)]);
  }
  return count;
}

const screenshot = async (page, clip) => (await page.screenshot({ clip })).toString('base64');

/** Watches the screen until it has shown two different pictures of many instances in the channel's colour. */
async function seeMoving(page, channel) {
  const seen = new Set();
  for (let look = 0; seen.size < 2; look++) {
    assert.ok(look < 200, 'the page shows no moving instances');
    const png = await screenshot(page, { x: 0, y: 0, width: 500, height: 500 });
    if ((await page.evaluate(countTinted, [png, channel])) > MANY_PIXELS) seen.add(png);
  }
}

function assertAnimates(root, channel, query = '', allow = undefined) {
  return whileServing({ root }, (url) =>
    withPage(async (page) => {
      await page.goto(`${url}/${query}`);
      await seeMoving(page, channel);
    }, allow),
  );
}

test('the script tag example draws a growing spiral of orange boxes', async () =>
  assertAnimates(await createProject({ files: 'examples/script-tag' }), RED));

for (const backend of BACKENDS) {
  test(`the worker example draws a wave of blue boxes (${backend})`, async () =>
    assertAnimates(await createProject({ files: 'examples/worker' }), BLUE, `?backend=${backend}`));

  test(`the three.js example draws a growing wood (${backend})`, async () =>
    assertAnimates(await createProject({ files: 'examples/three', withThree: true }), GREEN, `?backend=${backend}`));
}

test('the react-three-fiber example draws a growing spiral of blue boxes', async () => {
  const project = await createProject({ files: 'examples/react-three-fiber', withThree: true });
  for (const name of ['react', 'react-dom', '@react-three'])
    symlinkSync(join(repository, 'node_modules', name), join(project, 'node_modules', name));
  await run(rootTool('esbuild'), ['main.jsx', '--bundle', '--jsx=automatic', '--outfile=main.js'], project);
  // react-three-fiber still uses that class.
  await assertAnimates(project, BLUE, '', /THREE.Clock: This module has been deprecated/);
});

/** Runs in the page. Resolves once the canvas's context has been lost and restored. */
async function loseAndRestoreContext() {
  const canvas = document.querySelector('canvas');
  const extension = canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
  canvas.addEventListener('webglcontextlost', () => setTimeout(() => extension.restoreContext()));
  extension.loseContext();
  await new Promise((resolve) => canvas.addEventListener('webglcontextrestored', resolve));
}

/** Within the crown of the MapLibre example's nearest tree, in a window of 500 by 400. */
const TREE = { x: 175, y: 341, width: 6, height: 6 };

const isTreeRed = async (page) => (await page.evaluate(countTinted, [await screenshot(page, TREE), RED])) > 18;

async function seeRedTree(page) {
  for (let look = 0; !(await isTreeRed(page)); look++) assert.ok(look < 50, 'the tree is not red');
}

test('the MapLibre example draws green trees, paints a clicked one red, and survives a lost context', async () => {
  const root = await createProject({ files: 'examples/maplibre' });
  symlinkSync(join(repository, 'tests/maplibre/node_modules/maplibre-gl'), join(root, 'node_modules/maplibre-gl'));
  const visit = async (page, url) => {
    await page.setViewportSize({ width: 500, height: 400 });
    await page.goto(url);
    await seeMoving(page, GREEN);
    assert.equal(await isTreeRed(page), false);
    await page.mouse.click(TREE.x + 3, TREE.y + 3);
    await seeRedTree(page);
    await page.evaluate(loseAndRestoreContext);
    await seeMoving(page, GREEN);
    await seeRedTree(page);
  };
  await whileServing({ root }, (url) =>
    withPage(
      (page) => stayingOnServer(page, url, () => visit(page, url)),
      /Custom layer with id 'instances' cannot be restored|CONTEXT_LOST_WEBGL/,
    ),
  );
});

test('the C example draws a growing spiral of green pyramids', () =>
  assertAnimates(join(repository, 'build/examples/c'), GREEN));
