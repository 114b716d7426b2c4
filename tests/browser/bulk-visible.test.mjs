import assert from 'node:assert/strict';
import { onBothClasses } from './harness.mjs';

onBothClasses(
  'bulk visibility decides what each frame draws and picks, culled or not',
  async ({ Geometry, Material, Mesh, seeded, stage }, backend) => {
    const { draw, renderer } = await stage(backend);
    const random = seeded(9);
    const places = Array.from({ length: 64 }, (_, i) => [(i % 8) - 3.5, (i >> 3) - 3.5, 0]);
    const options = Mesh.prototype.removeGroup ? { chunkSize: 16 } : {};
    const frames = [];
    for (const perObjectFrustumCulled of [false, true]) {
      const mesh = Object.assign(new Mesh(Geometry.plane(), new Material({ lit: false }), options), {
        perObjectFrustumCulled,
      });
      // The first half is drawn before the mesh has any visibility to upload.
      const visible = places.map((_, i) => i < 32 || random() < 0.5);
      const handles = [...mesh.addInstances({ positions: places.slice(0, 32).flat() })];
      await draw(mesh);
      handles.push(...mesh.addInstances({ positions: places.slice(32).flat(), visible: visible.slice(32) }));
      for (let frame = 0; frame < 4; frame++) {
        const picture = await draw(mesh);
        const picked = [];
        for (const i of [visible.indexOf(true), visible.indexOf(false)])
          picked.push((await renderer.pick(64 + 16 * places[i][0], 64 - 16 * places[i][1]))?.handle === handles[i]);
        frames.push({ drawn: places.map(([x, y]) => picture.at(x, y)[0] > 0), visible: [...visible], picked });
        const chosen = [...places.keys()].filter(() => random() < 0.4).reverse();
        for (const i of chosen) visible[i] = !visible[i];
        mesh.updateInstances(
          chosen.map((i) => handles[i]),
          { visible: Uint8Array.from(chosen, (i) => visible[i]) },
        );
      }
    }
    return frames;
  },
  (frames) => {
    for (const { drawn, visible, picked } of frames) assert.deepEqual([drawn, picked], [visible, [true, false]]);
  },
);
