/**
 * A side of a whole scene is `{ building(models, stage, later?), forest(content, stage), crowd(content, stage) }`.
 * Each returns a view:
 *
 *   all: object  update?(camera)
 *   building: add(model)  remove?(index)  dispose()  drawsAll?
 *   forest: castsOwnShapes?
 *   crowd: boneOf(index, name), and `update` moves its clock on by a frame
 */
import { Building, Forest } from './content.mjs';
import { Crowd } from './crowd.mjs';
import { ours } from './ours.mjs';
import { createStage } from './stage.mjs';
import { sceneWorkloads } from './workloads.mjs';

const CONTENTS = { building: Building, forest: Forest, crowd: Crowd };

const SIDES = {
  three: async (api) =>
    ours(
      await (api === 'webgpu' ? import('../../../../dist/three/webgpu.js') : import('../../../../dist/three/index.js')),
    ),
  wrapper: async () => (await import('./stock.mjs')).stock,
  batched: async () => (await import('./batched.mjs')).batched,
  im2: async () => (await import('./im2.mjs')).im2(false),
  bvh: async () => (await import('./im2.mjs')).im2(true),
};

/** `api` is 'webgl2' or 'webgpu'. */
export async function measureScene({ workload, side: name, size, shape, api, budget }) {
  const side = await SIDES[name](api);
  const content = new CONTENTS[shape](size);
  const startStage = () => createStage(api, content);
  return sceneWorkloads[workload]({ side, content, startStage, budget });
}
