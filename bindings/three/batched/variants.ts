import type { MeshState } from '../../mesh/MeshState.js';
import type { Motion } from '../animation/animatedModel.js';
import { texelsInRow } from './InstanceTextures.js';

/** All that a batch's shader depends on beyond its material. Equal ones are one object. */
export interface Variant {
  key: string;
  /** In the order of their texels. */
  attributes: { name: string; itemSize: number }[];
  texelsInRow: number;
  entryWords: number;
  hasColors: boolean;
  hasOpacity: boolean;
  motion: Motion | undefined;
}

const variants = new Map<string, Variant>();

export function variantOf(
  state: MeshState,
  entryWords: number,
  hasColors: boolean,
  hasOpacity: boolean,
  motion: Motion | undefined,
): Variant {
  let key = `myriad ${entryWords} ${hasColors} ${hasOpacity} ${motion}`;
  for (const [name, { itemSize }] of state.attributes) key += ` ${name} ${itemSize}`;
  const known = variants.get(key);
  if (known) return known;
  const attributes = [...state.attributes].map(([name, { itemSize }]) => ({ name, itemSize }));
  const variant = { key, attributes, texelsInRow: texelsInRow(state), entryWords, hasColors, hasOpacity, motion };
  variants.set(key, variant);
  return variant;
}

/** Keeps one value for each pair of an object and a variant. */
export class VariantCache<Value> {
  readonly #values = new WeakMap<object, Map<Variant, Value>>();

  get(object: object, variant: Variant, create: () => Value): Value {
    const values = this.#values.get(object) ?? new Map<Variant, Value>();
    const value = values.get(variant) ?? create();
    this.#values.set(object, values.set(variant, value));
    return value;
  }
}
