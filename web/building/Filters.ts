import { checkbox, element, row } from '../shell/widgets.js';
import type { Building, Part } from './Building.js';

/** The controls that ghost a floor and hide kinds of part. */
export class Filters {
  readonly element = element('div');
  readonly #floor = element('input', { type: 'range', max: '0', ariaLabel: 'Ghost floor' });
  readonly #floorName = element('output');
  readonly #others = checkbox('Ghost the other floors instead', false);
  readonly #kindsRow = Object.assign(row(), { id: 'kinds' });
  #kinds = new Map<string, HTMLInputElement>();

  constructor() {
    this.element.append(row('Ghost floor', this.#floor, this.#floorName), row(this.#others.label), this.#kindsRow);
    this.#floor.oninput = () => this.#nameFloor();
  }

  /** Keeps the choices that the new building still offers. */
  offer({ parts, floors }: Building): void {
    const kinds = [...new Set(parts.map(({ kind }) => kind))].sort();
    const boxes = kinds.map((kind) => checkbox(kind, this.#kinds.get(kind)?.checked ?? true));
    this.#kinds = new Map(kinds.map((kind, i) => [kind, boxes[i].input]));
    this.#kindsRow.replaceChildren(...boxes.map(({ label }) => label));
    this.#floor.max = String(floors);
    this.#nameFloor();
  }

  lookOf({ kind, floor }: Part): 'solid' | 'ghosted' | 'hidden' {
    if (!this.#kinds.get(kind)?.checked) return 'hidden';
    const chosen = this.#floor.valueAsNumber;
    return chosen > 0 && (floor === chosen) !== this.#others.input.checked ? 'ghosted' : 'solid';
  }

  #nameFloor(): void {
    this.#floorName.value = String(this.#floor.valueAsNumber || 'none');
  }
}
