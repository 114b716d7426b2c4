// A getter among a call's arguments may make a bulk call, which uses the same scratch space and temporary memory.
import assert from 'node:assert/strict';
import { testNeeding } from '../support/browsers.mjs';
import { inPage, onBothBackends } from './harness.mjs';

onBothBackends(
  "a getter among a material's snippets may make a bulk call",
  async ({ DynamicInstancedMesh, Geometry, Material, stage }, backend) => {
    const { draw } = await stage(backend);
    const snippets = {
      vertex: 'color.r = 0.0;',
      get fragment() {
        new DynamicInstancedMesh().addInstances({ positions: [0, 0, 0] });
        return 'color.g = 0.0;';
      },
    };
    const material = new Material({ lit: false, shader: { glsl: snippets, wgsl: snippets } });
    return (await draw(new DynamicInstancedMesh(Geometry.plane(), material, 1))).at(0, 0);
  },
  (color) => assert.deepEqual(color, [0, 0, 255]),
);

testNeeding('webgpu')('a getter among the options or the data of GPU instances may make a bulk call', async () => {
  const rows = await inPage(async ({ DynamicInstancedMesh, GPUDynamicInstances, Geometry, stage }) => {
    const { renderer } = await stage('webgpu');
    const afterBulkCall = (value) => {
      new DynamicInstancedMesh().addInstances({ positions: [0, 0, 0] });
      return value;
    };
    const instances = new GPUDynamicInstances(renderer, Geometry.box(), undefined, {
      spawn: 'fn spawn(serial: u32) -> Instance { return Instance(mat4x4f(), vec4f(1), vec4f(9)); }',
      get update() {
        return afterBulkCall('fn update(instance: ptr<function, Instance>, dt: f32) -> bool { return true; }');
      },
    });
    instances.addInstances({
      positions: [1, 2, 3],
      get data() {
        return afterBulkCall([5, 6, 7, 8]);
      },
    });
    const { matrices, data } = await instances.read();
    return [[...matrices.subarray(12, 15)], [...data]];
  });
  assert.deepEqual(rows, [
    [1, 2, 3],
    [5, 6, 7, 8],
  ]);
});
