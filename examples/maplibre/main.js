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

/** Makes the map's matrix take metres in place of Mercator units, whose y runs south. Doubles keep it from jittering. */
function matrixForMetres(mapMatrix) {
  const [x, y, z, w] = [0, 4, 8, 12].map((first) => Array.from(mapMatrix.slice(first, first + 4)));
  return [
    ...x.map((value) => value * metre),
    ...y.map((value) => value * -metre),
    ...z.map((value) => value * metre),
    ...w.map((value, row) => value + x[row] * origin.x + y[row] * origin.y),
  ];
}

/** A number between the two that looks random, and is the same on each visit. */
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

function moveCars(seconds) {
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
    const matrix = matrixForMetres(defaultProjectionData.mainMatrix);
    camera = camera?.setViewProjection(matrix) ?? Camera.fromViewProjection(matrix);
    moveCars(performance.now() / 1000);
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
