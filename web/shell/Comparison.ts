import { median } from './math.js';
import { Choice, element } from './widgets.js';

export type Side = 'ours' | 'stock';

const NAMES: Record<Side, string> = { ours: 'myriad-mesh', stock: 'Stock three.js' };
/** A median of this many leaves out the first frames after a switch, which build the scene and its shaders. */
const LEAST_FRAMES = 5;
const MOST_FRAMES = 31;

/** A switch between myriad-mesh and the stock three.js way of drawing the same scene, with the times of both. */
export class Comparison {
  readonly element = element('div', { id: 'comparison' });
  side: Side = 'ours';
  readonly #cells = { ours: [element('td'), element('td')], stock: [element('td'), element('td')] };
  readonly #hint = element('p', {}, 'To time them, turn off Pause under Figures.');
  #frames: number[][] = [];
  #size = 0;

  constructor(onSwitch: () => void) {
    const sides = Object.entries(NAMES) as [Side, string][];
    const choice = new Choice(sides, (side) => {
      this.side = side;
      this.#frames = [];
      onSwitch();
    });
    choice.show(this.side);
    const header = element('tr', {}, ...['', 'Frame', 'Main thread'].map((title) => element('th', {}, title)));
    const lines = sides.map(([side, name]) => element('tr', {}, element('th', {}, name), ...this.#cells[side]));
    this.element.append(choice.row, element('table', {}, header, ...lines), this.#hint);
  }

  /** Drops both sides' times, since the scene or the view of it has changed. */
  restart(): void {
    this.#frames = [];
    for (const cell of Object.values(this.#cells).flat()) cell.replaceChildren();
  }

  set paused(paused: boolean) {
    this.#hint.hidden = !paused;
  }

  /** When the scene's `size` changes by itself, this side's times stay until there are new ones. */
  record(size: number, frameTime: number, mainThread: number): void {
    if (size !== this.#size) {
      this.#size = size;
      this.#frames = [];
      for (const cell of this.#cells[this.side === 'ours' ? 'stock' : 'ours']) cell.replaceChildren();
    }
    if (this.#frames.push([frameTime, mainThread]) > MOST_FRAMES) this.#frames.shift();
    if (this.#frames.length < LEAST_FRAMES) return;
    for (const [i, cell] of this.#cells[this.side].entries()) {
      cell.textContent = `${median(this.#frames.map((times) => times[i])).toFixed(1)} ms`;
    }
  }
}
