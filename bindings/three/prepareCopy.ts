import { Object3D } from 'three';
import { ChunkContents } from './ChunkContents.js';
import { callersChildren } from './drawing/Parts.js';

/**
 * Does all of `Object3D.copy` that may throw, such as for a `userData` that JSON cannot hold, on objects of its own.
 * Returns the clones of the children, for the copy to add.
 */
export function prepareCopy(source: Object3D, recursive: boolean): Object3D[] {
  new Object3D().copy(source, false);
  const children = recursive ? callersChildren(source) : [];
  return children.filter((child) => !(child instanceof ChunkContents)).map((child) => child.clone());
}
