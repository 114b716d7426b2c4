import { Map as MapLibre, MercatorCoordinate } from 'maplibre-gl';
import { Camera, createRenderer, DynamicInstancedMesh, Material } from 'myriad-mesh';
import { car, tree } from './shapes.js';
import { CENTER, style, traffic, treePlaces } from './town.js';

// Instances are in metres east, north and up from an origin nearby, which 32-bit floats hold well.
const origin = MercatorCoordinate.fromLngLat(CENTER);
const metre = origin.meterInMercatorCoordinateUnits();

function toMetres(lngLat) {
  const { x, y } = MercatorCoordinate.fromLngLat(lngLat);
  return [(x - origin.x) / metre, (origin.y - y) / metre, 0];
}

/** The map's matrix times the one from metres to Mercator, whose y runs south. In doubles, so that nothing jitters. */
function foldOrigin(m) {
  const scale = [metre, -metre, metre];
  return Array.from(m, (value, i) =>
    i < 12 ? value * scale[i >> 2] : value + m[i - 12] * origin.x + m[i - 8] * origin.y,
  );
}

const vary = (i, low, high) => low + (high - low) * Math.sin(i * i) ** 2;
const material = new Material({ vertexColors: true });
const trees = new DynamicInstancedMesh(tree, material);
trees.addInstances({
  positions: treePlaces.flatMap(toMetres),
  scales: treePlaces.flatMap((_, i) => Array(3).fill(vary(i, 0.8, 1.2))),
  colors: treePlaces.flatMap((_, i) => [vary(i + 1, 0.07, 0.22), vary(i + 2, 0.38, 0.52), 0.07]),
});
const cars = new DynamicInstancedMesh(car, material);
const PAINTS = [0xf5f5f5, 0x2f6fd0, 0xf2c230, 0x59616e];
for (const i of traffic(0).keys()) cars.addInstance(null, PAINTS[i % PAINTS.length]);
for (const mesh of [trees, cars]) mesh.perObjectFrustumCulled = true;

function drive(seconds) {
  const fleet = traffic(seconds);
  cars.updateInstances(null, {
    positions: fleet.flatMap(({ lngLat }) => toMetres(lngLat)),
    quaternions: fleet.flatMap(({ angle }) => [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)]),
  });
}

const view = { center: CENTER, zoom: 18, pitch: 55, bearing: -25 };
const map = new MapLibre({ container: 'map', ...view, canvasContextAttributes: { antialias: true } });
const renderer = await createRenderer({ context: map.getCanvas().getContext('webgl2') });
renderer.directionalLight.direction = [-2, -3, 4];

let camera;
const layer = {
  id: 'instances',
  type: 'custom',
  renderingMode: '3d',
  render(_gl, { defaultProjectionData }) {
    const matrix = foldOrigin(defaultProjectionData.mainMatrix);
    camera = camera?.setViewProjection(matrix) ?? Camera.fromViewProjection(matrix);
    drive(performance.now() / 1000);
    renderer.render([trees, cars], camera);
    map.triggerRepaint();
  },
};

// MapLibre drops custom layers when it loses its context, and then loads the style again. The renderer recovers by itself.
map.on('style.load', () => map.addLayer(layer));
map.setStyle(style);

// A click paints a tree or a car red.
map.on('click', async ({ point }) => {
  const hit = await renderer.pick(point.x, point.y);
  hit?.object.setInstanceColor(hit.handle, 0xf03020);
});
