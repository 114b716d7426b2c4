// The host's WebGL2 context is lost and restored. The expected pictures come from an owner that lost nothing.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertSamePictures, inGlHost } from './guest-harness.mjs';

const LOSS = { allow: /CONTEXT_LOST_WEBGL/ };

test('a guest tells of a loss and of the return, and draws again only when the host asks', async () => {
  const { events, covered, held, changes, pictures, picked } = await inGlHost(
    async ({ GlHost, StateWatch, compare, fullScene, readPicture, setAllOddly, stage }) => {
      const { meshes, camera, grow } = fullScene();
      const owner = await stage('webgl2', { size: 64 });
      const host = new GlHost();
      const guest = await host.createGuest();
      const result = { events: [], covered: [], held: [], changes: [], pictures: {}, picked: [] };
      for (const type of ['lost', 'restored', 'error']) guest.addEventListener(type, () => result.events.push(type));
      guest.render(meshes, camera);
      for (const round of [0, 1]) {
        const { lost, restore } = host.lose();
        if (round === 0) guest.render(meshes, camera);
        await lost;
        grow();
        guest.render(meshes, camera);
        result.held.push(guest.info.gpuObjects);
        await restore();
        result.covered.push(host.picture().covered);

        // Extensions are new objects now, and the guest has to know their state again.
        host.begin();
        setAllOddly(host.gl);
        const watch = new StateWatch(host.gl);
        await watch.during('render', () => guest.render(meshes, camera));
        result.changes.push(...watch.changes);
        owner.renderer.setClearColor(0, 1);
        result.pictures[`frame ${round}`] = compare(host.picture(), await owner.draw(meshes, camera), 0);
        owner.renderer.setClearColor(0, 0);
        result.pictures[`reading ${round}`] = compare(
          await readPicture(guest, 64),
          await owner.draw(meshes, camera),
          0,
        );
        const [ours, theirs] = [await guest.pick(32, 32), await owner.renderer.pick(32, 32)];
        result.picked.push(ours.object === theirs.object && ours.handle === theirs.handle);
      }
      return result;
    },
    undefined,
    LOSS,
  );
  assert.deepEqual(events, ['lost', 'restored', 'lost', 'restored']);
  assert.deepEqual({ covered, held, picked }, { covered: [0, 0], held: [0, 0], picked: [true, true] });
  assert.deepEqual(changes, []);
  assertSamePictures(pictures, { tolerance: 0 });
});

test('a guest leaves it to the host whether the context is restored, and can be disposed of without it', async () => {
  const { isPrevented, answers, left } = await inGlHost(
    async ({ GlHost, RED, failure, frontCamera, gpu, next, squares }) => {
      const host = new GlHost();
      const guest = await host.createGuest();
      const mesh = squares(RED, [0, 0, 0]);
      guest.render(mesh, frontCamera());
      const pending = [
        () => guest.readPixels(),
        () => guest.pick(32, 32),
        () => guest.compile(squares(RED, [0, 0, 0])),
      ];
      const answers = Promise.all(pending.map(failure));
      const lost = next(host.canvas, 'webglcontextlost');
      host.gl.getExtension('WEBGL_lose_context').loseContext();
      const isPrevented = (await lost).defaultPrevented;
      const result = { isPrevented, answers: [...(await answers), await failure(() => guest.readPixels())] };
      mesh.delete();
      guest.dispose();
      return { ...result, left: gpu.liveObjects };
    },
    undefined,
    LOSS,
  );
  assert.equal(isPrevented, false);
  for (const answer of answers) assert.match(String(answer?.message), /lost/);
  assert.equal(left, 0);
});

test("a host may draw in its own listener for the return, before or after the guest's, or in the guest's event", async () => {
  const { events, changes, pictures } = await inGlHost(
    async ({ GlHost, StateWatch, compare, fullScene, setAllOddly, stage }) => {
      const { meshes, camera } = fullScene();
      const expected = await (await stage('webgl2', { size: 64 })).draw(meshes, camera);
      const host = new GlHost();
      const result = { events: [], changes: [], pictures: {} };
      let watch;
      const redraw = (label) => () => {
        watch?.check(`before ${label}`);
        host.begin();
        guest.render(meshes, camera);
        result.pictures[label] = compare(host.picture(), expected, 0);
        setAllOddly(host.gl);
        watch ??= new StateWatch(host.gl);
        watch.accept();
      };
      host.canvas.addEventListener('webglcontextrestored', redraw('an earlier listener'));
      const guest = await host.createGuest();
      host.canvas.addEventListener('webglcontextrestored', redraw('a later listener'));
      guest.addEventListener('restored', () => queueMicrotask(redraw("the guest's event")));
      for (const type of ['lost', 'restored', 'error']) guest.addEventListener(type, () => result.events.push(type));
      guest.render(meshes, camera);
      await host.lose().restore();
      redraw('afterwards')();
      return { ...result, changes: watch.changes };
    },
    undefined,
    LOSS,
  );
  assert.deepEqual(events, ['lost', 'restored']);
  assert.deepEqual(changes, []);
  assert.equal(Object.keys(pictures).length, 4);
  assertSamePictures(pictures, { tolerance: 0 });
});

test("the host's context may be lost at any call of a guest's frame", async () => {
  const { errors, pictures } = await inGlHost(
    async ({ GlHost, beforeEachGlCall, compare, failure, fullScene, stage }) => {
      const {
        camera,
        meshes: [mesh],
      } = fullScene();
      const expected = await (await stage('webgl2', { size: 32 })).draw(mesh, camera);
      const host = new GlHost({ width: 32 });
      const guest = await host.createGuest();
      let observe;
      beforeEachGlCall((name) => observe?.(name));
      const result = { errors: [], pictures: {} };
      /** Draws into a framebuffer, loses the context at the call that `isFatal` chooses, and then restores it. */
      const loseDuringFrame = async (label, isFatal) => {
        let loss;
        host.begin(host.createTarget({ outputs: 2 }));
        observe = (name) => {
          if (!isFatal(name)) return;
          observe = undefined;
          loss = host.lose();
        };
        const error = await failure(() => guest.render(mesh, camera));
        observe = undefined;
        if (error) result.errors.push(`${label}: ${error.message}`);
        await (loss ?? host.lose()).restore();
      };
      const callsOfFrame = async () => {
        const calls = [];
        await loseDuringFrame('no call', (name) => !calls.push(name));
        return calls;
      };
      const look = (label) => {
        host.begin();
        guest.render(mesh, camera);
        result.pictures[label] = compare(host.picture(), expected, 0);
      };
      await callsOfFrame();
      const ofFirstFrame = await callsOfFrame();
      look('at first');
      const ofLaterFrame = await callsOfFrame();
      // The first call of each name in a frame that makes everything, and the last in one that makes nothing.
      for (const fatal of new Set(ofFirstFrame)) {
        await loseDuringFrame(`the first ${fatal}`, (name) => name === fatal);
        look(fatal);
        let left = ofLaterFrame.filter((name) => name === fatal).length;
        await loseDuringFrame(`the last ${fatal}`, (name) => name === fatal && --left === 0);
      }
      look('at last');
      return result;
    },
    undefined,
    LOSS,
  );
  assert.deepEqual(errors, []);
  assert.ok(pictures.linkProgram && pictures.getParameter);
  assertSamePictures(pictures, { tolerance: 0 });
});
