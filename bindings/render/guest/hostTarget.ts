import { rootEngine } from '../../engine/root.js';
import { myr_camera, myr_host_target } from '../../generated/abi.js';

export type ColorSpace = 'auto' | 'srgb' | 'srgb-linear';

export type HostTarget = Partial<Record<Exclude<keyof typeof myr_host_target, 'sizeof'>, number | boolean>>;

/** Leaves a `myr_host_target` in the scratch space, after where a camera goes, and returns its address. */
export function putHostTarget(target: HostTarget): number {
  const { data, words, pointer } = rootEngine().scratch;
  const at = myr_camera.sizeof;
  words.fill(0, at / 4, (at + myr_host_target.sizeof) / 4);
  for (const field in target) {
    const value = target[field as keyof HostTarget];
    const offset = at + myr_host_target[field as keyof HostTarget];
    if (typeof value === 'number') data.setInt32(offset, value, true);
    else data.setUint8(offset, value ? 1 : 0);
  }
  return pointer + at;
}
