// Browsers that lack a graphics API, or refuse it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needing } from '../support/browsers.mjs';
import { inPage } from './harness.mjs';

const NO_WEBGPU = (reason) =>
  `createRenderer: WebGPU is not available, because ${reason}; use backend 'auto' or 'webgl2'.`;
const NO_WEBGL2 = /^createRenderer: WebGL2 is not available, because this browser lacks it.*hardware acceleration/;

test("however WebGPU fails, asking for it says why, and 'auto' draws with WebGL2 on the same canvas", async () => {
  const outcomes = await inPage(
    async ({ Camera, DynamicInstancedMesh, Geometry, Material, createRenderer, failure }) => {
      const mesh = new DynamicInstancedMesh(Geometry.box(), new Material({ lit: false }), 1);
      const camera = Camera.perspective({ fov: 20, aspect: 1, near: 0.1, far: 10 });
      camera.lookAt([0, 0, 2], [0, 0, 0]);
      const refuse = () => Promise.reject(new DOMException('no', 'OperationError'));
      const outcomes = [];
      for (const value of [
        undefined,
        { requestAdapter: async () => null },
        { requestAdapter: refuse },
        { requestAdapter: async () => ({ limits: {}, requestDevice: refuse }) },
      ]) {
        Object.defineProperty(navigator, 'gpu', { value, configurable: true });
        const canvas = Object.assign(document.createElement('canvas'), { width: 1, height: 1 });
        const { message } = await failure(() => createRenderer({ canvas, backend: 'webgpu' }));
        const renderer = await createRenderer({ canvas });
        renderer.render(mesh, camera);
        outcomes.push([message, renderer.info.backend, (await renderer.readPixels())[0]]);
      }
      return outcomes;
    },
  );
  const reasons = [
    'this browser lacks it or the page is not served securely',
    'the browser offers no adapter',
    ...Array(2).fill('the browser refused a device (OperationError: no)'),
  ];
  assert.deepEqual(
    outcomes,
    reasons.map((reason) => [NO_WEBGPU(reason), 'webgl2', 255]),
  );
});

test(
  "without WebGL2, asking for it says so, and so does 'auto' if WebGPU is missing too",
  needing('webgpu'),
  async () => {
    const { asked, chosen, neither } = await inPage(async ({ createRenderer, failure }) => {
      const { getContext } = HTMLCanvasElement.prototype;
      HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
        return kind === 'webgl2' ? null : getContext.call(this, kind, ...rest);
      };
      const create = (backend) => createRenderer({ canvas: document.createElement('canvas'), backend });
      const asked = await failure(() => create('webgl2'));
      const chosen = (await create('auto')).info.backend;
      delete Navigator.prototype.gpu;
      return { asked, chosen, neither: await failure(() => create('auto')) };
    });
    assert.match(asked.message, NO_WEBGL2);
    assert.equal(chosen, 'webgpu');
    assert.match(neither.message, NO_WEBGL2);
  },
);

test(
  'a canvas that cannot serve is refused with the reason, and nothing is left behind',
  needing('webgpu'),
  async () => {
    const { messages, left } = await inPage(
      async ({ Geometry, createRenderer, failure, gpu, memoryStats }) => {
        const refusal = async (backend, prepare) => {
          const canvas = document.createElement('canvas');
          prepare(canvas);
          return (await failure(() => createRenderer({ canvas, backend })))?.message;
        };
        const box = Geometry.box();
        const before = memoryStats().bytesInUse;
        const messages = [
          await refusal('webgpu', (canvas) => canvas.getContext('2d')),
          await refusal('auto', (canvas) => canvas.getContext('2d')),
          await refusal('webgl2', (canvas) => canvas.getContext('webgl2', { antialias: true })),
          await refusal('webgl2', (canvas) =>
            canvas.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext(),
          ),
          await refusal('webgpu', (canvas) => canvas.transferControlToOffscreen()),
          await refusal('webgl2', (canvas) => canvas.transferControlToOffscreen()),
        ];
        // This would wait for ever on a device that was not destroyed.
        const devices = (await Promise.all(gpu.devices.map(({ lost }) => lost))).map(({ reason }) => reason);
        return { messages, left: { bytes: memoryStats().bytesInUse - before, devices }, kept: !!box };
      },
      undefined,
      { allow: /CONTEXT_LOST_WEBGL/ },
    );
    const expected = [
      /WebGPU.*another kind/,
      /WebGL2.*another kind/,
      /antialiasing/,
      /is lost/,
      /WebGPU.*transferred/,
      /WebGL2.*transferred/,
    ];
    for (const [i, message] of messages.entries()) assert.match(message, expected[i]);
    assert.deepEqual(left, { bytes: 0, devices: Array(3).fill('destroyed') });
  },
);
