// A guest in the context of three.js, which caches state and is never told to reset it. The expected pictures are of
// stock three.js drawing the same instances with its own InstancedMesh.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertSamePictures, inThreeHost } from './guest-harness.mjs';

/** three.js draws a ring, then come the instances, then three.js draws the rest. */
async function interleave({ compare, readPicture, threeHosts }, parameters) {
  const canReverse = () => document.createElement('canvas').getContext('webgl2').getExtension('EXT_clip_control');
  if (parameters.reversedDepthBuffer && !canReverse()) return null;
  const hosts = await threeHosts(parameters);
  const [ours, stock] = hosts;
  const frame = (host, withInstances) => {
    const { renderer, camera, rings, pane } = host;
    renderer.autoClear = true;
    renderer.render(host.scene(rings[0]), camera);
    renderer.autoClear = false;
    if (withInstances) host.drawInstances();
    renderer.render(host.scene(rings[1], pane), camera);
    return host.picture();
  };
  const result = { pictures: {}, spoiled: [] };
  const steps = {
    'the first frame': (host) => host.grow(15),
    'after growth': (host) => host.grow(25),
    'from elsewhere': (host) => host.moveTo(2),
    'after our material and geometry are disposed of'({ mesh }) {
      for (const each of [mesh.material, mesh.geometry]) each.dispose();
    },
    "after the host's material and texture are disposed of"({ pane, rings: [{ material }] }) {
      for (const each of [pane.material, material, material.map]) each.dispose();
    },
  };
  for (const [label, step] of Object.entries(steps)) {
    for (const host of hosts) step(host);
    const [picture, bare] = [frame(ours, true), frame(stock, false)];
    result.pictures[`${label}:`] = compare(picture, frame(stock, true));
    await ours.guest.pick(48, 48);
    const instances = await readPicture(ours.guest, picture.width);
    if (parameters.antialias) continue;
    const isFree = (i) => instances.pixels[i | 3] === 0;
    result.spoiled.push(picture.pixels.filter((value, i) => isFree(i) && value !== bare.pixels[i]).length);
  }
  ours.guest.dispose();
  return {
    ...result,
    alone: compare(frame(ours, false), frame(stock, false), 0),
    isReversed: ours.camera.reversedDepth,
  };
}

for (const [name, parameters] of [
  ['', {}],
  [', with antialiasing and a stencil buffer', { antialias: true, stencil: true }],
  [', with a reversed depth buffer', { reversedDepthBuffer: true }],
]) {
  test(`frames between those of three.js look as its own instances do, and change no other pixel${name}`, async (t) => {
    const result = await inThreeHost(interleave, parameters);
    if (!result) return t.skip('the browser has no EXT_clip_control');
    assertSamePictures(result.pictures);
    assert.deepEqual(result.spoiled.filter(Boolean), []);
    assertSamePictures({ 'after dispose:': result.alone }, { tolerance: 0 });
    assert.equal(result.isReversed, Boolean(parameters.reversedDepthBuffer));
  });
}

for (const hook of ['onBeforeRender', 'onAfterRender']) {
  test(`a guest draws from ${hook} in the middle of a scene, also in a viewport`, async () => {
    const pictures = await inThreeHost(async ({ compare, threeHosts }, hook) => {
      const hosts = await threeHosts();
      const scenes = hosts.map((host) => host.wholeScene(hook));
      const pictures = {};
      for (const round of [0, 1, 2]) {
        const [picture, expected] = hosts.map((host, i) => {
          host.grow(12);
          host.moveTo(round);
          if (round === 2) host.renderer.setViewport(20, 7, 70, 80);
          host.renderer.render(scenes[i], host.camera);
          return host.picture();
        });
        pictures[`frame ${round}:`] = compare(picture, expected);
      }
      return pictures;
    }, hook);
    assertSamePictures(pictures);
  });
}

for (const samples of [0, 4]) {
  test(`a guest draws linear colour into an EffectComposer's half floats, with ${samples} samples`, async () => {
    const pictures = await inThreeHost(async ({ THREE, compare, threeHosts }, samples) => {
      const passes = ['EffectComposer', 'RenderPass', 'OutputPass'].map(
        (name) => import(`three/addons/postprocessing/${name}.js`),
      );
      const { EffectComposer, RenderPass, OutputPass } = Object.assign({}, ...(await Promise.all(passes)));
      const hosts = await threeHosts();
      const composers = hosts.map((host) => {
        const { width, height } = host.renderer.domElement;
        const target = new THREE.WebGLRenderTarget(width, height, { type: THREE.HalfFloatType, samples });
        const composer = new EffectComposer(host.renderer, target);
        composer.addPass(new RenderPass(host.wholeScene('onAfterRender'), host.camera));
        composer.addPass(new OutputPass());
        host.renderer.toneMapping = THREE.ReinhardToneMapping;
        return composer;
      });
      const pictures = {};
      // The composer swaps its two targets after each frame.
      for (const round of [0, 1, 2]) {
        const [picture, expected] = hosts.map((host, i) => {
          host.grow(12);
          composers[i].render();
          return host.picture();
        });
        pictures[`frame ${round}:`] = compare(picture, expected);
      }
      return pictures;
    }, samples);
    assertSamePictures(pictures);
  });
}
