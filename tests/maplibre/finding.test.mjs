// `pick` and rays find instances at the pixels where the map puts their coordinates.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inEachPlacing, inMap } from './harness.mjs';

async function pickSquares({ Geometry, Layer, openMap, pictureOf, pixelOf }, { pixelRatio, originIn }) {
  const map = await openMap({ pixelRatio, antialias: true });
  const layer = await Layer.addTo(map, { originIn });
  const squares = [-8, 0, 7].map((east) => ({ at: [east, east / 4 - 3, 0], size: 4 }));
  const { mesh, handles } = layer.add(squares, { geometry: Geometry.plane() });
  const { width } = pictureOf(map);
  const indexAt = async (east, north) => {
    const hit = await layer.renderer.pick(...pixelOf(map, [east, north, 0]));
    return hit && hit.object === mesh && handles.indexOf(hit.handle);
  };
  // A square's middle, and then 30 cm, about 2 pixels, either side of its east and south edges.
  const probes = squares.flatMap(({ at: [x, y] }) => [
    indexAt(x, y),
    indexAt(x + 1.7, y),
    indexAt(x + 2.3, y),
    indexAt(x, y - 1.7),
    indexAt(x, y - 2.3),
  ]);
  return { width, found: await Promise.all(probes) };
}

for (const [pixelRatio, originIn] of [
  [1, 'camera'],
  [2, 'camera'],
  [2, 'mesh'],
]) {
  test(`pick takes the map's CSS pixels (pixel ratio ${pixelRatio}, origin in the ${originIn})`, async () => {
    const { width, found } = await inMap(pickSquares, { pixelRatio, originIn }, { deviceScaleFactor: pixelRatio });
    assert.equal(width, 320 * pixelRatio);
    assert.deepEqual(
      found,
      [0, 1, 2].flatMap((index) => [index, index, null, index, null]),
    );
  });
}

inEachPlacing(
  "a ray through a pixel hits the instance there, at its distance from the map's eye",
  { zoom: 20 },
  ({ Geometry, HEIGHT, WIDTH, distanceBetween, eyeOf, pixelOf }, map, layer) => {
    const boxes = [-4, 0, 4].map((east) => ({ at: [east, east / 2, 0.5], size: 1 }));
    const { mesh, handles } = layer.add(boxes, { geometry: Geometry.box() });
    map.redraw();
    const cast = (point) => {
      const [x, y] = pixelOf(map, point);
      return mesh.raycast(layer.camera.raycaster((2 * x) / WIDTH - 1, 1 - (2 * y) / HEIGHT)).map((hit) => ({
        index: handles.indexOf(hit.handle),
        error: Math.abs(hit.distance / layer.metre - distanceBetween(eyeOf(map), point)),
      }));
    };
    return { tops: boxes.map(({ at: [x, y] }) => cast([x + 0.2, y - 0.1, 1])), between: cast([2, 1, 0]) };
  },
  ({ tops, between }, context) => {
    assert.deepEqual(
      tops.map((hits) => hits.map(({ index }) => index)),
      [[0], [1], [2]],
    );
    assert.deepEqual(between, []);
    const error = Math.max(...tops.flat().map((hit) => hit.error));
    context.diagnostic(`off by up to ${(error * 1000).toFixed(3)} mm`);
    assert.ok(error < 0.001, `off by ${error} m`);
  },
);
