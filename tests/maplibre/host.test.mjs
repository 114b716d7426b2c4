// The map looks and works as it does without our layer: beside it, after a lost context, and once it has gone.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inMap } from './harness.mjs';

/** What MapLibre prints on dropping a custom layer, and browsers on losing a context. */
const ABOUT_LOSS = /Custom layer with id 'instances' cannot be restored|CONTEXT_LOST_WEBGL|context (was )?lost/i;

async function besideAPlainMap(kit, antialias) {
  const { Layer, busyStyle, changesAround, groundAt, openMap, pattern, settledPictureOf, showIcons } = kit;
  const [map, plain] = await Promise.all([0, 1].map(() => openMap({ ...busyStyle(), antialias })));
  const layer = await Layer.addTo(map, {}, 'over-fill');
  const spots = [
    [60, 170],
    [150, 130],
    [230, 150],
  ];
  const balls = spots.map((spot) => ({ at: groundAt(map, spot), size: 2 }));
  layer.add([balls[0]], { lit: true });
  layer.add([balls[1]], { color: 0xffffff, map: await createImageBitmap(pattern()), side: 'double' });
  layer.add([balls[2]], { transparent: true, opacity: 0.5, blending: 'additive', depthWrite: false });
  const changes = async () => changesAround(await settledPictureOf(map), await settledPictureOf(plain), spots, 14);
  const first = await changes();
  // The map remembers the state it set, and so would not undo what these left between its frames.
  await Promise.all([layer.renderer.pick(...spots[0]), layer.renderer.readPixels()]);
  await layer.renderer.compile(layer.add([], { vertexColors: true, alphaTest: 0.5 }).mesh);
  layer.meshes[1].material.dispose();
  for (const each of [map, plain]) showIcons(each);
  const later = await changes();
  const gl = map.getCanvas().getContext('webgl2');
  return { first, later, error: gl.getError(), multisampled: gl.getParameter(gl.SAMPLES) > 1 };
}

for (const antialias of [false, true]) {
  test(`layers under and over ours keep every pixel away from the instances (antialias ${antialias})`, async () => {
    const { first, later, error, multisampled } = await inMap(besideAPlainMap, antialias);
    assert.deepEqual([first.elsewhere, later.elsewhere, error, multisampled], [0, 0, 0, antialias]);
    assert.ok(first.near > 450 && later.near > 450, `the instances cover ${first.near}, then ${later.near} pixels`);
  });
}

async function loseContext(kit, lifetime) {
  const { Layer, boxSource, compare, createRenderer, extrusion, openMap, pixelOf, settledPictureOf } = kit;
  const map = await openMap({
    sources: { buildings: boxSource([{ at: [0, 3, 2], size: [8, 6, 4] }]) },
    layers: [extrusion('buildings', '#00f')],
  });
  const gl = map.getCanvas().getContext('webgl2');
  const extension = gl.getExtension('WEBGL_lose_context');
  const layer = new Layer();
  const events = [];
  let ready;
  const start = async () => {
    layer.renderer = await createRenderer({ context: gl });
    for (const type of ['lost', 'restored']) layer.renderer.addEventListener(type, () => events.push(type));
  };
  if (lifetime === 'map') ready = start();
  else {
    layer.onAdd = () => {
      ready = start();
    };
    layer.onRemove = () => {
      layer.renderer.dispose();
      layer.renderer = undefined;
    };
  }
  const { mesh, handles } = layer.add([{ at: [0, 0, 2], size: 4 }]);
  const bare = await settledPictureOf(map);
  map.addLayer(layer).on('style.load', () => map.addLayer(layer));
  await ready;
  const before = await settledPictureOf(map);
  const rounds = [];
  for (let round = 0; round < 2; round++) {
    mesh.setInstanceVisible(handles[0], false);
    map.redraw();
    extension.loseContext();
    await map.once('webglcontextlost');
    mesh.setInstanceVisible(handles[0], true);
    // A context cannot be restored from within the event that tells of its loss.
    await new Promise((resolve) => setTimeout(resolve));
    extension.restoreContext();
    await map.once('style.load');
    await ready;
    const { different } = compare(await settledPictureOf(map), before, 0);
    const hit = await layer.renderer.pick(...pixelOf(map, [0, 0, 2]));
    rounds.push({ different, picked: hit?.handle === handles[0] });
  }
  return { drawn: compare(before, bare, 0).different, rounds, events };
}

for (const [lifetime, name] of [
  ['map', 'one renderer that outlives the layer'],
  ['layer', 'a renderer made in onAdd and disposed of in onRemove'],
]) {
  test(`a layer added again after a lost context draws and picks as before, with ${name}`, async () => {
    const { drawn, rounds, events } = await inMap(loseContext, lifetime, { allow: ABOUT_LOSS });
    assert.ok(drawn > 300, `the instance covers ${drawn} pixels`);
    assert.deepEqual(rounds, Array(2).fill({ different: 0, picked: true }));
    if (lifetime === 'map') assert.deepEqual(events, ['lost', 'restored', 'lost', 'restored']);
  });
}

test('the map goes on as a plain one once the layer is removed and all of ours is freed', async () => {
  const result = await inMap(async ({ Layer, busyStyle, compare, openMap, settledPictureOf, showIcons }) => {
    const [map, plain] = await Promise.all([0, 1].map(() => openMap(busyStyle())));
    const different = async () => compare(await settledPictureOf(map), await settledPictureOf(plain), 0).different;
    const layer = await Layer.addTo(map, {}, 'over-fill');
    const { mesh } = layer.add([{ at: [0, 0, 2], size: 4 }]);
    layer.onRemove = () => {
      mesh.geometry.dispose();
      mesh.material.dispose();
      mesh.delete();
      layer.renderer.dispose();
    };
    const drew = (await different()) > 300;
    map.removeLayer(layer.id);
    const removed = await different();
    for (const each of [map, plain]) showIcons(each.jumpTo({ zoom: 18.2, bearing: 50 }));
    const moved = await different();
    const gl = map.getCanvas().getContext('webgl2');
    return { drew, removed, moved, error: gl.getError(), lost: gl.isContextLost() };
  });
  assert.deepEqual(result, { drew: true, removed: 0, moved: 0, error: 0, lost: false });
});
