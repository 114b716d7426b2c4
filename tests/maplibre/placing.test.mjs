// Instances are where the map says their coordinates are, face the right way, and change level by its eye.
import assert from 'node:assert/strict';
import { inEachPlacing } from './harness.mjs';

inEachPlacing(
  'instances sit where the map projects their coordinates, at zoom 18 to 21',
  { antialias: true, maxPitch: 80 },
  ({ distanceBetween, groundAt, metresPerPixel, pictureOf, pixelOf, redCenter }, map, layer) => {
    const errors = [];
    for (const view of [
      { zoom: 18, pitch: 0, bearing: 0 },
      { zoom: 19, pitch: 45, bearing: 70 },
      { zoom: 20.3, pitch: 60, bearing: -135, roll: 10, padding: { left: 90, top: 30, right: 0, bottom: 0 } },
      { zoom: 21, pitch: 65, bearing: 200, roll: 0, padding: { left: 0, top: 0, right: 0, bottom: 0 } },
    ]) {
      map.jumpTo(view);
      const pixel = metresPerPixel(map);
      const points = [40, 160, 280].flatMap((x) => [70, 140, 210].map((y) => groundAt(map, [x, y])));
      points[4][2] = 25 * pixel;
      layer.meshes.pop()?.delete();
      layer.add(points.map((at) => ({ at, size: 12 * pixel })));
      const picture = pictureOf(map);
      for (const expected of points.map((point) => pixelOf(map, point)))
        errors.push(distanceBetween(redCenter(picture, expected, 18), expected));
    }
    return errors;
  },
  (errors, context) => {
    const report = `off by up to ${Math.max(...errors).toFixed(3)} px`;
    context.diagnostic(report);
    assert.equal(errors.length, 36);
    assert.ok(Math.max(...errors) < 0.25, report);
  },
);

inEachPlacing(
  'an instance follows tiny pans without the jitter that a matrix of 32-bit floats gives',
  { antialias: true, zoom: 20 },
  ({ CENTER, distanceBetween, lngLatOf, pictureOf, redCenter }, map, layer) => {
    layer.add([{ at: [0, 0, 0], size: 1 }]);
    // How far the instance slips against the map, whether it jumps or sticks. A pan is a quarter of a pixel.
    const slip = () => {
      const offsets = Array.from({ length: 20 }, (_, step) => {
        map.jumpTo({ center: lngLatOf([step * 0.013, step * 0.009]) });
        const { x, y } = map.project(CENTER);
        const seen = redCenter(pictureOf(map), [x, y], Infinity);
        return [seen[0] - x, seen[1] - y];
      });
      return Math.max(...offsets.map((offset) => distanceBetween(offsets[0], offset)));
    };
    const doubles = slip();
    // Only the shift across the screen is rounded. Rounding the depth as well would clip the instance away.
    layer.beforeRender = (_, matrix) => matrix.map((value, i) => (i === 12 || i === 13 ? Math.fround(value) : value));
    return { doubles, floats: slip() };
  },
  ({ doubles, floats }, context) => {
    const report = `${doubles.toFixed(3)} px with doubles, ${floats.toFixed(1)} px with floats`;
    context.diagnostic(report);
    assert.ok(doubles < 0.15 && floats > 2, report);
  },
);

inEachPlacing(
  'boxes show their outer faces, lit from where the sun is, mirrored ones too',
  {},
  ({ Geometry, colorAt, pictureOf, pixelOf }, map, layer) => {
    layer.renderer.ambientLight.intensity = 0.1;
    layer.renderer.directionalLight.intensity = 0.7;
    layer.renderer.directionalLight.direction = layer.worldDirection([2, -3, 6]);
    const boxes = [
      { at: [-6, -3, 2], size: [4, 4, 4] },
      { at: [6, 3, 2], size: [-4, 4, 4] },
    ];
    layer.add(boxes, { geometry: Geometry.box(), color: 0xffffff, lit: true });
    const [facingUp, facingDown] = [
      { at: [0, -6, 0], size: [2, 2, 1] },
      { at: [4, -5, 0], size: [2, 2, -1] },
    ];
    layer.add([facingUp, facingDown], { geometry: Geometry.plane() });
    const picture = pictureOf(map);
    const redAt = (...point) => colorAt(picture, pixelOf(map, point))[0];
    return {
      faces: boxes.map(({ at: [x, y, z] }) => [redAt(x + 2, y, z), redAt(x, y - 2, z), redAt(x, y, z + 2)]),
      planes: [redAt(...facingUp.at), redAt(...facingDown.at)],
    };
  },
  ({ faces, planes }) => {
    const encode = (linear) => 255 * (1.055 * linear ** (1 / 2.4) - 0.055);
    // The cosines of the east, south and top faces to the sun.
    const expected = [2 / 7, 3 / 7, 6 / 7].map((cosine) => encode(0.1 + 0.7 * cosine));
    for (const seen of faces)
      assert.ok(
        seen.every((value, face) => Math.abs(value - expected[face]) <= 1),
        `${seen} is not ${expected}`,
      );
    assert.deepEqual(planes, [255, 0]);
  },
);

inEachPlacing(
  "levels and maxDistance take effect within 5 cm of their distance from the map's eye",
  {},
  ({ Geometry, Material, colorAt, distanceBetween, eyeOf, groundAt, mix, pictureOf }, map, layer) => {
    const { mesh, handles } = layer.add(Array(4).fill({ at: [0, 0, 0], size: 1 }));
    mesh.addLevel(Geometry.box(), 20 * layer.metre, { material: new Material({ color: 0x00ff00, lit: false }) });
    mesh.maxDistance = 30 * layer.metre;
    const pixels = [30, 120, 200, 290].map((x, i) => [x, 40 + 50 * i]);
    return [{}, { zoom: 18, pitch: 20, bearing: 100 }].map((view) => {
      const eye = eyeOf(map.jumpTo(view));
      const positions = [19.95, 20.05, 29.95, 30.05].flatMap((distance, i) => {
        const ground = groundAt(map, pixels[i]);
        return layer.local(mix(eye, ground, distance / distanceBetween(eye, ground)));
      });
      mesh.updateInstances(handles, { positions });
      const picture = pictureOf(map);
      return pixels.map((pixel) => `${colorAt(picture, pixel)}`);
    });
  },
  (views) => assert.deepEqual(views, Array(2).fill(['255,0,0', '0,255,0', '0,255,0', '0,0,0'])),
);
