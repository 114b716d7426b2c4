// Seeded random programs must get the same answers and pictures from our meshes as from stock ones.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DynamicInstancedMesh } from 'myriad-mesh/three';
import { assertClose } from '../node/helpers.mjs';
import { drawn, EVERYWHERE } from './harness.mjs';
import { Program } from './programs.mjs';

test('random programs get the answers of stock meshes', async () => {
  let hits = 0;
  for (let seed = 1; seed <= 150; seed++) {
    const program = new Program(seed, DynamicInstancedMesh, (ours, stock, label) => {
      hits += label.endsWith('ray') ? stock.length : 0;
      assertClose(ours, stock, 2e-3, `seed ${seed}, after\n${program.log.slice(-12).join('\n')}\n`);
    });
    for (let step = 0; step < 120; step++) {
      program.step();
      if (step % 9 === 0) await program.frame(() => {});
    }
  }
  assert.ok(hits > 1000);
});

drawn(
  'random programs give the pictures of stock meshes',
  async ({ DynamicInstancedMesh, camera, renderer, same, scene, snap }) => {
    const { Program } = await import('../programs.mjs');
    const draw = (meshes) => {
      renderer.render(scene.add(...meshes), camera);
      scene.remove(...meshes);
      return snap();
    };
    for (let seed = 1; seed <= 9; seed++) {
      const program = new Program(seed, DynamicInstancedMesh, () => {});
      for (let frame = 0; frame < 25; frame++) {
        const from = program.log.length;
        for (let step = 0; step < 5; step++) program.step();
        same(
          `seed ${seed}, frame ${frame}, after\n${program.log.slice(from).join('\n')}\n`,
          ...(await program.frame(draw)),
        );
      }
    }
  },
  undefined,
  EVERYWHERE,
);

drawn(
  'random programs that rest for some frames after each step give the pictures of stock meshes',
  async ({ DynamicInstancedMesh, camera, renderer, same, scene, snap }) => {
    const { Program } = await import('../programs.mjs');
    const draw = (meshes) => {
      renderer.render(scene.add(...meshes), camera);
      const picture = snap();
      for (let frame = 0; frame < 3; frame++) renderer.render(scene, camera);
      scene.remove(...meshes);
      return picture;
    };
    for (let seed = 11; seed <= 16; seed++) {
      const program = new Program(seed, DynamicInstancedMesh, () => {});
      for (let step = 0; step < 40; step++) {
        program.step();
        same(`seed ${seed}, after\n${program.log.slice(-8).join('\n')}\n`, ...(await program.frame(draw)));
      }
    }
  },
);
