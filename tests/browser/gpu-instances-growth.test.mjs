// How GPU instances grow, up to the limits.
import assert from 'node:assert/strict';
import { testNeeding } from '../support/browsers.mjs';
import { IDENTITY, NUMBERED, update } from './gpu-snippets.mjs';
import { inPage } from './harness.mjs';

const test = testNeeding('webgpu');

test('children without room are counted and cause growth, and never displace what JavaScript sends', async () => {
  const shaders = {
    spawn: NUMBERED,
    update: update(`
      if ((*instance).data.y == 0) { for (var i = 0; i < i32(params[0]); i++) { emit(Instance(${IDENTITY}, vec4f(1), vec4f(-1, 1, 0, 0))); } }
      return true;`),
  };
  const [first, second, third] = await inPage(async ({ GPUDynamicInstances, Geometry, stage }, shaders) => {
    const { renderer } = await stage('webgpu');
    const particles = new GPUDynamicInstances(renderer, Geometry.box(), undefined, { capacity: 64, ...shaders });
    const summary = async () => {
      const { count, dropped, data } = await particles.read();
      const parents = data.filter((id, i) => i % 4 === 0 && id >= 0).length;
      return { count, dropped, parents, capacity: particles.capacity };
    };
    particles.emit(10).step(1).params[0] = 20;
    particles.step(1).params[0] = 0;
    // The buffers are full by now, which JavaScript cannot know yet.
    particles
      .emit(5)
      .step(1)
      .addInstances({ positions: [1, 2, 3] });
    const results = [await summary()];
    particles.params[0] = 8;
    particles.step(1);
    results.push(await summary());
    return [...results, { count: particles.count, dropped: particles.dropped }];
  }, shaders);
  assert.deepEqual(first, { count: 70, dropped: 210 - 64, parents: 16, capacity: 210 });
  assert.deepEqual(second, { count: 70 + 16 * 8, dropped: 146, parents: 16, capacity: 210 });
  assert.deepEqual(third, { count: 198, dropped: 146 });
});

for (const breeds of [false, true]) {
  test(`a steady fountain ${breeds ? 'with' : 'without'} children stops growing, with nobody reading it`, async () => {
    const child = 'if ((*instance).data.z == 0) { var c = *instance; c.data = vec4f(0, 0, 1, 0); emit(c); }';
    const shaders = {
      spawn: NUMBERED,
      update: update(
        `(*instance).data.y += 1; if ((*instance).data.y < 5) { return true; } ${breeds ? child : ''} return false;`,
      ),
    };
    const { count, capacity, bytes } = await inPage(async ({ GPUDynamicInstances, Geometry, gpu, stage }, shaders) => {
      const { renderer } = await stage('webgpu');
      const particles = new GPUDynamicInstances(renderer, Geometry.box(), undefined, { capacity: 16, ...shaders });
      const before = renderer.info.gpuBytes;
      for (let frame = 0; frame < 200; frame++) {
        particles.emit(100).step(1);
        await gpu.settle();
      }
      const { count } = await particles.read();
      return { count, capacity: particles.capacity, bytes: renderer.info.gpuBytes - before };
    }, shaders);
    assert.equal(count, breeds ? 1000 : 500);
    // 20,000 were emitted in all.
    assert.ok(capacity <= count * 4, `capacity ${capacity}`);
    assert.ok(bytes <= count * 6 * 200, `${bytes} bytes`);
  });
}

test('a step uploads under 1 kB, growth copies on the GPU, and dispose leaves no buffer and no memory', async () => {
  const result = await inPage(async ({ GPUDynamicInstances, Geometry, Material, gpu, memoryStats, stage }, spawn) => {
    const { renderer, draw } = await stage('webgpu');
    const [geometry, material] = [Geometry.box(), new Material()];
    const use = async () => {
      const particles = new GPUDynamicInstances(renderer, geometry, material, { spawn });
      const capacities = [particles.capacity];
      await particles.emit(1000).step(1).read();
      const growth = gpu.during(() => particles.emit(100).step(1));
      capacities.push(particles.capacity, particles.emit(9000).capacity, particles.reserve(30000).capacity);
      await draw(particles);
      const step = gpu.during(() => particles.step(1));
      particles.reserve(40000).dispose();
      const objects = gpu.liveObjects;
      await draw([]);
      return { capacities, growth, step, objects, bytes: memoryStats().bytesInUse };
    };
    const once = await use();
    const twice = await use();
    renderer.dispose();
    return { once, twice, left: gpu.liveObjects };
  }, NUMBERED);
  const { once, twice, left } = result;
  assert.deepEqual(once.capacities, [1024, 2048, 10100, 30000]);
  for (const { uploaded, uniforms } of [once.step, once.growth]) assert.ok(uploaded + uniforms < 1000);
  assert.ok(once.growth.copied >= 1000 * 96);
  assert.deepEqual([twice.objects, twice.bytes, left], [once.objects, once.bytes, 0]);
});

