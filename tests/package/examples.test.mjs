import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { repository } from '../../tools/serve.mjs';
import { run } from '../support/programs.mjs';
import { BACKENDS, whileServing, withPage } from './pages.mjs';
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

/** Watches the screen until it has shown two different pictures of many instances in the channel's colour. */
function assertAnimates(root, channel, query = '', allow = undefined) {
  return whileServing({ root }, (url) =>
    withPage(async (page) => {
      await page.goto(`${url}/${query}`);
      const seen = new Set();
      for (let look = 0; seen.size < 2; look++) {
        assert.ok(look < 200, 'the page shows no moving instances');
        const png = (await page.screenshot({ clip: { x: 0, y: 0, width: 500, height: 500 } })).toString('base64');
        if ((await page.evaluate(countTinted, [png, channel])) > MANY_PIXELS) seen.add(png);
      }
    }, allow),
  );
}

test('the script tag example draws a growing spiral of orange boxes', async () =>
  assertAnimates(await createProject({ files: 'examples/script-tag' }), RED));

for (const backend of BACKENDS) {
  test(`the worker example draws a wave of blue boxes (${backend})`, async () =>
    assertAnimates(await createProject({ files: 'examples/worker' }), BLUE, `?backend=${backend}`));
}

for (const backend of BACKENDS) {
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

test('the C example draws a growing spiral of green pyramids', () =>
  assertAnimates(join(repository, 'build/examples/c'), GREEN));
