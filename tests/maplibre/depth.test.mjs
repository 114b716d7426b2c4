// Instances among extruded buildings, against the same boxes extruded by the map itself.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inMap } from './harness.mjs';

async function amongBuildings(kit, { ours, layerCount, originIn }) {
  const { Geometry, Layer, boxSource, colorAt, compareRed, extrusion, openMap, pictureOf, pixelOf } = kit;
  // Its south wall, which faces the eye, is at a north of 0.
  const building = { at: [0, 4, 4], size: [20, 8, 8] };
  const boxes = {
    'a metre before the wall': { at: [-6, -1.25, 4], size: [3, 0.5, 3] },
    'a metre behind the wall': { at: [-1, 1.25, 4], size: [3, 0.5, 3] },
    'through the wall': { at: [6, 0, 4], size: [3, 4, 3] },
    'half behind the building': { at: [-6, 10, 4.5], size: [4, 2, 9] },
  };
  const fills = Array.from({ length: layerCount - 4 }, (_, i) => ({
    id: `fill ${i}`,
    type: 'fill',
    source: 'lawn',
    paint: { 'fill-color': '#040', 'fill-antialias': false },
  }));
  const map = await openMap({
    zoom: 18.7,
    center: kit.lngLatOf([-2, 7]),
    sources: {
      lawn: boxSource([{ at: [0, 0, 0], size: [30, 8, 0] }]),
      buildings: boxSource([building]),
      twins: boxSource(Object.values(boxes)),
    },
    layers: [...fills, extrusion('buildings', '#00f'), extrusion('twins', '#f00')],
  });
  const expected = pictureOf(map);
  map.setLayoutProperty('twins', 'visibility', 'none');
  const layer = await Layer.addTo(map, { originIn }, ours === 'before' ? 'buildings' : undefined);
  const empty = compareRed(pictureOf(map), expected);
  layer.add(Object.values(boxes), { geometry: Geometry.box() });
  const picture = pictureOf(map);
  const shown = Object.keys(boxes).filter((name) => colorAt(picture, pixelOf(map, boxes[name].at))[0] === 255);
  layer.beforeRender = (gl, matrix) => {
    gl.depthRange(0, 1);
    return matrix;
  };
  const inFullRange = compareRed(pictureOf(map), expected).different;
  return { ...compareRed(picture, expected), empty, shown, inFullRange, layers: map.getLayersOrder().length };
}

for (const [layerCount, ours, originIn] of [
  [5, 'before', 'camera'],
  [5, 'after', 'mesh'],
  [150, 'before', 'mesh'],
  [150, 'after', 'camera'],
]) {
  const style = `drawn ${ours} them in ${layerCount} layers, origin in the ${originIn}`;
  test(`instances hide buildings and are hidden by them (${style})`, async (context) => {
    const { red, different, empty, shown, inFullRange, layers } = await inMap(amongBuildings, {
      ours,
      layerCount,
      originIn,
    });
    const report = `${different} of ${red} pixels differ, and ${inFullRange} with a depth range of 0 to 1`;
    context.diagnostic(report);
    assert.equal(layers, layerCount);
    assert.equal(empty.different, red, 'the twins are still drawn');
    assert.deepEqual(shown, ['a metre before the wall', 'through the wall']);
    assert.ok(red > 1000 && different <= red * 0.01, report);
    // The map narrows its depth range with each layer, so a guest that reset it would sink into the walls.
    assert.ok(inFullRange > red * 0.05, report);
  });
}
