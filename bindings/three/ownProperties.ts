/** Members that are own properties of a stock mesh, and that tools and subclasses treat as such. */
import type { MeshState } from '../mesh/MeshState.js';

/** In the order in which fields of a subclass are taken over: the rows before their count. */
const KEYS = [
  'instanceMatrix',
  'instanceColor',
  'morphTexture',
  'count',
  'boundingBox',
  'boundingSphere',
  'frustumCulled',
];

const byPrototype = new WeakMap<object, PropertyDescriptorMap>();

/** Of a member that `object` has or inherits. */
function descriptorOf(object: object, key: string): PropertyDescriptor {
  return Object.getOwnPropertyDescriptor(object, key) ?? descriptorOf(Object.getPrototypeOf(object), key);
}

/** The accessors that the mesh inherits, which may be a subclass's. */
function accessorsOf(mesh: object): PropertyDescriptorMap {
  const prototype = Object.getPrototypeOf(mesh);
  const known = byPrototype.get(prototype);
  if (known) return known;
  const accessors: PropertyDescriptorMap = {};
  byPrototype.set(prototype, accessors);
  for (const key of KEYS) accessors[key] = { ...descriptorOf(prototype, key), enumerable: true, configurable: true };
  return accessors;
}

export function defineOwnProperties(mesh: object): void {
  Object.defineProperties(mesh, accessorsOf(mesh));
}

/** A field of a subclass, such as `count = 3`, replaces the accessor. This puts that back, and assigns the value. */
function adoptFields({ owner, engine }: MeshState): void {
  const accessors = accessorsOf(owner);
  for (const key of KEYS) {
    const own = Object.getOwnPropertyDescriptor(owner, key);
    if (!own || !('value' in own) || 'value' in accessors[key]) continue;
    Object.defineProperty(owner, key, accessors[key]);
    // This runs at the start of some other call.
    if (own.value !== undefined) engine.keepScratch(() => Reflect.set(owner, key, own.value));
  }
}

/** Fields are defined after the constructor, and the first may use the mesh before the next exists. */
export function watchFields(state: MeshState): void {
  state.beforeFrame = () => adoptFields(state);
  state.beforeUse(state.beforeFrame);
}

/** Lets a subclass assign members that are read-only here and free on a stock mesh. The value is then its own. */
export function allowInSubclasses(prototype: object, keys: readonly string[]): void {
  for (const key of keys) {
    Object.defineProperty(prototype, key, {
      configurable: true,
      get: descriptorOf(prototype, key).get,
      set(value) {
        const cure =
          key === 'levels' ? 'addLevel() and removeLevel()' : "reserve(), shrinkToFit() and the constructor's options";
        if (Object.getPrototypeOf(this) === prototype) throw new TypeError(`${key}: this is read-only; see ${cure}.`);
        Object.defineProperty(this, key, { value, writable: true, enumerable: true, configurable: true });
      },
    });
  }
}
