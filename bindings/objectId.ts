let ids: WeakMap<object, number> | undefined;
let lastId = 0;

/** A number that stands for the object, such as a camera, in C or in a key. Never 0. */
export function objectId(object: object): number {
  ids ??= new WeakMap();
  if (!ids.has(object)) ids.set(object, ++lastId);
  return ids.get(object) as number;
}
