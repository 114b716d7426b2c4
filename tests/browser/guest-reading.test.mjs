// `pick` and `readPixels` of a WebGL2 guest.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertSamePictures, inGlHost } from './guest-harness.mjs';

/**
 * Draws four squares into a viewport of 64 by 32 pixels, where their centres are at x 16 and 48, and y 8 and 24. The
 * canvas is 120 by 80. Returns the number of the square at each point, in reading order, or null.
 */
async function pickAt(kit, { points, cssWidth, pixelRatio, isDetached, inFramebuffer }) {
  const { GlHost, RED, frontCamera, squares } = kit;
  const host = new GlHost({ width: 120, height: 80 });
  if (cssWidth) host.canvas.style.width = `${cssWidth}px`;
  if (isDetached) host.canvas.remove();
  const guest = await host.createGuest();
  if (pixelRatio) guest.setSize(7, 9, pixelRatio);
  const mesh = squares(RED, [-2, 2, 0], [2, 2, 0], [-2, -2, 0], [2, -2, 0]);
  host.begin(inFramebuffer ? host.createTarget({ width: 200, height: 100 }) : host.screen);
  // On the canvas, its top left corner is at (40, 36).
  host.gl.viewport(40, 12, 64, 32);
  guest.render(mesh, frontCamera());
  // The answers are about the frame, whatever the host has bound since.
  host.begin(host.createTarget({ width: 3, height: 3 }));
  const hits = await Promise.all(points.map(([x, y]) => guest.pick(x, y)));
  return hits.map((hit) => hit && mesh.handles.indexOf(hit.handle));
}

// The squares' centres; then the first and last pixels of the first square, and the pixels beside those.
const IN_VIEWPORT = [
  [16, 8],
  [48, 8],
  [16, 24],
  [48, 24],
  [12, 6],
  [19, 9],
  [11, 6],
  [12, 5],
  [20, 9],
  [19, 10],
];
// Where the squares would be if the viewport repeated around itself, or were at the canvas's corner.
const OUTSIDE = [
  [-16, 8],
  [16, -8],
  [80, 8],
  [16, 40],
  [-24, -28],
];
const EXPECTED = [0, 1, 2, 3, 0, 0, ...Array(4 + OUTSIDE.length).fill(null)];

for (const [name, options, [left, top], ratio] of [
  ["from the canvas's corner, past the viewport's offset", {}, [40, 36], 1],
  ["in CSS pixels, by the canvas's own ratio", { cssWidth: 60 }, [40, 36], 2],
  ['in CSS pixels, by the ratio given to setSize', { cssWidth: 60, pixelRatio: 4 }, [40, 36], 4],
  ['in device pixels on a canvas outside the document', { cssWidth: 60, isDetached: true }, [40, 36], 1],
  ["from the viewport's corner in a framebuffer", { inFramebuffer: true }, [0, 0], 1],
]) {
  test(`a guest's pick counts ${name}`, async () => {
    const points = [...IN_VIEWPORT, ...OUTSIDE].map(([x, y]) => [(left + x + 0.5) / ratio, (top + y + 0.5) / ratio]);
    assert.deepEqual(await inGlHost(pickAt, { ...options, points }), EXPECTED);
  });
}

test("a guest's pick finds the nearest instance, also behind the host's objects and with reversed depth", async () => {
  const found = await inGlHost(async ({ Camera, GREEN, GlHost, RED, frontMatrix, squares }) => {
    const host = new GlHost();
    const guest = await host.createGuest();
    const mesh = squares(RED, [0, 0, -3], [0, 0, 2], [0, 0, -1]);
    const found = [await guest.pick(32, 32)];
    for (const clipDepth of ['webgl', 'webgpu', 'reversed']) {
      host.begin();
      host.drawSquare([0, 0, 10], GREEN, 8);
      guest.render(mesh, Camera.fromViewProjection(frontMatrix(clipDepth), { clipDepth }));
      found.push(mesh.handles.indexOf((await guest.pick(32, 32))?.handle));
    }
    return found;
  });
  assert.deepEqual(found, [null, 1, 1, 1]);
});

test("a guest's readPixels gives its last frame alone, whatever it was drawn into, and leaves the host's pixels", async () => {
  const { early, pictures } = await inGlHost(async (kit) => {
    const { GREEN, GlHost, compare, failure, fullScene, readPicture, stage } = kit;
    const { meshes, camera } = fullScene();
    const owner = await stage('webgl2');
    const host = new GlHost();
    const guest = await host.createGuest();
    const early = await failure(() => guest.readPixels());
    const pictures = {};
    for (const [label, target, viewport, autoClear] of [
      ['the canvas', host.screen, [0, 0, 64, 64], false],
      ['a viewport', host.screen, [9, 3, 41, 27], false],
      ['multisampled floats', host.createTarget({ format: 'RGBA16F', samples: 4 }), [0, 0, 64, 64], false],
      ['with autoClear', host.screen, [9, 3, 41, 27], true],
    ]) {
      const size = viewport.slice(2);
      guest.autoClear = autoClear;
      guest.setClearColor(0x304050, 0.5);
      owner.renderer.setClearColor(0x304050, autoClear ? 0.5 : 0);
      owner.renderer.setSize(...size);
      host.begin(target);
      host.drawSquare([0, 0, 19], GREEN, 4);
      host.gl.viewport(...viewport);
      guest.render(meshes, camera);
      const before = host.picture(target);
      host.reset(target);
      pictures[`${label}:`] = compare(await readPicture(guest, ...size), await owner.draw(meshes, camera), 0);
      await guest.pick(20, 40);
      pictures[`the host's pixels of ${label}:`] = compare(host.picture(target), before, 0);
    }
    return { early, pictures };
  });
  assert.match(early.message, /^readPixels: /);
  assertSamePictures(pictures, { tolerance: 0 });
});
