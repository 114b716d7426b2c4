import type { Object3D } from 'three';
import { ChunkContents } from './ChunkContents.js';
import { callersChildren } from './drawing/Parts.js';

/**
 * Does all of three.js's `copy` that may throw, such as for a `userData` that JSON cannot hold, on `spare`, a new
 * object of the class whose `copy` will follow. Returns the clones of the children, for the copy to add.
 */
export function prepareCopy(spare: Object3D, source: Object3D, recursive: boolean): Object3D[] {
  spare.copy(source, false);
  const children = recursive ? callersChildren(source) : [];
  return children.filter((child) => !(child instanceof ChunkContents)).map((child) => child.clone());
}
