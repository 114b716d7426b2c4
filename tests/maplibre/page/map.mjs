// A small map, and its geometry worked out without its matrices. A point is [east, north, up], in metres from CENTER.
import { Map as MapLibre, MercatorCoordinate } from 'maplibre-gl';
import { Picture } from '../../browser/page/pictures.mjs';

export const [WIDTH, HEIGHT] = [320, 240];
/** In Sydney, where Mercator coordinates in 32-bit floats are 2 m apart. */
export const CENTER = [151.2093, -33.8688];
const center = MercatorCoordinate.fromLngLat(CENTER);
const METRE = center.meterInMercatorCoordinateUnits();

export function lngLatOf([east, north]) {
  return new MercatorCoordinate(center.x + east * METRE, center.y - north * METRE).toLngLat().toArray();
}

function pointOf(lngLat) {
  const { x, y } = MercatorCoordinate.fromLngLat(lngLat);
  return [(x - center.x) / METRE, (center.y - y) / METRE, 0];
}

/** Resolves once the map has drawn all its layers, which lie on black. */
export async function openMap({ layers = [], sources = {}, antialias = false, ...options } = {}) {
  const container = document.body.appendChild(document.createElement('div'));
  container.style.cssText = `width: ${WIDTH}px; height: ${HEIGHT}px`;
  const background = { id: 'background', type: 'background', paint: { 'background-color': '#000' } };
  const map = new MapLibre({
    container,
    style: { version: 8, sources, layers: [background, ...layers], transition: { duration: 0 } },
    center: CENTER,
    zoom: 19,
    pitch: 55,
    bearing: -30,
    pixelRatio: 1,
    fadeDuration: 0,
    attributionControl: false,
    canvasContextAttributes: { antialias },
    ...options,
  });
  await map.once('idle');
  return map;
}

/** Draws a frame now. */
export function pictureOf(map) {
  return Picture.ofCanvas(map.redraw().getCanvas());
}

/** Draws a frame once all tiles are there. */
export async function settledPictureOf(map) {
  map.triggerRepaint();
  await map.once('idle');
  return pictureOf(map);
}

/** At the map's centre. The world is 512 pixels wide at zoom 0. */
export const metresPerPixel = (map) => 1 / (512 * 2 ** map.getZoom() * METRE);

export function eyeOf(map) {
  const [fov, pitch, bearing] = [map.getVerticalFieldOfView(), map.getPitch(), map.getBearing()].map(
    (degrees) => (degrees * Math.PI) / 180,
  );
  const distance = (HEIGHT / 2 / Math.tan(fov / 2)) * metresPerPixel(map);
  const back = distance * Math.sin(pitch);
  const [east, north] = pointOf(map.getCenter());
  return [east - back * Math.sin(bearing), north - back * Math.cos(bearing), distance * Math.cos(pitch)];
}

export const distanceBetween = (from, to) => Math.hypot(...to.map((value, axis) => value - from[axis]));
export const mix = (from, to, share) => to.map((value, axis) => from[axis] + (value - from[axis]) * share);

/** In CSS pixels. `map.project` takes no height, so it is given the ground behind the point. */
export function pixelOf(map, point) {
  const eye = eyeOf(map);
  const { x, y } = map.project(lngLatOf(mix(eye, point, eye[2] / (eye[2] - point[2]))));
  return [x, y];
}

export const groundAt = (map, pixel) => pointOf(map.unproject(pixel));
