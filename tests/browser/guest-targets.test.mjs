// Where a WebGL2 guest draws: the host's depth, viewport and framebuffers.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertSamePictures, BLACK, BLUE, GREEN, inGlHost, RED } from './guest-harness.mjs';

test('instances hide and are hidden by what the host draws before and after them, in its depth range', async () => {
  const rounds = await inGlHost(async ({ BLUE, GREEN, GlHost, RED, frontCamera, squares }) => {
    const host = new GlHost();
    const guest = await host.createGuest();
    const mesh = squares(RED, [-3, 0, 0], [-1, 0, 0], [1, 0, 0], [3, 0, 0]);
    // The host's own range, and the one that it leaves for the guest.
    const ranges = [
      [1, [0, 1]],
      [0.875, [0, 0.875]],
      [0.5625, [0, 0.5625]],
      [1, [0, 0.5]],
      [1, [0.25, 1]],
      [1, [1, 1]],
    ];
    return ranges.map(([far, left]) => {
      host.begin();
      host.gl.depthRange(0, far);
      host.drawSquare([-3, 0, 0.01], GREEN);
      host.drawSquare([-1, 0, -0.01], GREEN);
      host.gl.depthRange(...left);
      guest.render(mesh, frontCamera());
      const after = [...host.gl.getParameter(host.gl.DEPTH_RANGE)];
      host.gl.depthRange(0, far);
      host.drawSquare([1, 0, 0.01], BLUE);
      host.drawSquare([3, 0, -0.01], BLUE);
      const picture = host.picture();
      return { left, after, colors: [-3, -1, 1, 3].map((x) => picture.at(x)) };
    });
  });
  for (const { left, after, colors } of rounds) {
    assert.deepEqual(colors, [GREEN, RED, BLUE, RED], `with the range ${left}`);
    assert.deepEqual(after, left);
  }
});

test('a camera with reversed depth hides and is hidden by a host that reverses its own', async () => {
  const colors = await inGlHost(async ({ BLUE, Camera, GREEN, GlHost, RED, frontMatrix, squares }) => {
    const host = new GlHost();
    const guest = await host.createGuest();
    const mesh = squares(RED, [-3, 0, 5], [-1, 0, 5], [1, 0, 5], [3, 0, 5]);
    // Negating z reverses the host's depth.
    const drawSquare = (x, z, color) => host.drawSquare([x, 0, -z], color);
    host.begin(host.screen, { depth: 0 });
    host.gl.depthFunc(host.gl.GREATER);
    drawSquare(-3, 5.01, GREEN);
    drawSquare(-1, 4.99, GREEN);
    guest.render(mesh, Camera.fromViewProjection(frontMatrix('reversed'), { clipDepth: 'reversed' }));
    drawSquare(1, 5.01, BLUE);
    drawSquare(3, 4.99, BLUE);
    const picture = host.picture();
    return [-3, -1, 1, 3].map((x) => picture.at(x));
  });
  assert.deepEqual(colors, [GREEN, RED, BLUE, RED]);
});

test('a guest draws into the viewport that is set, and nowhere else', async () => {
  const { pictures, outside } = await inGlHost(async ({ GlHost, compare, fullScene, stage }) => {
    const { meshes, camera } = fullScene();
    const owner = await stage('webgl2');
    const host = new GlHost({ width: 80, height: 60 });
    const guest = await host.createGuest();
    const result = { pictures: {}, outside: [] };
    // The offsets are even, since a mipmap is chosen for each square of four pixels.
    for (const [label, target, area] of [
      ['the canvas', host.screen, [14, 6, 40, 31]],
      ['a larger framebuffer', host.createTarget({ width: 120, height: 100 }), [20, 30, 96, 64]],
    ]) {
      owner.renderer.setSize(area[2], area[3]);
      const expected = await owner.draw(meshes, camera);
      host.begin(target);
      host.gl.viewport(...area);
      guest.render(meshes, camera);
      const inside = host.picture(target, { area });
      result.pictures[label] = compare(inside, expected);
      result.outside.push(host.picture(target).covered - inside.covered);
    }
    return result;
  });
  assertSamePictures(pictures);
  assert.deepEqual(outside, [0, 0]);
});

