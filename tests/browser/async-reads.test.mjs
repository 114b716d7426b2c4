// `pick` and `readPixels` leave the main thread free while the GPU works.
import assert from 'node:assert/strict';
import { ALL_ROLES, inRoles, WEBGL2_ROLES } from './roles.mjs';

const [BLACK, RED] = [
  [0, 0, 0],
  [255, 0, 0],
];

inRoles(
  WEBGL2_ROLES,
  'a read goes into a pixel buffer, and is fetched only once its fence is signalled',
  async (kit, role) => {
    const { DynamicInstancedMesh, Geometry, Material, Picture, callsUntil, named, questions, slow, tally } = kit;
    const { renderer, render, isGuest } = await kit.stageAs(role);
    const GL = WebGL2RenderingContext;
    const mesh = new DynamicInstancedMesh(Geometry.plane(), new Material({ color: 0xff0000, lit: false }));
    const [, handle] = mesh.addInstances({ positions: [-2, 2, 0, 2, 2, 0] });
    render(mesh);
    const pick = async () => (await renderer.pick(48, 16))?.handle === handle;
    const readPixels = async () => {
      const picture = new Picture(await renderer.readPixels(), 64, 64);
      return [picture.at(2, 2), picture.at(2, -2)];
    };
    const reads = [];
    for (const read of [pick, pick, readPixels, readPixels]) {
      const outcome = {};
      const calls = await callsUntil(async (log) => {
        slow.busy = true;
        const reading = kit.watched(read());
        outcome.inCall = tally(questions(log, isGuest));
        outcome.flushed = named(log.slice(log.findIndex(({ name }) => name === 'fenceSync')), /^flush$/).length > 0;
        await slow.refuse(3);
        outcome.whileBusy = Object.keys(tally(questions(log, isGuest)));
        outcome.early = reading.settled;
        slow.busy = false;
        outcome.answer = await reading.promise;
      });
      const polls = named(calls, /^clientWaitSync$/);
      const signalled = polls.find(({ result }) => [GL.ALREADY_SIGNALED, GL.CONDITION_SATISFIED].includes(result));
      outcome.flushed ||= polls.some(({ parameters }) => parameters[1] & GL.SYNC_FLUSH_COMMANDS_BIT);
      outcome.timeouts = [...new Set(polls.map(({ parameters }) => parameters[2]))];
      outcome.order = named(calls, /^(readPixels|fenceSync|getBufferSubData)$/).map(({ name }) => name);
      outcome.intoBuffer = typeof named(calls, /^readPixels$/)[0].parameters[6] === 'number';
      outcome.afterSignal = tally(questions(calls.slice(calls.indexOf(signalled) + 1), isGuest));
      outcome.fencesDeleted = named(calls, /^deleteSync$/).length;
      reads.push(outcome);
    }
    return reads;
  },
  (reads, role) => {
    for (const [i, { afterSignal, ...outcome }] of reads.entries()) {
      assert.deepEqual(outcome, {
        inCall: { readPixels: 1 },
        flushed: true,
        whileBusy: ['readPixels', 'clientWaitSync'],
        early: false,
        answer: i < 2 ? true : [RED, BLACK],
        timeouts: [0],
        order: ['readPixels', 'fenceSync', 'getBufferSubData'],
        intoBuffer: true,
        fencesDeleted: 1,
      });
      // An owner's first pick makes its target. A guest leaves the error flags to its host.
      const checks = i === 0 && role === 'webgl2' ? { getError: 1 } : {};
      assert.deepEqual(afterSignal, { getBufferSubData: 1, ...checks }, `read ${i}`);
    }
  },
);

