/** Checks the types of arguments, and moves values of every accepted shape in and out of the scratch space. */
import type { Scratch } from './engine/Engine.js';
import { outOfRange, wrongType } from './engine/errors.js';
import type { FloatSource } from './engine/host.js';
import {
  MYR_DEPTH_MINUS_ONE_TO_ONE,
  MYR_DEPTH_ONE_TO_ZERO,
  MYR_DEPTH_ZERO_TO_ONE,
  myr_box,
  myr_camera,
  myr_sphere,
} from './generated/abi.js';
import { objectId } from './objectId.js';
import type { CameraLike, Matrix, NumberArray, Rgb, VectorLike } from './shapes.js';

const MATRIX = 'a matrix: {elements} or 16 numbers';
const COLOR = 'a colour: {r, g, b}, three numbers or a hex number';
export const THREE_WEBGL_COORDINATES = 2000;
export const THREE_WEBGPU_COORDINATES = 2001;

export function number(method: string, subject: string, value: unknown): number {
  if (typeof value !== 'number') throw wrongType(method, subject, value, 'a number');
  return value;
}

export function boolean(method: string, subject: string, value: unknown): boolean {
  if (typeof value !== 'boolean') throw wrongType(method, subject, value, 'true or false');
  return value;
}

/** An index, a count or a handle: anything else would be wrapped around on its way into C. */
export function whole(method: string, subject: string, value: unknown): number {
  if (number(method, subject, value) >>> 0 === value) return value;
  throw outOfRange(
    method,
    subject,
    value,
    subject === 'handle' ? 'a handle from addInstance()' : 'a whole number from 0',
  );
}

export function object<T>(method: string, subject: string, value: T, wanted = 'an object'): T & object {
  if (typeof value !== 'object' || value === null) throw wrongType(method, subject, value, wanted);
  return value;
}

/** An object with no key but those known, so that a misspelt one is not passed over in silence. */
export function options<T>(method: string, subject: string, value: T, known: readonly string[]): T & object {
  const checked = object(method, subject, value, `an object with any of ${known.join(', ')}`);
  for (const key in checked) {
    if (!known.includes(key)) throw wrongType(method, `a key of ${subject}`, key, `one of ${known.join(', ')}`);
  }
  return checked;
}

export function choice(
  method: string,
  subject: string,
  value: unknown,
  choices: Readonly<Record<string, number>>,
): number {
  if (typeof value === 'string' && Object.hasOwn(choices, value)) return choices[value];
  throw wrongType(method, subject, value, `one of '${Object.keys(choices).join("', '")}'`);
}

/** A typed array as it is, or a plain one whose items are all numbers. */
export function numbers(method: string, subject: string, value: unknown): FloatSource | number[] {
  if (ArrayBuffer.isView(value) && 'length' in value && typeof (value as FloatSource)[0] !== 'bigint')
    return value as FloatSource;
  if (!Array.isArray(value)) throw wrongType(method, subject, value, 'a flat array of numbers');
  for (let i = 0; i < value.length; i++) {
    if (typeof value[i] !== 'number') throw wrongType(method, `${subject}[${i}]`, value[i], 'a number');
  }
  return value;
}

/** Handles or vertex indices, in a typed array, which can be read again without running a getter. */
export function wholeNumbers(method: string, subject: string, value: unknown): ArrayLike<number> {
  const values = numbers(method, subject, value);
  if (values instanceof Uint32Array || values instanceof Uint16Array) return values;
  for (let i = 0; i < values.length; i++) {
    if (values[i] >>> 0 !== values[i]) whole(method, `${subject}[${i}]`, values[i]);
  }
  return Array.isArray(values) ? new Uint32Array(values) : values;
}

function wrongLength(method: string, subject: string, value: unknown, wanted: string): Error {
  return (Array.isArray(value) || ArrayBuffer.isView(value) ? outOfRange : wrongType)(method, subject, value, wanted);
}

export function putMatrix(method: string, subject: string, value: unknown, into: NumberArray, at = 0): void {
  const elements = ((value as Matrix | undefined)?.elements ?? value) as ArrayLike<unknown> | undefined;
  if (elements?.length !== 16) throw wrongLength(method, subject, elements, MATRIX);
  for (let i = 0; i < 16; i++) {
    const element = elements[i];
    if (typeof element !== 'number') throw wrongType(method, `${subject}[${i}]`, element, 'a number');
    into[at + i] = element;
  }
}

