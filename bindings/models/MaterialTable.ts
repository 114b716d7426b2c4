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

/** Gives the engine small numbers for materials. A number is used again once its last part has gone. */
export class MaterialTable {
  /** Moves when an entry comes or goes. */
  version = 0;
  readonly #entries: (MaterialEntry | undefined)[];
  readonly #numbers: Map<object | undefined, readonly number[]>;
  readonly #free: number[];

  constructor(source?: MaterialTable) {
    this.#entries = source ? source.#entries.map((entry) => entry && { ...entry }) : [];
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
    const numbers = this.#numbers.get(material) ?? [];
    for (const number of numbers) {
      const entry = this.#entries[number] as MaterialEntry;
      if (entry.buffer !== buffer || !isEqual(entry.settings, settings)) continue;
      entry.parts++;
      return number;
    }
    const number = this.#free.pop() ?? this.#entries.length;
    this.#entries[number] = { material, buffer, settings, parts: 1 };
    this.#numbers.set(material, [...numbers, number]);
    this.version++;
    return number;
  }

  release(number: number): void {
    const entry = this.#entries[number] as MaterialEntry;
    if (--entry.parts > 0) return;
    const others = (this.#numbers.get(entry.material) ?? []).filter((each) => each !== number);
    if (others.length > 0) this.#numbers.set(entry.material, others);
    else this.#numbers.delete(entry.material);
    this.#entries[number] = undefined;
    this.#free.push(number);
    this.version++;
  }
}
