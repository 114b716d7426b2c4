// Sources and layers, made in code. A box is `{at, size}`, with `at` its middle, as `Layer.add` takes it.
import { lngLatOf } from './map.mjs';

const feature = (type, coordinates, properties = {}) => ({
  type: 'Feature',
  properties,
  geometry: { type, coordinates },
});

/** At the default `maxzoom`, 18, coordinates would be rounded to 2 cm. */
const source = (features) => ({ type: 'geojson', maxzoom: 22, data: { type: 'FeatureCollection', features } });

export function boxSource(boxes) {
  return source(
    boxes.map(({ at, size }) => {
      const corner = (x, y) => lngLatOf([at[0] + (x * size[0]) / 2, at[1] + (y * size[1]) / 2]);
      const ring = [corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1), corner(-1, -1)];
      return feature('Polygon', [ring], { base: at[2] - size[2] / 2, height: at[2] + size[2] / 2 });
    }),
  );
}

/** Extrudes the source of the same name. */
export function extrusion(id, color, opacity = 1) {
  const paint = {
    'fill-extrusion-color': color,
    'fill-extrusion-opacity': opacity,
    'fill-extrusion-base': ['get', 'base'],
    'fill-extrusion-height': ['get', 'height'],
  };
  return { id, source: id, type: 'fill-extrusion', paint };
}

/** Eight pixels square, translucent, and different when flipped. */
export function pattern() {
  const bytes = Uint8ClampedArray.from({ length: 256 }, (_, i) => [i, 255 - i, (i * 8) % 256, 160][i % 4]);
  return new ImageData(bytes, 8, 8);
}

/** Layers that use the stencil, blending, textures and framebuffers of their own. The second half starts at 'over-fill'. */
export function busyStyle() {
  const half = (name, east) => {
    const layer = (type, from, rest) => ({ id: `${name}-${type}`, type, source: `${name}-${from}`, ...rest });
    const points = [-9, -2, 6, 15].map((north, i) => lngLatOf([east * (1 + (i % 2)), north]));
    return {
      sources: {
        [`${name}-areas`]: boxSource([{ at: [east, 0, 0], size: [14, 26, 0] }]),
        [`${name}-points`]: source(points.map((point) => feature('Point', point))),
        [`${name}-houses`]: boxSource([{ at: [east * 2, 12, 2], size: [5, 5, 4] }]),
      },
      layers: [
        layer('fill', 'areas', { paint: { 'fill-color': '#486', 'fill-opacity': name === 'under' ? 1 : 0.4 } }),
        layer('line', 'areas', { paint: { 'line-color': '#fc4', 'line-width': 5, 'line-dasharray': [2, 1] } }),
        layer('heatmap', 'points', { paint: { 'heatmap-radius': 18, 'heatmap-opacity': 0.5 } }),
        extrusion(`${name}-houses`, '#88f', name === 'under' ? 1 : 0.6),
        layer('circle', 'points', { paint: { 'circle-color': '#0ff', 'circle-radius': 4, 'circle-blur': 0.4 } }),
        layer('symbol', 'points', { layout: { 'icon-size': 2, 'icon-allow-overlap': true, 'icon-anchor': 'left' } }),
      ],
    };
  };
  const [under, over] = [half('under', -5), half('over', 5)];
  return { sources: { ...under.sources, ...over.sources }, layers: [...under.layers, ...over.layers] };
}

/** Makes a map in `busyStyle` upload a texture and new buffers. */
export function showIcons(map) {
  map.addImage('icon', pattern());
  for (const id of ['under-symbol', 'over-symbol']) map.setLayoutProperty(id, 'icon-image', 'icon');
}
