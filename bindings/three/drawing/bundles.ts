/** A `BundleGroup` records its draws once, and repeats them with no hooks. */
import type { Object3D } from 'three';

export type Bundle = Object3D & { needsUpdate: boolean; static: boolean };

export function bundleOf(object: Object3D): Bundle | undefined {
  for (let each = object.parent; each; each = each.parent) if ('isBundleGroup' in each) return each as never;
  return undefined;
}

const recorded = new WeakMap<Object3D, string>();

/** Has the bundle record its draws again, unless `shown`, which sums up what the object shows, is as last time. */
export function keepRecorded(bundle: Bundle, object: Object3D, shown: string): void {
  if (shown !== recorded.get(object)) bundle.needsUpdate = true;
  recorded.set(object, shown);
}