/** Puts `size` numbers, from an array or from the members that `keys` names. */
export function putVector(
  method: string,
  subject: string,
  value: unknown,
  into: NumberArray,
  at: number,
  size = 3,
  keys = 'xyzw',
): void {
  const source = value as Record<string | number, unknown> | undefined;
  // The commonest case comes first, since lookups by key box each number.
  if (source && size === 3 && keys === 'xyzw') {
    const { x, y, z } = source;
    if (typeof x === 'number' && typeof y === 'number' && typeof z === 'number') {
      into[at] = x;
      into[at + 1] = y;
      into[at + 2] = z;
      return;
    }
  }
  const named = typeof source?.[keys[0]] === 'number';
  if (!source || (!named && (source.length !== size || typeof source === 'string'))) {
    throw wrongLength(
      method,
      subject,
      value,
      keys === 'rgb' ? COLOR : `${size} numbers, or {${[...keys.slice(0, size)].join(', ')}}`,
    );
  }
  for (let i = 0; i < size; i++) {
    const component = source[named ? keys[i] : i];
    if (typeof component !== 'number') throw wrongType(method, `${subject}[${i}]`, component, 'a number');
    into[at + i] = component;
  }
}

export function putColor(method: string, subject: string, value: unknown, into: NumberArray, at = 0): void {
  const rgb = value as Rgb | undefined;
  if (typeof value === 'number') {
    if ((value & 0xffffff) !== value) throw outOfRange(method, subject, value, 'a hex colour from 0 to 0xffffff');
    for (let i = 0; i < 3; i++) {
      const encoded = ((value >> (16 - 8 * i)) & 255) / 255;
      into[at + i] = encoded <= 0.04045 ? encoded / 12.92 : ((encoded + 0.055) / 1.055) ** 2.4;
    }
  } else if (rgb && typeof rgb.r === 'number' && typeof rgb.g === 'number' && typeof rgb.b === 'number') {
    // putVector would do, but its lookups by key box each number, as `rgb?.r` would.
    into[at] = rgb.r;
    into[at + 1] = rgb.g;
    into[at + 2] = rgb.b;
  } else {
    putVector(method, subject, value, into, at, 3, 'rgb');
  }
}

/** Fills an array, or the members that `keys` names, from the first `size` of `floats`. */
export function takeVector<T>(method: string, floats: ArrayLike<number>, target: T, size: number, keys: string): T {
  const into = object(method, 'target', target, 'an array or an object to fill') as Record<string | number, number>;
  const named = !('length' in into) || typeof into.length !== 'number';
  const fits = named ? keys !== '' : Array.isArray(into) || into.length >= size;
  if (!fits) throw wrongLength(method, 'target', target, keys ? `room for ${size} numbers` : MATRIX);
  for (let i = 0; i < size; i++) into[named ? keys[i] : i] = floats[i];
  return target;
}

export function takeMatrix<T>(method: string, floats: ArrayLike<number>, target: T): T {
  const elements = ((target as Matrix | undefined)?.elements ?? target) as NumberArray | undefined;
  if (elements?.length !== 16) takeVector(method, floats, elements, 16, '');
  else for (let i = 0; i < 16; i++) elements[i] = floats[i];
  return target;
}

/** Leaves a `myr_camera` at the start of the scratch space, and returns its address. */
export function putCamera(method: string, scratch: Scratch, camera: CameraLike): number {
  object(method, 'camera', camera, 'a camera: anything with projectionMatrix and matrixWorldInverse');
  putMatrix(method, 'camera.matrixWorldInverse', camera.matrixWorldInverse, scratch.doubles, myr_camera.view / 8);
  putMatrix(method, 'camera.projectionMatrix', camera.projectionMatrix, scratch.doubles, myr_camera.projection / 8);
  const forward =
    camera.coordinateSystem === THREE_WEBGPU_COORDINATES ? MYR_DEPTH_ZERO_TO_ONE : MYR_DEPTH_MINUS_ONE_TO_ONE;
  scratch.words[myr_camera.depth_range / 4] = camera.reversedDepth ? MYR_DEPTH_ONE_TO_ZERO : forward;
  scratch.words[myr_camera.id / 4] = objectId(camera);
  return scratch.pointer;
}

/** Leaves a `myr_sphere` at the start of the scratch space, and returns its address. */
export function putSphere(
  method: string,
  scratch: Scratch,
  subject: string,
  sphere: { center: VectorLike; radius: number },
): number {
  object(method, subject, sphere, 'a sphere: {center, radius}');
  putVector(method, 'center', sphere.center, scratch.doubles, myr_sphere.center / 8);
  scratch.doubles[myr_sphere.radius / 8] = number(method, 'radius', sphere.radius);
  return scratch.pointer;
}

/** Likewise a `myr_box`. */
export function putBox(
  method: string,
  scratch: Scratch,
  subject: string,
  box: { min: VectorLike; max: VectorLike },
): number {
  object(method, subject, box, 'a box: {min, max}');
  putVector(method, 'min', box.min, scratch.doubles, myr_box.min / 8);
  putVector(method, 'max', box.max, scratch.doubles, myr_box.max / 8);
  return scratch.pointer;
}