test(
  'more than 2,097,152 instances are spawned and updated',
  async () => {
    const shaders = { spawn: NUMBERED, update: update('return (*instance).data.x % 1000 == 0;') };
    const { full, ids } = await inPage(async ({ GPUDynamicInstances, Geometry, gpu, stage }, shaders) => {
      const particles = new GPUDynamicInstances((await stage('webgpu')).renderer, Geometry.box(), undefined, shaders);
      const until = async (count) => {
        while (count(particles.count)) await gpu.settle();
        return particles.count;
      };
      particles.emit(2_200_000).step(1);
      const full = await until((count) => count === 0);
      particles.step(1);
      await until((count) => count === full);
      return { full, ids: [...(await particles.read()).data.filter((_, i) => i % 4 === 0).sort()] };
    }, shaders);
    assert.equal(full, 2_200_000);
    assert.deepEqual(
      ids,
      Array.from({ length: 2200 }, (_, i) => i * 1000),
    );
  },
  'largeBindings',
);

test('with fewer workgroups than instances need, each is still added, spawned, updated and culled', async () => {
  const shaders = { spawn: NUMBERED, update: update('return (*instance).data.x % 2 == 0;') };
  const result = await inPage(async ({ GPUDynamicInstances, Geometry, stage }, shaders) => {
    // The real limit takes 8,388,480 instances to reach.
    const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
    GPUComputePassEncoder.prototype.dispatchWorkgroups = function (groups) {
      dispatchWorkgroups.call(this, Math.min(groups, 2));
    };
    const { renderer, camera } = await stage('webgpu', { size: 16 });
    const particles = new GPUDynamicInstances(renderer, Geometry.plane(), undefined, shaders).emit(1000).step(1);
    const data = Array.from({ length: 4000 }, (_, i) => (i % 4 === 0 ? 1000 + i / 4 : 0));
    particles.addInstances({ positions: Array(3000).fill(100), data }).step(1);
    renderer.render(particles, camera);
    const ids = [...(await particles.read()).data.filter((_, i) => i % 4 === 0).sort()];
    renderer.render(particles, camera);
    return { ids, drawn: renderer.info.instancesDrawn };
  }, shaders);
  assert.deepEqual(result, { ids: Array.from({ length: 1000 }, (_, i) => i * 2), drawn: 500 });
});

test("past the device's limit it refuses with the limit's name, and past maxCapacity it counts what is dropped", async () => {
  const result = await inPage(async ({ GPUDynamicInstances, Geometry, failure, stage }) => {
    Object.defineProperty(GPUSupportedLimits.prototype, 'maxStorageBufferBindingSize', { get: () => 64 * 5000 });
    const { renderer } = await stage('webgpu');
    const create = (options) => new GPUDynamicInstances(renderer, Geometry.box(), undefined, options);
    const particles = create();
    const refusals = [
      await failure(() => create({ maxCapacity: 5001 })),
      await failure(() => particles.emit(5001)),
      await failure(() => particles.reserve(5001)),
    ];
    const small = create({ maxCapacity: 10 }).emit(8);
    const tooMany = await failure(() => small.addInstances({ positions: Array(9).fill(0) }));
    const { count, dropped } = await small
      .step(1)
      .emit(5)
      .step(1)
      .addInstances({ positions: [0, 0, 0] })
      .read();
    return { refusals, tooMany, small: [count, dropped], most: (await particles.emit(5000).step(1).read()).count };
  });
  for (const { name, message } of result.refusals) {
    assert.equal(name, 'RangeError');
    assert.match(message, /maxStorageBufferBindingSize.*5001/);
  }
  assert.match(result.tooMany.message, /addInstances.*11 exceeds maxCapacity/);
  assert.deepEqual(result.small, [10, 4]);
  assert.equal(result.most, 5000);
});