inRoles(
  ALL_ROLES,
  'many reads under way at once each give the frame that was the last when they were asked for',
  async ({ DynamicInstancedMesh, Geometry, Material, Picture, at, gpu, slow, stageAs }, role) => {
    const { renderer, render, isGuest } = await stageAs(role);
    const material = new Material({ lit: false });
    const meshes = [0, 1].map(() => new DynamicInstancedMesh(Geometry.plane(), material));
    const handles = meshes.map((mesh) => mesh.addInstance(at(0)));
    const round = async () => {
      slow.busy = true;
      const frames = [];
      for (let i = 0; i < 12; i++) {
        const [mesh, handle] = [meshes[i % 2], handles[i % 2]];
        const [x, y] = [(i % 4) * 2 - 3, Math.floor(i / 4) * 2 - 3];
        const size = isGuest || i % 3 ? 64 : 32;
        if (!isGuest) renderer.setSize(size, size);
        mesh.setInstanceMatrix(handle, at(x, y));
        mesh.setInstanceColor(handle, 0x800000 + i * 20);
        render(mesh);
        const [column, row] = [(x + 4) / 8, (4 - y) / 8].map((share) => share * size);
        const answers = Promise.all([renderer.pick(column, row), renderer.readPixels(), renderer.pick(column, 1)]);
        frames.push(
          answers.then(([hit, pixels, miss]) => {
            const picture = new Picture(pixels, size, size);
            const found = hit?.object === mesh && hit.handle === handle;
            return [found, miss, picture.at(x, y), (picture.covered / size ** 2) * 64];
          }),
        );
        if (i % 5 === 4) await new Promise((resolve) => setTimeout(resolve));
      }
      slow.busy = false;
      return Promise.all(frames);
    };
    const first = await round();
    const held = gpu.liveObjects;
    return { rounds: [first, await round()], gained: gpu.liveObjects - held };
  },
  (result) => {
    const frames = Array.from({ length: 12 }, (_, i) => [true, null, [128, 0, i * 20], 1]);
    assert.deepEqual(result, { rounds: [frames, frames], gained: 0 });
  },
);

inRoles(
  ALL_ROLES,
  'a pick under way gives null for an instance that is removed, or a mesh that is deleted, meanwhile',
  async ({ DynamicInstancedMesh, Geometry, at, stageAs }, role) => {
    const { renderer, render } = await stageAs(role);
    const [kept, doomed] = [0, 1].map(() => new DynamicInstancedMesh(Geometry.plane()));
    const [removed, last] = kept.addInstances({ positions: [-2, 0, 0, 0, 0, 0] });
    doomed.addInstance(at(2));
    render([kept, doomed]);
    const picks = [16, 32, 48].map((column) => renderer.pick(column, 32));
    kept.removeInstance(removed);
    doomed.delete();
    render(kept);
    return (await Promise.all(picks)).map((hit) => hit && hit.handle === last);
  },
  (picks) => assert.deepEqual(picks, [null, true, null]),
);

inRoles(
  WEBGL2_ROLES,
  'reads under way at dispose() still give their answers, and then nothing is left',
  async ({ DynamicInstancedMesh, Geometry, Material, Picture, at, callsUntil, gpu, slow, stageAs, tally }, role) => {
    const { renderer, render } = await stageAs(role);
    const mesh = new DynamicInstancedMesh(Geometry.plane(), new Material({ color: 0xff0000, lit: false }));
    const handle = mesh.addInstance(at(2, 2));
    let answers;
    render(mesh);
    const { fenceSync, deleteSync } = tally(
      await callsUntil(async () => {
        slow.busy = true;
        const reads = [renderer.pick(48, 16), renderer.readPixels()];
        await slow.refuse(2);
        reads.push(renderer.pick(16, 16));
        renderer.dispose();
        slow.busy = false;
        answers = await Promise.all(reads);
      }),
    );
    const [hit, pixels, miss] = answers;
    const picture = new Picture(pixels, 64, 64);
    return [hit?.handle === handle, miss, picture.at(2, 2), picture.covered, gpu.liveObjects, fenceSync - deleteSync];
  },
  (result) => assert.deepEqual(result, [true, null, RED, 64, 0, 0]),
);

inRoles(
  WEBGL2_ROLES,
  'reads under way reject when the context is lost, and their polling ends',
  async ({ DynamicInstancedMesh, Geometry, callsUntil, failure, slow, stageAs }, role) => {
    const { renderer, render, lose } = await stageAs(role);
    render(new DynamicInstancedMesh(Geometry.plane(), undefined, 1));
    slow.busy = true;
    const reads = [failure(() => renderer.pick(32, 32)), failure(() => renderer.readPixels())];
    await slow.refuse(2);
    lose();
    const errors = await Promise.all(reads);
    const pause = () => new Promise((resolve) => setTimeout(resolve, 60));
    await pause();
    return { errors, later: (await callsUntil(pause)).map(({ name }) => name) };
  },
  ({ errors, later }) => {
    assert.match(errors[0]?.message, /^pick: .*lost/);
    assert.match(errors[1]?.message, /^readPixels: .*lost/);
    assert.deepEqual(later, []);
  },
  { allow: /CONTEXT_LOST_WEBGL/ },
);
