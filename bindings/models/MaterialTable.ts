import { objectId } from '../objectId.js';

/** What parts that are drawn together have in common. */
export interface MaterialEntry {
  /** Undefined for the mesh's own. */
  readonly material: object | undefined;
  /** The shared buffer of their geometries, where the bindings keep those. */
  readonly buffer: number | undefined;
  settings: object;
  parts: number;
}

function isEqual(a: object, b: object): boolean {
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => Reflect.get(a, key) === Reflect.get(b, key));
}

function textOf(value: unknown): string {
  return typeof value === 'object' && value !== null ? `#${objectId(value)}` : String(value);
}

/** Gives the engine small numbers for materials. A number is used again once its last part has gone. */
export class MaterialTable {
  /** Moves when an entry comes or goes. */
  version = 0;
  readonly #entries: (MaterialEntry | undefined)[];
  /** Stands for what each entry was made with. A traversal may have changed its settings since. */
  readonly #keys: string[];
  readonly #numbers: Map<string, readonly number[]>;
  readonly #free: number[];

  constructor(source?: MaterialTable) {
    this.#entries = source ? source.#entries.map((entry) => entry && { ...entry }) : [];
    this.#keys = source ? source.#keys.slice() : [];
    this.#numbers = new Map(source ? source.#numbers : []);
    this.#free = source ? source.#free.slice() : [];
  }

  /** All numbers are below this. */
  get length(): number {
    return this.#entries.length;
  }

  at(number: number): MaterialEntry | undefined {
    return this.#entries[number];
  }

  /** Counts one more part, and returns its number. */
  take(material: object | undefined, buffer: number | undefined, settings: object = {}): number {
    const key = [material, buffer, ...Object.entries(settings).flat()].map(textOf).join();
    const numbers = this.#numbers.get(key) ?? [];
    for (const number of numbers) {
      const entry = this.#entries[number] as MaterialEntry;
      if (!isEqual(entry.settings, settings)) continue;
      entry.parts++;
      return number;
    }
    const number = this.#free.pop() ?? this.#entries.length;
    this.#entries[number] = { material, buffer, settings, parts: 1 };
    this.#keys[number] = key;
    this.#numbers.set(key, [...numbers, number]);
    this.version++;
    return number;
  }

  release(number: number): void {
    const entry = this.#entries[number] as MaterialEntry;
    if (--entry.parts > 0) return;
    const key = this.#keys[number];
    const others = (this.#numbers.get(key) ?? []).filter((each) => each !== number);
    if (others.length > 0) this.#numbers.set(key, others);
    else this.#numbers.delete(key);
    this.#entries[number] = undefined;
    this.#free.push(number);
    this.version++;
  }
}