test("the host's targets may change from frame to frame, and each gets the colours that its format expects", async () => {
  const pictures = await inGlHost(async ({ GlHost, compare, fullScene, stage }) => {
    const { opaque, meshes, camera } = fullScene();
    const [plain, smooth] = [await stage('webgl2', { size: 64 }), await stage('webgl2', { size: 64, antialias: true })];
    const host = new GlHost();
    const guest = await host.createGuest();
    const pictures = {};
    // Linear targets blend otherwise than the owner's, so they get only opaque meshes.
    for (const [format, samples, drawn] of [
      ['RGBA8', 0, meshes],
      ['RGBA16F', 0, opaque],
      ['RGBA8', 4, meshes],
      ['SRGB8_ALPHA8', 0, opaque],
      ['RGB8', 0, meshes],
      ['RGBA32F', 0, opaque],
      ['R11F_G11F_B10F', 0, opaque],
      ['RGB10_A2', 0, opaque],
    ]) {
      const target = host.createTarget({ format, samples });
      const expected = await (samples ? smooth : plain).draw(drawn, camera);
      host.begin(target);
      guest.render(drawn, camera);
      pictures[`${format} with ${samples} samples:`] = compare(
        host.picture(target),
        expected,
        format[1] === '1' ? 5 : 2,
      );
    }
    host.begin();
    guest.render(meshes, camera);
    pictures['the canvas:'] = compare(host.picture(), await plain.draw(meshes, camera));
    return pictures;
  });
  assertSamePictures(pictures);
});

test('a framebuffer that is given an attachment of another format gets the colours of that format', async () => {
  const colors = await inGlHost(async ({ GlHost, frontCamera, squares }) => {
    const host = new GlHost();
    const { gl } = host;
    const guest = await host.createGuest();
    const mesh = squares([128, 64, 200], [0, 0, 0]);
    const { framebuffer } = host.createTarget();
    return ['RGBA8', 'RGBA16F', 'RGBA8'].map((format) => {
      const target = { ...host.createTarget({ format }), framebuffer };
      host.reset(target);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, target.attachments[0], 0);
      host.begin(target);
      guest.render(mesh, frontCamera());
      return host.picture(target).at(0);
    });
  });
  assert.deepEqual(colors, Array(3).fill([128, 64, 200]));
});

test('outputColorSpace overrides what the format suggests', async () => {
  const greys = await inGlHost(async ({ GlHost, frontCamera, squares }) => {
    const host = new GlHost();
    const mesh = squares([128, 128, 128], [0, 0, 0]);
    const targets = [host.screen, host.createTarget({ format: 'RGBA16F' })];
    const greys = {};
    for (const outputColorSpace of ['auto', 'srgb', 'srgb-linear']) {
      const guest = await host.createGuest({ outputColorSpace });
      greys[outputColorSpace] = targets.map((target) => {
        host.begin(target);
        guest.render(mesh, frontCamera());
        return host.picture(target).at(0)[0];
      });
    }
    return greys;
  });
  // 128 decodes to 55, and encodes to 188, which the host does to floats when it reads them.
  assert.deepEqual(greys, { auto: [128, 128], srgb: [128, 188], 'srgb-linear': [55, 128] });
});

