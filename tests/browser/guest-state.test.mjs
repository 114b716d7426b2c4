// A guest in a WebGL2 context whose state is odd. The expected pictures are an owner's, on a clean canvas.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BROWSER } from '../support/browsers.mjs';
import { assertSamePictures, inGlHost } from './guest-harness.mjs';
import { assertSamePicture } from './harness.mjs';

test('the state reader sees each odd piece of state', async () => {
  const { unseen, count } = await inGlHost(({ GlHost, differences, oddPieces, readState }) => {
    const host = new GlHost();
    const pieces = oddPieces(host.gl);
    const unseen = pieces.filter(({ set }) => {
      host.reset();
      const before = readState(host.gl);
      set();
      return differences(before, readState(host.gl)).length === 0;
    });
    return { unseen: unseen.map(({ name }) => name), count: pieces.length };
  });
  assert.deepEqual(unseen, []);
  assert.ok(count > 40);
});

test('each odd piece of state alone is ignored by a guest, and is still there afterwards', async () => {
  const { changes, pictures } = await inGlHost(async (kit) => {
    const { GlHost, StateWatch, compare, fullScene, oddPieces, readPicture, stage } = kit;
    const size = 33;
    const model = fullScene();
    model.grow();
    const [plain, smooth] = [await stage('webgl2', { size }), await stage('webgl2', { size, antialias: true })];
    plain.renderer.setClearColor(0, 0);
    // The rounds take turns, so that a reading left over from the last round is wrong.
    const views = [];
    for (const camera of [model.camera, model.camera.clone().rotateZ(2)]) {
      camera.updateMatrixWorld();
      views.push({
        camera,
        reading: await plain.draw(model.meshes, camera),
        frame: await smooth.draw(model.meshes, camera),
      });
    }
    const host = new GlHost({ width: size });
    // Coverage has an effect only on several samples.
    const target = host.createTarget({ samples: 4 });
    const guest = await host.createGuest();
    // Keeps the programs, so that the rounds need not link them again.
    guest.render(model.meshes, model.camera);
    const watch = new StateWatch(host.gl);
    const pictures = {};
    for (const [round, { name, set }] of oddPieces(host.gl).entries()) {
      const { meshes, grow } = fullScene();
      const { camera, ...expected } = views[round % 2];
      host.begin(target);
      set();
      guest.render(meshes, camera);
      grow();
      host.begin(target);
      set();
      watch.accept();
      guest.render(meshes, camera);
      const reading = await readPicture(guest, size);
      watch.check(name);
      pictures[`reading with ${name}:`] = compare(reading, expected.reading, 0);
      pictures[`frame with ${name}:`] = compare(host.picture(target), expected.frame, 0);
    }
    return { changes: watch.changes, pictures };
  });
  assert.deepEqual(changes, []);
  assertSamePictures(pictures, { tolerance: 0 });
});

