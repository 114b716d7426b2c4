// Guests of less usual hosts: an OffscreenCanvas, a device in compatibility mode, a viewport without pixels.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needing } from '../support/browsers.mjs';
import { inGlHost, inWebgpuHost, RED } from './guest-harness.mjs';

test(
  "a host on an OffscreenCanvas may draw in a listener that hears of the return before the guest's",
  needing('offscreenWebgl2'),
  async () => {
    const pixel = await inGlHost(
      async ({ RED, createRenderer, frontCamera, next, nextTask, squares }) => {
        const canvas = new OffscreenCanvas(16, 16);
        const gl = canvas.getContext('webgl2');
        const extension = gl.getExtension('WEBGL_lose_context');
        const pixel = new Uint8Array(4);
        canvas.addEventListener('webglcontextlost', (event) => event.preventDefault());
        canvas.addEventListener('webglcontextrestored', () => {
          guest.render(squares(RED, [0, 0, 0]), frontCamera());
          gl.readPixels(8, 8, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
        });
        const guest = await createRenderer({ context: gl });
        extension.loseContext();
        await next(guest, 'lost').then(nextTask);
        extension.restoreContext();
        await next(guest, 'restored');
        return [...pixel];
      },
      undefined,
      { allow: /CONTEXT_LOST_WEBGL/ },
    );
    assert.deepEqual(pixel, [...RED, 255]);
  },
);

test(
  'a device in compatibility mode draws and picks, or is refused if its vertex shaders lack storage buffers',
  needing('webgpu', 'compatibilityMode'),
  async () => {
    const { isCore, refusal, color, picked } = await inWebgpuHost(
      async ({ RED, WebgpuHost, failure, frontCamera, readPicture, squares }) => {
        const hostWith = async (requiredLimits) => {
          const adapter = await navigator.gpu.requestAdapter({ featureLevel: 'compatibility' });
          return Object.assign(new WebgpuHost(), { device: await adapter.requestDevice({ requiredLimits }) });
        };
        const refusal = await failure(async () => (await hostWith({})).createGuest());
        const host = await hostWith({ maxStorageBuffersInVertexStage: 4 });
        const guest = await host.createGuest();
        const mesh = squares(RED, [0, 0, 0]);
        guest.render(mesh, frontCamera(), host.createTarget());
        return {
          isCore: host.device.features.has('core-features-and-limits'),
          refusal,
          color: (await readPicture(guest, 64)).at(0, 0),
          picked: (await guest.pick(32, 32))?.handle === mesh.handles[0],
        };
      },
    );
    assert.deepEqual({ isCore, color, picked }, { isCore: false, color: RED, picked: true });
    assert.match(refusal.message, /^createRenderer: .*maxStorageBuffersInVertexStage of 4/);
  },
);

test('after an empty viewport or a failed frame, readPixels says that there is no frame', async () => {
  const messages = await inGlHost(async ({ GlHost, RED, failure, faultyMesh, frontCamera, squares }) => {
    const host = new GlHost();
    const guest = await host.createGuest();
    const read = async () => (await failure(() => guest.readPixels()))?.message;
    const messages = [];
    for (const [side, mesh] of [
      [0, squares(RED, [0, 0, 0])],
      [64, faultyMesh()],
    ]) {
      host.gl.viewport(0, 0, side, side);
      await failure(() => guest.render(mesh, frontCamera()));
      messages.push(await read());
    }
    return messages;
  });
  assert.deepEqual(messages, Array(2).fill('readPixels: a guest has no frame yet; call render().'));
});
