import { number, object, putColor, putVector } from '../arguments.js';
import { rootEngine } from '../engine/root.js';
import { myr_lights } from '../generated/abi.js';
import type { ColorLike, VectorLike } from '../shapes.js';

/** At an intensity of 1, a white light shows a surface that faces it in its own colour. */
export interface Light {
  color: ColorLike;
  intensity: number;
}

/** `direction` points toward the light, in world space. */
export type DirectionalLight = Light & { direction: VectorLike };

/** What errors call a light and its members. Joining the names in each frame would make garbage. */
const namesOf = (light: string) => ({ light, color: `${light}.color`, intensity: `${light}.intensity` });
const AMBIENT = /* @__PURE__ */ namesOf('ambientLight');
const DIRECTIONAL = /* @__PURE__ */ namesOf('directionalLight');

function putLight(names: typeof AMBIENT, light: Light, offset: number): void {
  const { scratch } = rootEngine();
  putColor('render', names.color, object('render', names.light, light).color, scratch.floats, offset / 4);
  const intensity = number('render', names.intensity, light.intensity);
  for (let i = 0; i < 3; i++) scratch.floats[offset / 4 + i] *= intensity;
}

export function sendLights(renderer: number, ambient: Light, directional: DirectionalLight): void {
  const engine = rootEngine();
  const { scratch } = engine;
  putLight(AMBIENT, ambient, myr_lights.ambient);
  putLight(DIRECTIONAL, directional, myr_lights.directional);
  putVector('render', 'directionalLight.direction', directional.direction, scratch.floats, myr_lights.direction / 4);
  engine.check('render', engine.c._myr_renderer_set_lights(renderer, scratch.pointer));
}
