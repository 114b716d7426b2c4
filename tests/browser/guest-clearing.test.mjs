// `autoClear`, which is what tells a guest's frame from an owner's.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BLACK, BLUE, GREEN, inGlHost, RED } from './guest-harness.mjs';
import { onBothBackends } from './harness.mjs';

test('autoClear is true for an owner and false for a guest, and takes only booleans', async () => {
  const rounds = await inGlHost(async ({ GlHost, failure, stage }) => {
    const rounds = [];
    for (const renderer of [(await stage('webgl2')).renderer, await new GlHost().createGuest()]) {
      const errors = [];
      for (const autoClear of [0, 1, 'false', null, undefined])
        errors.push(await failure(() => Object.assign(renderer, { autoClear })));
      rounds.push({ errors, value: renderer.autoClear });
    }
    return rounds;
  });
  assert.deepEqual(
    rounds.map(({ value }) => value),
    [true, false],
  );
  for (const error of rounds.flatMap(({ errors }) => errors))
    assert.match(`${error?.name}: ${error?.message}`, /^TypeError: .*autoClear/);
});

test("a guest with autoClear clears its viewport's colour and depth, and nothing else", async () => {
  const { kept, cleared, later, stencilled } = await inGlHost(async (kit) => {
    const { BLUE, GREEN, GlHost, RED, frontCamera, setAllOddly, squares } = kit;
    const host = new GlHost();
    const { gl } = host;
    const guest = await host.createGuest();
    guest.setClearColor(0x102030, 1);
    // In the viewport, which is the right half of the canvas, this is at (2, 2).
    const mesh = squares(RED, [0, 2, 0]);
    const look = () => {
      const picture = host.picture();
      return [picture.at(-0.1), picture.at(0.1), picture.at(2, 2)];
    };
    const frame = () => {
      host.begin();
      gl.clearBufferiv(gl.STENCIL, 0, [5]);
      host.drawSquare([0, 0, 10], GREEN, 8);
      setAllOddly(gl);
      gl.viewport(32, 0, 32, 64);
      guest.render(mesh, frontCamera());
      return look();
    };
    const kept = frame();
    guest.autoClear = true;
    const cleared = frame();
    host.drawSquare([0, 0, -10], BLUE, 8);
    const later = look();
    gl.enable(gl.STENCIL_TEST);
    gl.stencilFunc(gl.EQUAL, 5, 0xff);
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.KEEP);
    host.drawSquare([0, 0, 15], [0, 0, 0], 8);
    return { kept, cleared, later, stencilled: look() };
  });
  assert.deepEqual(kept, [GREEN, GREEN, GREEN]);
  assert.deepEqual(cleared, [GREEN, [0x10, 0x20, 0x30], RED]);
  assert.deepEqual(later, [GREEN, BLUE, RED]);
  assert.deepEqual(stencilled, [BLACK, BLACK, BLACK]);
});

test("a guest's clear suits a linear target and reversed depth", async () => {
  const rounds = await inGlHost(async ({ Camera, GlHost, RED, frontMatrix, squares }) => {
    const host = new GlHost();
    const guest = await host.createGuest();
    guest.autoClear = true;
    guest.setClearColor(0x4080c0);
    const camera = Camera.fromViewProjection(frontMatrix('reversed'), { clipDepth: 'reversed' });
    return ['RGBA8', 'SRGB8_ALPHA8', 'RGBA16F'].map((format) => {
      const target = host.createTarget({ format });
      host.begin(target);
      guest.render(squares(RED, [0, 0, -15]), camera);
      const picture = host.picture(target);
      return [picture.at(0), picture.at(3)];
    });
  });
  assert.deepEqual(rounds, Array(3).fill([RED, [0x40, 0x80, 0xc0]]));
});

onBothBackends(
  "an owner's frame with nothing to draw shows the last frame without autoClear, and the clear colour with it",
  async ({ Picture, stage }, backend) => {
    const mesh = (await import('./guest-scenes.mjs')).squares([255, 0, 0], [0, 0, 0]);
    const { canvas, renderer, camera, draw } = await stage(backend, { size: 16 });
    renderer.setClearColor(0x0000ff);
    await draw(mesh);
    const shown = [];
    for (const autoClear of [false, true]) {
      // Once the browser has shown a canvas, it clears it when it is next drawn to.
      for (const _ of [0, 1]) await new Promise(requestAnimationFrame);
      renderer.autoClear = autoClear;
      renderer.render([], camera);
      shown.push(Picture.ofCanvas(canvas).at(0));
    }
    return shown;
  },
  (shown) => assert.deepEqual(shown, [RED, BLUE]),
);
