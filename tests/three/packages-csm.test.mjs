// Cascaded shadow maps, by three.js's addon for each renderer.
import { drawnCrowd } from './crowds.mjs';
import { BATCHED, drawn } from './harness.mjs';

drawn(
  'each class casts and receives cascaded shadows as a stock mesh does, as the camera and the cascades move',
  async (kit) => {
    const { draw, same, unlike } = kit;
    const { createAvenue } = await import('../packages/cascades.mjs');
    const { camera, csm, ground, ours, show, stock } = await createAvenue(kit);
    const compareAll = async (label) => {
      const expected = await show(stock);
      for (const [name, mesh] of Object.entries(ours)) same(`${name} ${label}`, await show(mesh), expected);
      return expected;
    };
    // CSMShadowNode makes its lights in its first frame.
    await draw([stock, ground], camera);
    const first = await compareAll('at first');
    for (const [i, { shadow }] of csm.lights.entries()) {
      shadow.intensity = 0;
      unlike(`the shadows of cascade ${i}`, await show(stock), first);
      shadow.intensity = 1;
    }
    camera.position.x += 2;
    csm.maxFar = 18;
    csm.updateFrustums();
    unlike('the move', await compareAll('after the move'), first);
  },
  undefined,
  BATCHED,
);

drawnCrowd('the cascaded shadows of a crowd follow its poses, as those of stock characters do', async (kit) => {
  const { crowdOfSix, draw, front, makeCharacter, unlike, wall } = kit;
  const { addCascades } = await import('../packages/cascades.mjs');
  const { material, update } = await addCascades(kit, front);
  wall.material = material();
  const crowd = Object.assign(crowdOfSix(makeCharacter({ materials: material() })), { beside: [wall] });
  crowd.mesh.receiveShadow = true;
  update();
  // CSMShadowNode makes its lights in its first frame.
  await draw(wall, front);
  const unshaded = await crowd.checkPlaying('without casting');
  crowd.mesh.castShadow = true;
  unlike('the shadows', await crowd.checkPlaying('casting'), unshaded);
});