for (const where of ['the canvas', 'a framebuffer with three draw buffers']) {
  test(`every call of a guest's life leaves all odd state as it was, on ${where}`, async () => {
    const { changes, pictures, copied, picked, errors } = await inGlHost(async (kit, onCanvas) => {
      const { GlHost, StateWatch, compare, disposeAll, failure, faultyMesh, fullScene, gpu } = kit;
      const owner = await kit.stage('webgl2', { size: 64 });
      const host = new GlHost();
      const target = onCanvas ? host.screen : host.createTarget({ outputs: 3 });
      const { meshes, camera, grow } = fullScene();
      const watch = new StateWatch(host.gl);
      // Each time with new objects, so that a guest cannot pass by restoring what it saw earlier.
      const setOddState = () => {
        host.begin(target);
        kit.setAllOddly(host.gl);
      };
      const step = (label, action) => {
        setOddState();
        watch.accept();
        return watch.during(label, action, setOddState);
      };
      const result = { pictures: {}, changes: watch.changes };
      const frame = async (label) => {
        const expected = await owner.draw(meshes, camera);
        const counts = await step(label, () => gpu.during(() => guest.render(meshes, camera)));
        result.pictures[label] = compare(host.picture(target), expected, 0);
        return counts;
      };

      const guest = await step('createRenderer', () => host.createGuest());
      await step('compile', () => guest.compile(meshes[0], camera));
      await frame('the first frame');
      grow();
      result.copied = (await frame('a frame after growth')).copied;
      await frame('a steady frame');
      const hits = [await step('pick', () => guest.pick(32, 32)), await owner.renderer.pick(32, 32)];
      result.picked = hits.map((hit) => [meshes.indexOf(hit?.object), hit?.handle]);
      owner.renderer.setClearColor(0, 0);
      const reading = await step('readPixels', () => kit.readPicture(guest, 64));
      result.pictures.readPixels = compare(reading, await owner.draw(meshes, camera), 0);

      result.errors = [
        await failure(() => step('a faulty snippet', () => guest.render([...meshes, faultyMesh()], camera))),
        await failure(() => step('a mesh listed twice', () => guest.render([meshes[0], meshes[0]], camera))),
        await failure(() => step('compiling a faulty snippet', () => guest.compile(faultyMesh()))),
      ];
      await step('setSize', () => guest.setSize(20, 30, 3));
      for (const each of [guest, owner.renderer]) each.setClearColor(0x203040);
      guest.autoClear = true;
      await frame('a frame that clears');
      await step('geometry.dispose', () => meshes[0].geometry.dispose());
      await step('material.dispose', () => meshes[0].material.dispose());
      await step('mesh.dispose', () => meshes[1].dispose());
      await frame('a frame after those');
      await step('mesh.delete', () => disposeAll(meshes.slice(1)));
      await step('a frame of nothing', () => guest.render([], camera));
      await step('dispose during a reading', () => {
        const pending = guest.readPixels();
        guest.dispose();
        return pending;
      });
      return result;
    }, where === 'the canvas');
    // WebKit resets the read buffer whenever it shows a canvas, also with no guest.
    const isByBrowser = (change) => BROWSER === 'webkit' && /^a later step .*: READ_BUFFER /.test(change);
    assert.deepEqual(
      changes.filter((change) => !isByBrowser(change)),
      [],
    );
    assertSamePictures(pictures, { tolerance: 0 });
    assert.ok(copied > 0);
    assert.ok(picked[1][0] >= 0);
    assert.deepEqual(picked[0], picked[1]);
    for (const i of [0, 2]) assert.match(errors[i].message, /missing/);
    assert.ok(errors[1]);
  });
}

test("a guest leaves the host's error flag set, and never asks for it", async () => {
  const { asked, flags, invalidEnum } = await inGlHost(
    async ({ GlHost, beforeEachGlCall, failure, faultyMesh, fullScene, takeErrors }) => {
      const host = new GlHost();
      const { meshes, camera, grow } = fullScene();
      let asked = 0;
      beforeEachGlCall((name) => {
        asked += name === 'getError';
      });
      host.gl.enable(host.gl.TEXTURE_2D);
      const guest = await host.createGuest();
      await guest.compile(meshes[0]);
      guest.render(meshes, camera);
      grow();
      meshes[0].reserve(100_000);
      await failure(() => guest.render(faultyMesh(), camera));
      guest.render(meshes, camera);
      await guest.pick(32, 32);
      await guest.readPixels();
      guest.dispose();
      return { asked, flags: takeErrors(host.gl), invalidEnum: host.gl.INVALID_ENUM };
    },
    undefined,
    { allow: /enable: / },
  );
  assert.equal(asked, 0);
  assert.deepEqual(flags, [invalidEnum]);
});

