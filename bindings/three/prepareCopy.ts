import type { Object3D } from 'three';
import { type MeshState, STATE } from '../mesh/MeshState.js';
import { ChunkContents } from './ChunkContents.js';
import { callersChildren } from './drawing/ChildHolder.js';
import { Subset } from './Subset.js';
import type { ThreeHandleMembers } from './withThreeMembers.js';

type Copy = Object3D & Pick<ThreeHandleMembers, 'createSubset'>;

/**
 * Does all of three.js's `copy` that may throw, such as for a `userData` that JSON cannot hold, on `spare`, a new
 * object of the class whose `copy` will follow. Returns a function that gives the copy its children, once it has its
 * instances. A child that is a subset of the source becomes one of the copy.
 */
export function prepareCopy(spare: Object3D, source: Object3D, recursive: boolean): (copy: Copy) => void {
  spare.copy(source, false);
  const state = (source as { [STATE]?: () => MeshState })[STATE]?.();
  const children = (recursive ? callersChildren(source) : [])
    .filter((child) => !(child instanceof ChunkContents))
    .map((child) => (state && child instanceof Subset && child.copierFrom(state)) || child.clone());
  return (copy) => {
    for (const child of children) copy.add(typeof child === 'function' ? child(copy.createSubset.bind(copy)) : child);
  };
}
