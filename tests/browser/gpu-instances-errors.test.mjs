// What GPU instances refuse.
import assert from 'node:assert/strict';
import { testNeeding } from '../support/browsers.mjs';
import { NUMBERED, update } from './gpu-snippets.mjs';
import { inPage, WGSL_COMPLAINTS } from './harness.mjs';

const test = testNeeding('webgpu');

const WITH_ERROR = { allow: new RegExp(`WebGPU|${WGSL_COMPLAINTS.source}`) };

test("an error in the WGSL is reported with the user's own line, and the renderer goes on", async () => {
  const cases = [
    [{ spawn: NUMBERED, update: update('\n\nreturn nonsense;\n') }, /^GPUDynamicInstances: update, line 3: .*nonsense/],
    [{ spawn: `\n${NUMBERED.replace('f32(serial)', 'serial')}` }, /^GPUDynamicInstances: spawn, line 2: /],
    [{ spawn: `\n\n${NUMBERED.slice(0, -1)}` }, /^GPUDynamicInstances: spawn, line 3: /],
    [{ update: 'fn updaet() {}' }, /^GPUDynamicInstances: spawn or update: .*['`]update['`]/],
    // These two compile, and fail only as pipelines.
    [
      { update: `override alive: bool;\n${update('return alive;')}` },
      /^GPUDynamicInstances: spawn or update: .*overrid/i,
    ],
    [
      { update: `@group(1) @binding(0) var<uniform> limit: f32;\n${update('return dt < limit;')}` },
      /^GPUDynamicInstances: spawn or update: .*group/i,
    ],
  ];
  const results = await inPage(
    async ({ GPUDynamicInstances, DynamicInstancedMesh, Geometry, Material, failure, stage }, sources) => {
      const { renderer, draw } = await stage('webgpu');
      const mesh = new DynamicInstancedMesh(Geometry.box(), new Material({ lit: false }), 1);
      const results = [];
      for (const shaders of sources) {
        const particles = new GPUDynamicInstances(renderer, Geometry.box(), undefined, shaders);
        const heard = new Promise((resolve) => particles.addEventListener('error', resolve));
        const read = await failure(() => particles.emit(3).step(1).read());
        const messages = [(await heard).error, read, await failure(() => particles.step(1))].map((e) => e?.message);
        results.push({ messages, pixel: (await draw([particles, mesh])).at(0) });
      }
      return results;
    },
    cases.map(([shaders]) => shaders),
    WITH_ERROR,
  );
  for (const [i, { messages, pixel }] of results.entries()) {
    for (const message of messages) assert.match(message, cases[i][1]);
    assert.deepEqual(pixel, [255, 255, 255]);
  }
});

test('misuse gets an error that names the method, and changes nothing', async () => {
  const { errors, count, capacity, picks } = await inPage(async (kit) => {
    const { GPUDynamicInstances, DynamicInstancedMesh, Geometry, failure, stage } = kit;
    const { renderer, camera } = await stage('webgpu');
    const other = await stage('webgpu');
    const webgl2 = await stage('webgl2');
    const box = Geometry.box();
    const create = (options, on = renderer) => new GPUDynamicInstances(on, box, undefined, options);
    const particles = create({ capacity: 2 }).addInstances({ positions: [0, 0, 5] });
    const [gone, orphan] = [create(), create({}, other.renderer)];
    gone.dispose();
    const errors = [];
    for (const action of [
      () => create({}, webgl2.renderer),
      () => create({}, {}),
      () => create({ capcity: 3 }),
      () => create({ capacity: 9, maxCapacity: 8 }),
      () => create({ spawn: 3 }),
      () => particles.emit(-1),
      () => particles.step(Number.NaN),
      () => particles.step(),
      () => particles.addInstances({ positions: [0, 0, 0, 1, 1, 1, 2, 2, Number.NaN] }),
      () => particles.addInstances({ positions: [0, 0, 0], data: [1] }),
      () => other.renderer.render(particles, camera),
      () => gone.read(),
      () => renderer.render(gone, camera),
      () => other.renderer.dispose() ?? orphan.step(1),
    ]) {
      const { name, message } = (await failure(action)) ?? {};
      errors.push(`${name} ${message}`);
    }
    orphan.dispose();
    const mesh = new DynamicInstancedMesh(box, undefined, 1);
    const picks = [];
    for (const drawn of [particles, [particles, mesh]]) {
      renderer.render(drawn, camera);
      picks.push((await renderer.pick(64, 64))?.object === mesh);
    }
    return { errors, picks, count: (await particles.step(1).read()).count, capacity: particles.capacity };
  });
  const expected = [
    /^Error new GPUDynamicInstances: .*WebGL2.*use DynamicInstancedMesh/,
    /^TypeError new GPUDynamicInstances: renderer/,
    /^TypeError new GPUDynamicInstances: .*capcity/,
    /^RangeError new GPUDynamicInstances: capacity = 9 exceeds maxCapacity/,
    /^TypeError new GPUDynamicInstances: spawn is 3/,
    /^RangeError emit: count is -1/,
    /^RangeError step: dt = NaN/,
    /^TypeError step: dt is undefined/,
    /^RangeError addInstances: positions\[8\] = NaN/,
    /^RangeError addInstances: data is an array of length 1/,
    /^TypeError render: .*another renderer/,
    /^TypeError read: .*disposed of/,
    /^TypeError render: .*disposed of/,
    /^TypeError step: this renderer has been disposed of/,
  ];
  for (const [i, error] of errors.entries()) assert.match(error, expected[i]);
  assert.deepEqual([count, capacity, picks], [1, 2, [false, true]]);
});

test('listeners may use the instances, and dispose of them or of the renderer', async () => {
  const result = await inPage(
    async ({ GPUDynamicInstances, Geometry, Material, failure, gpu, memoryStats, stage }, faulty) => {
      const { loseGpu, next, nextTask } = await import('./gpu-faults.mjs');
      const [box, material] = [Geometry.box(), new Material({ lit: false })];
      const result = { refusals: [], counts: [], held: [] };
      for (const disposed of ['particles', 'renderer']) {
        const ours = await stage('webgpu', { size: 16 });
        const { renderer, camera } = ours;
        const create = (options) => new GPUDynamicInstances(renderer, box, material, options).emit(2).step(1);
        const kept = create();
        kept.addEventListener('lost', () => {
          renderer.render(
            kept
              .reserve(3000)
              .emit(5)
              .step(1)
              .addInstances({ positions: [0, 0, 0] }),
            camera,
          );
        });
        const doomed = create();
        doomed.addEventListener('lost', () => doomed.dispose());
        await loseGpu(ours).restore();
        result.counts.push((await kept.step(1).read()).count, doomed.isDeleted());

        const particles = create({ update: faulty });
        let refusal;
        particles.addEventListener('error', () => {
          refusal = failure(() => particles.step(1));
          renderer.render([particles, kept], camera);
          ({ particles, renderer })[disposed].dispose();
        });
        await next(particles, 'error');
        result.refusals.push((await refusal).message);
        for (const each of [particles, kept, renderer]) each.dispose();
        await gpu.settle();
        await nextTask();
        result.held.push([gpu.liveObjects, memoryStats().bytesInUse]);
      }
      return result;
    },
    update('return nonsense;'),
    WITH_ERROR,
  );
  assert.deepEqual(result.counts, [5 + 1, true, 5 + 1, true]);
  for (const refusal of result.refusals) assert.match(refusal, /update, line 1: .*nonsense/);
  assert.deepEqual(result.held, Array(2).fill([0, result.held[0][1]]));
});
