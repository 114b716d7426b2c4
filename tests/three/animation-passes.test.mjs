// Animated instances in shadows and other passes. The reference is a clone of the character with a mixer of its own.
import { ALL, drawnCrowd } from './crowds.mjs';

drawnCrowd(
  'the shadows of a sun, a spot and a point light follow the pose, also under a still camera',
  async ({ THREE, draw, front, lambert, makeCharacter, scene, crowdOfSix, sun, unlike, wall }) => {
    const crowd = Object.assign(crowdOfSix(makeCharacter({ materials: lambert(0xff8060) })), { beside: [wall] });
    const { mesh } = crowd;
    await crowd.checkPlaying('no shadows');
    const lights = [sun.clone(), new THREE.SpotLight(0xffffff, 120), new THREE.PointLight(0xffffff, 120)];
    // It stands between the crowd and the wall, and sees only the shadows.
    const behind = new THREE.OrthographicCamera(-3.5, 3.5, 3.5, -3.5, 0.01, 1).translateZ(-2.4);
    sun.visible = false;
    for (const light of lights) {
      scene.add(Object.assign(light, { castShadow: true }));
      light.position.set(1.5, 1, 7);
      light.shadow.mapSize.set(256, 256);
      mesh.castShadow = false;
      const unshaded = await draw([mesh, wall], front);
      mesh.castShadow = true;
      crowd.camera = front;
      unlike(light.type, await crowd.check(light.type), unshaded);
      crowd.camera = behind;
      await crowd.check(`${light.type}, out of view`);
      crowd.play(crowd.handles[lights.indexOf(light)], 'Jump', { fade: 0.4 });
      crowd.update(0.21);
      await crowd.check(`${light.type}, out of view and later`);
      scene.remove(light);
    }
  },
  { on: ALL },
);

drawnCrowd('scene.overrideMaterial, subsets and outlines follow the pose', async (kit) => {
  const { THREE, forMeshes, front, lambert, makeCharacter, nodes, same, scene, shownBy, crowdOfSix, unlike } = kit;
  const crowd = crowdOfSix(makeCharacter({ materials: lambert(0xff8060) }));
  const { clones, handles, mesh } = crowd;
  await crowd.check('at rest');
  // Normals as colours and blurred outlines both magnify a fraction of a pixel, so all times here are on samples.
  for (const [i, handle] of handles.entries()) crowd.play(handle, i % 3 ? 'Walk' : 'Wave', { time: (i + 1) / 6 });
  await crowd.check('playing');
  scene.overrideMaterial = new THREE.MeshNormalMaterial();
  await crowd.check('overrideMaterial');
  scene.overrideMaterial = null;

  const chosen = [handles[1], handles[3]];
  const objects = chosen.map((handle) => clones.get(handle).object);
  const subset = Object.assign(mesh.createSubset(chosen), { material: lambert(0x4040ff) });
  const shown = new THREE.Group().add(mesh, subset);
  for (const object of objects) forMeshes(object, (each) => Object.assign(each, { material: subset.material }));
  await crowd.check('a subset', { shown });
  crowd.update(1 / 6);
  await crowd.check('a subset, later', { shown });

  const { outlineNode, outlinePass } = await import('./highlights.mjs');
  const render = await (nodes ? outlineNode : outlinePass)(kit, front);
  const outlined = (object, selected) => shownBy(() => render(selected), [object]);
  const expected = await outlined(crowd.plain(), objects);
  same('an outline', await outlined(shown, [subset]), expected);
  unlike('an outline', await outlined(shown, []), expected);
});