test('a current program that the host has deleted causes no error', async () => {
  const { changes, picture } = await inGlHost(async (kit) => {
    const { GlHost, StateWatch, compare, fullScene, linkSquareProgram, stage } = kit;
    const { meshes, camera } = fullScene();
    const host = new GlHost();
    const guest = await host.createGuest();
    host.begin();
    const program = linkSquareProgram(host.gl);
    host.gl.useProgram(program);
    host.gl.deleteProgram(program);
    const watch = new StateWatch(host.gl);
    await watch.during('render', () => guest.render(meshes, camera));
    const expected = await (await stage('webgl2', { size: 64 })).draw(meshes, camera);
    return { changes: watch.changes, picture: compare(host.picture(), expected) };
  });
  // Nobody can make a deleted program current again.
  assert.deepEqual(
    changes.filter((change) => !/CURRENT_PROGRAM was .* and is null$/.test(change)),
    [],
  );
  assertSamePicture(picture);
});

test("the host's transform feedback and its blending of a second buffer work after a guest's frame", async () => {
  const { captured, blended } = await inGlHost(
    async ({ GlHost, frontCamera, oddPieces, squares }) => {
      const host = new GlHost();
      const { gl } = host;
      const guest = await host.createGuest();
      const renderGuest = () => guest.render(squares([255, 0, 0], [3, 3, 0]), frontCamera());

      host.begin();
      oddPieces(gl)
        .find(({ name }) => name === 'active transform feedback')
        .set();
      const place = gl.getUniformLocation(gl.getParameter(gl.CURRENT_PROGRAM), 'place');
      gl.uniform4f(place, 1, 2, 3, 0);
      gl.drawArrays(gl.POINTS, 0, 1);
      renderGuest();
      gl.uniform4f(place, 4, 5, 6, 0);
      gl.drawArrays(gl.POINTS, 0, 1);
      gl.endTransformFeedback();
      const captured = new Float32Array(12);
      gl.getBufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 16, captured);

      // This cannot be read back, so it is seen in a picture: the square, written to both buffers, adds to the second.
      const indexed = gl.getExtension('OES_draw_buffers_indexed');
      if (!indexed) return { captured: [...captured] };
      const target = host.createTarget({ outputs: 2 });
      host.begin(target, { color: [0, 0, 1, 1] });
      gl.blendFunc(gl.ONE, gl.ONE);
      indexed.enableiOES(gl.BLEND, 1);
      renderGuest();
      host.drawSquare([0, 0, 0], [0, 255, 0]);
      return { captured: [...captured], blended: [0, 1].map((output) => host.picture(target, { output }).at(0)) };
    },
    undefined,
    { allow: /READ-usage|not.*_READ usage/ },
  );
  assert.deepEqual(captured, [1, 2, 3, 1, 4, 5, 6, 1, 0, 0, 0, 0]);
  if (blended)
    assert.deepEqual(blended, [
      [0, 255, 0],
      [0, 255, 255],
    ]);
});

for (const antialias of [false, true]) {
  test(`an owner draws the same on a context that was left with odd state (antialias ${antialias})`, async () => {
    const pictures = await inGlHost(async (kit, antialias) => {
      const { GlHost, Picture, compare, createRenderer, fullScene, readPicture, setAllOddly, stage } = kit;
      const { meshes, camera, grow } = fullScene();
      const clean = await stage('webgl2', { size: 33, antialias });
      const host = new GlHost({ width: 33 });
      host.gl.drawBuffers([host.gl.NONE]);
      host.begin(host.createTarget({ width: 5, outputs: 2 }));
      setAllOddly(host.gl);
      const renderer = await createRenderer({ canvas: host.canvas, backend: 'webgl2', antialias });
      renderer.render(meshes, camera);
      grow();
      renderer.render(meshes, camera);
      const shown = Picture.ofCanvas(host.canvas);
      const expected = await clean.draw(meshes, camera);
      return { shown: compare(shown, expected, 0), read: compare(await readPicture(renderer, 33), expected, 0) };
    }, antialias);
    assertSamePictures(pictures, { tolerance: 0 });
  });
}
