/** The members of an instanced mesh that give other values for the length of a draw. */
import type { Shown } from './adapter.js';
import type { DrawTarget } from './DrawTarget.js';
import { TARGET } from './hooks.js';

const SHOWN = ['count', 'instanceMatrix', 'instanceColor', 'morphTexture'] as const;

interface Drawn {
  [TARGET]?: () => DrawTarget;
}

/** Puts an accessor in front of each of the members that `object` has or inherits. */
export function showDuringDraws(object: object): void {
  for (const key of SHOWN) {
    let holder = object;
    while (!Object.hasOwn(holder, key)) holder = Object.getPrototypeOf(holder);
    const { get, set, value } = Object.getOwnPropertyDescriptor(holder, key) as PropertyDescriptor;
    Object.defineProperty(object, key, {
      configurable: true,
      get(this: Drawn): Shown[typeof key] {
        const shown = this[TARGET]?.().shown?.[key];
        return shown !== undefined ? shown : get ? get.call(this) : value;
      },
      set: set ?? (() => {}),
    });
  }
}
