import { Material } from 'three';

/** Weak, since an override material outlives the facades that it gets for each material that it stands in for. */
function disposerOf(facade: WeakRef<Material>): () => void {
  return () => facade.deref()?.dispatchEvent({ type: 'dispose' });
}

/**
 * A material that reads and writes through to `material`, but for the members of `own`. A renderer takes it for
 * another, so it can have another shader while the caller's stays as it is. It is disposed of with the caller's.
 */
export function createFacade(material: Material, own: object): Material {
  Object.assign(own, { _listeners: undefined, dispose: () => material.dispose() });
  Object.defineProperty(own, 'id', { value: Reflect.get(new Material(), 'id'), configurable: true });
  const homeOf = (key: PropertyKey) => (Object.hasOwn(own, key) ? own : material);
  const facade = new Proxy(own, {
    get: (_, key) => Reflect.get(homeOf(key), key),
    set: (_, key, value) => Reflect.set(key === '_listeners' ? own : material, key, value),
    has: (_, key) => key in homeOf(key),
    ownKeys: () => [...new Set([...Reflect.ownKeys(material), ...Reflect.ownKeys(own)])],
    getPrototypeOf: () => Object.getPrototypeOf(material),
    getOwnPropertyDescriptor(_, key) {
      const descriptor = Reflect.getOwnPropertyDescriptor(homeOf(key), key);
      return descriptor && { ...descriptor, configurable: true };
    },
  }) as Material;
  material.addEventListener('dispose', disposerOf(new WeakRef(facade)));
  return facade;
}
