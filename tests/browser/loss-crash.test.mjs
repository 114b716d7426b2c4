// A real loss. It has a browser of its own, since Chromium gives up on its GPU process after a few crashes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needing } from '../support/browsers.mjs';
import { assertSamePicture, BACKENDS, withPage } from './harness.mjs';

async function drawAndWait(kit, backends) {
  const { next } = await import('./gpu-faults.mjs');
  const { sampleScene } = await import('./sample-scene.mjs');
  const scenes = [];
  for (const backend of backends) {
    const ours = await kit.stage(backend);
    const { meshes } = sampleScene();
    scenes.push({ ...ours, meshes, before: await ours.draw(meshes), restored: next(ours.renderer, 'restored') });
  }
  window.outcome = Promise.all(
    scenes.map(async ({ renderer, camera, meshes, before, restored }) => {
      const compare = (pixels) => kit.compare(new kit.Picture(pixels, 128, 128), before);
      const pictures = [];
      // Frames that compile and read go on throughout, so that the crash finds answers outstanding.
      const frames = setInterval(() => {
        meshes[1].material.dispose();
        renderer.render(meshes, camera);
        renderer.readPixels().then(
          (pixels) => pictures.push(compare(pixels)),
          () => {},
        );
      }, 200);
      await restored;
      clearInterval(frames);
      return [compare(await renderer.readPixels()), ...pictures];
    }),
  );
}

test(
  "the picture comes back on both backends after the browser's GPU process crashes",
  needing('gpuCrash'),
  async () => {
    const pictures = await withPage(
      '/tests/browser/page/',
      async (page) => {
        await page.evaluate(`import('./kit.mjs').then((kit) => kit.run(${drawAndWait}, ${JSON.stringify(BACKENDS)}))`);
        const session = await page.context().browser().newBrowserCDPSession();
        await session.send('Browser.crashGpuProcess');
        return page.evaluate('window.outcome');
      },
      { allow: /CONTEXT_LOST_WEBGL|^A valid external Instance reference no longer exists.$/ },
    );
    assert.equal(pictures.length, 2);
    for (const picture of pictures.flat()) assertSamePicture(picture);
  },
);
