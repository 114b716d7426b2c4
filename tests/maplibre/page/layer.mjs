// Our renderer as a custom layer, in each of the placings that harness.mjs lists.
import { MercatorCoordinate } from 'maplibre-gl';
import { Camera, createRenderer, DynamicInstancedMesh, Geometry, Material } from 'myriad-mesh';
import { lngLatOf, openMap } from './map.mjs';

/** Well out of the picture, as the middle of a town is for most of its streets. */
const ORIGIN = MercatorCoordinate.fromLngLat(lngLatOf([-1500, 900]));
const METRE = ORIGIN.meterInMercatorCoordinateUnits();
/** Mercator's scale changes with the latitude. */
const STRETCH = MercatorCoordinate.fromLngLat(lngLatOf([0, 0])).meterInMercatorCoordinateUnits() / METRE;

function multiply(a, b) {
  return b.map((_, i) => [0, 1, 2, 3].reduce((sum, k) => sum + a[4 * k + (i % 4)] * b[i - (i % 4) + k], 0));
}

export class Layer {
  id = 'instances';
  type = 'custom';
  renderingMode = '3d';
  meshes = [];
  /** Gets the context and the map's matrix before each frame, and returns the matrix to use. */
  beforeRender = (_gl, matrix) => matrix;

  constructor({ originIn = 'camera', north = 1 } = {}) {
    Object.assign(this, { originIn, north });
    this.toMercator = [METRE, 0, 0, 0, 0, -north * METRE, 0, 0, 0, 0, METRE, 0, ORIGIN.x, ORIGIN.y, 0, 1];
    /** The length, in the camera's world, of a metre at the map's centre. */
    this.metre = STRETCH * (originIn === 'mesh' ? METRE : 1);
  }

  /** Adds a layer with a renderer of its own, under the layer `before` or else on top. */
  static async addTo(map, placing, before) {
    const layer = new Layer(placing);
    layer.renderer = await createRenderer({ context: map.getCanvas().getContext('webgl2') });
    map.addLayer(layer, before);
    return layer;
  }

  /** From a point of map.mjs to the meshes' own space. */
  local(point) {
    const { x, y } = MercatorCoordinate.fromLngLat(lngLatOf(point));
    return [(x - ORIGIN.x) / METRE, (this.north * (ORIGIN.y - y)) / METRE, point[2] * STRETCH];
  }

  worldDirection([east, north, up]) {
    return [east, north * (this.originIn === 'mesh' ? -1 : this.north), up];
  }

  /** A mesh, by default of unlit red balls, with an instance for each `{at, size}`. A size is one number or three. */
  add(instances, { geometry = Geometry.sphere(0.5, 24, 16), ...material } = {}) {
    const mesh = new DynamicInstancedMesh(geometry, new Material({ color: 0xff0000, lit: false, ...material }));
    if (this.originIn === 'mesh') Object.assign(mesh.matrixWorld.elements, this.toMercator);
    const handles = mesh.addInstances({
      positions: instances.flatMap(({ at }) => this.local(at)),
      scales: instances.flatMap(({ size }) => (size.length ? size : [size, size, size]).map((side) => side * STRETCH)),
    });
    this.meshes.push(mesh);
    return { mesh, handles: [...handles] };
  }

  render(gl, { defaultProjectionData }) {
    const main = this.beforeRender(gl, defaultProjectionData.mainMatrix);
    const matrix = this.originIn === 'mesh' ? main : multiply(main, this.toMercator);
    this.camera = this.camera?.setViewProjection(matrix) ?? Camera.fromViewProjection(matrix);
    this.renderer?.render(this.meshes, this.camera);
  }
}

/** Resolves to what `use(map, layer)` returns for each placing. Each starts from the same view. */
export async function withEachLayer(mapOptions, placings, use) {
  const map = await openMap(mapOptions);
  const view = { center: map.getCenter(), zoom: map.getZoom(), pitch: map.getPitch(), bearing: map.getBearing() };
  const results = [];
  for (const placing of placings) {
    const layer = await Layer.addTo(map, placing);
    results.push(await use(map.jumpTo(view), layer));
    map.removeLayer(layer.id);
    layer.renderer.dispose();
  }
  return results;
}