test('of several draw buffers only the first is drawn or cleared, if the host draws to it', async () => {
  const { changes, rounds } = await inGlHost(async ({ GlHost, RED, StateWatch, frontCamera, squares }) => {
    const host = new GlHost();
    const { gl } = host;
    const guest = await host.createGuest();
    guest.autoClear = true;
    guest.setClearColor(0x00ff00);
    const watch = new StateWatch(gl);
    const rounds = [
      [1, 1, 1],
      [1, 0, 1],
      [0, 1, 0],
    ].map((isDrawn) => {
      const target = host.createTarget({ outputs: 3 });
      host.begin(target, { color: [0, 0, 1, 1] });
      gl.drawBuffers(isDrawn.map((is, i) => (is ? gl.COLOR_ATTACHMENT0 + i : gl.NONE)));
      watch.accept();
      guest.render(squares(RED, [0, 0, 0]), frontCamera());
      watch.check(isDrawn);
      return [0, 1, 2]
        .map((output) => host.picture(target, { output }))
        .map((picture) => [picture.at(0), picture.at(3)]);
    });
    return { changes: watch.changes, rounds };
  });
  const [drawn, untouched] = [
    [RED, GREEN],
    [BLUE, BLUE],
  ];
  assert.deepEqual(changes, []);
  assert.deepEqual(rounds, [[drawn, untouched, untouched], [drawn, untouched, untouched], Array(3).fill(untouched)]);
});

test("the target's own texture may be bound on every unit", async () => {
  const pictures = await inGlHost(async ({ GlHost, RED, compare, fullScene, squares, stage }) => {
    const { meshes, camera } = fullScene();
    const owner = await stage('webgl2', { size: 64 });
    const host = new GlHost();
    const { gl } = host;
    const guest = await host.createGuest();
    const target = host.createTarget();
    const pictures = {};
    // Each alone, since one mesh would bind textures that the next may lack.
    for (const [i, mesh] of [squares(RED, [0, 0, 3], [1, 1, 3]), ...meshes].entries()) {
      host.begin(target);
      for (let unit = gl.getParameter(gl.MAX_COMBINED_TEXTURE_IMAGE_UNITS); unit--; ) {
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(gl.TEXTURE_2D, target.attachments[0]);
      }
      guest.render(mesh, camera);
      pictures[`mesh ${i}:`] = compare(host.picture(target), await owner.draw(mesh, camera));
    }
    return pictures;
  });
  assertSamePictures(pictures);
});

test('a guest draws on a canvas that is multisampled, or has no alpha, depth or kept drawing buffer', async () => {
  const rounds = await inGlHost(async ({ GlHost, RED, frontCamera, squares }) => {
    const rounds = [];
    for (const attributes of [{ antialias: true }, { alpha: false, depth: false, stencil: false }]) {
      const host = new GlHost({ ...attributes, preserveDrawingBuffer: false });
      const guest = await host.createGuest();
      host.begin(host.screen, { color: [0, 0, 1, 1] });
      guest.render(squares(RED, [0, 0, 0]), frontCamera());
      const picture = host.picture();
      rounds.push([picture.at(0), picture.at(3)]);
    }
    return rounds;
  });
  assert.deepEqual(rounds, Array(2).fill([RED, BLUE]));
});

test('a viewport may be empty or reach past the target, and a framebuffer may have depth alone', async () => {
  const { covered, colors } = await inGlHost(async ({ BLUE, GlHost, RED, frontCamera, squares }) => {
    const host = new GlHost();
    const { gl } = host;
    const guest = await host.createGuest();
    const draw = () => guest.render(squares(RED, [0, 0, 0]), frontCamera());
    host.begin();
    gl.viewport(0, 0, 0, 0);
    draw();
    const { covered } = host.picture();
    gl.viewport(-48, -16, 128, 128);
    draw();
    const shifted = host.picture();

    const target = host.createTarget();
    const attach = (texture) =>
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    host.begin(target);
    attach(null);
    draw();
    attach(target.attachments[0]);
    host.drawSquare([0, 0, -1], BLUE, 8);
    const masked = host.picture(target);
    return { covered: [covered, shifted.covered], colors: [shifted.at(-2, 2), masked.at(0), masked.at(3)] };
  });
  assert.deepEqual(covered, [0, 16 * 16]);
  assert.deepEqual(colors, [RED, BLACK, BLUE]);
});
