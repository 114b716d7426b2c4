// Stands in for your map and your data: a made-up town in longitudes and latitudes, so that the page needs no network.
export const CENTER = [2.1649, 41.3917];

/** In metres, from one street to the next. */
const BLOCK = 80;
const STREETS = [-4, -3, -2, -1, 0, 1, 2, 3, 4].map((i) => i * BLOCK);
const HALF_WIDTH = STREETS.at(-1);

const METRES_PER_DEGREE = 111_195;
const toLngLat = (east, north) => [
  CENTER[0] + east / METRES_PER_DEGREE / Math.cos((CENTER[1] * Math.PI) / 180),
  CENTER[1] + north / METRES_PER_DEGREE,
];

const features = [];
const add = (type, coordinates, properties) =>
  features.push({ type: 'Feature', properties, geometry: { type, coordinates } });

function addSquare(x, y, half, properties) {
  const corner = (east, north) => toLngLat(x + east * half, y + north * half);
  add('Polygon', [[corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1), corner(-1, -1)]], properties);
}

export const treePlaces = [];

addSquare(0, 0, HALF_WIDTH + 6, { kind: 'ground', color: '#9aa0a8' });
for (const street of STREETS) {
  add('LineString', [toLngLat(street, -HALF_WIDTH), toLngLat(street, HALF_WIDTH)], { kind: 'lane' });
  add('LineString', [toLngLat(-HALF_WIDTH, street), toLngLat(HALF_WIDTH, street)], { kind: 'lane' });
}
for (let block = 0; block < 64; block++) {
  const [x, y] = [block % 8, block >> 3].map((i) => STREETS[i] + BLOCK / 2);
  addSquare(x, y, 34, { kind: 'ground', color: '#ebe6dc' });
  for (let along = -31; along < 31; along += 12.4) {
    treePlaces.push(toLngLat(x + along, y - 31), toLngLat(x + 31, y + along));
    treePlaces.push(toLngLat(x - along, y + 31), toLngLat(x - 31, y - along));
  }
  if (block % 5 === 2) {
    addSquare(x, y, 27, { kind: 'ground', color: '#c5d9ae' });
    for (let n = 6; n < 36; n++) {
      const [radius, angle] = [4 * Math.sqrt(n), n * 2.4];
      treePlaces.push(toLngLat(x + radius * Math.cos(angle), y + radius * Math.sin(angle)));
    }
  } else {
    for (let lot = 0; lot < 4; lot++) {
      const height = 8 + 3 * ((block * 5 + lot * 3) % 7);
      const color = ['#f7f1e6', '#ecd9c6', '#dfe4ea'][(block + lot) % 3];
      addSquare(x + (lot & 1 ? 13 : -13), y + (lot & 2 ? 13 : -13), 11.5, { kind: 'building', height, color });
    }
  }
}

const layer = (id, type, paint) => ({ id, type, source: 'town', filter: ['==', ['get', 'kind'], id], paint });

export const style = {
  version: 8,
  light: { anchor: 'map', position: [1.5, 215, 40], intensity: 0.3 },
  sources: { town: { type: 'geojson', data: { type: 'FeatureCollection', features } } },
  layers: [
    { id: 'background', type: 'background', paint: { 'background-color': '#d6dfc6' } },
    layer('ground', 'fill', { 'fill-color': ['get', 'color'] }),
    layer('lane', 'line', { 'line-color': '#dfe2e6', 'line-width': 1.5, 'line-dasharray': [6, 8] }),
    layer('building', 'fill-extrusion', {
      'fill-extrusion-color': ['get', 'color'],
      'fill-extrusion-height': ['get', 'height'],
    }),
  ],
};

/** Where each car is at a time, and its heading in radians counter-clockwise from east. */
export function traffic(seconds) {
  const fleet = [];
  for (const [index, street] of STREETS.entries()) {
    for (let n = 0; n < 60; n++) {
      const angle = (Math.floor(n / 15) * Math.PI) / 2;
      const along = ((9 * seconds + 41 * n + 13 * Math.sin(n * n) + 29 * index) % (2 * HALF_WIDTH)) - HALF_WIDTH;
      const [cos, sin, right] = [Math.cos(angle), Math.sin(angle), street + 2.8];
      fleet.push({ lngLat: toLngLat(along * cos + right * sin, along * sin - right * cos), angle });
    }
  }
  return fleet;
}
