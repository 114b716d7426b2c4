// Turns rows into cells, has each measured once, and checks that the sides agree. It runs in Node and in a page.
import { median } from './page/timing.mjs';
import { ROUNDING, TOLERANCES } from './rows.mjs';

const taskOf = ({ workload, shape = 'cube', size }) => `${workload} ${shape} ${size}`;
export const keyOf = (cell) => `${taskOf(cell)} ${cell.side} ${cell.api}`;

export const sizesOf = (row, sizes) => row.sizes?.(sizes) ?? sizes;

/** The cells of `rows`, once each. `sides` lists the names to keep, among which 'ours' stands for all of ours. */
export function planCells(rows, sizes, sides) {
  const cells = new Map();
  for (const row of rows) {
    const kept = [row.ours, ...row.others].filter(
      (side) => !sides || sides.includes(side) || (side === row.ours && sides.includes('ours')),
    );
    for (const size of sizesOf(row, sizes)) {
      for (const side of kept) {
        const cell = { workload: row.workload, shape: row.shape, api: row.api, size, side, pages: row.pages ?? 1 };
        cells.set(keyOf(cell), cell);
      }
    }
  }
  return [...cells.values()];
}

function agree(first, second, tolerance) {
  const near = (a, b) => Number.isFinite(a) && Math.abs(a - b) <= tolerance * Math.max(Math.abs(a), Math.abs(b));
  return (
    first.length === second.length && first.every((value, i) => Number.isFinite(second[i]) && near(value, second[i]))
  );
}

export class Results {
  #cells = new Map();

  constructor(sizes) {
    this.sizes = sizes;
  }

  /** What was measured for a side of a row, if anything. */
  of({ workload, shape, api }, size, side) {
    return this.#cells.get(keyOf({ workload, shape, api, size, side }));
  }

  /** Throws if the answer is not that of the sides that did the same before. */
  add(cell, result) {
    const task = `${taskOf(cell)} `;
    for (const [key, { answer, side }] of this.#cells) {
      if (!key.startsWith(task) || !answer || !result.answer) continue;
      if (!agree(answer, result.answer, TOLERANCES[cell.workload] ?? ROUNDING)) {
        throw new Error(`The sides disagree on ${task}- ${side} has [${answer}], ${cell.side} has [${result.answer}].`);
      }
    }
    this.#cells.set(keyOf(cell), { ...cell, ...result });
  }

  toJSON() {
    return [...this.#cells.values()];
  }
}

/** `measure(cell)` must use a fresh page each time. `onProgress(done, cell, result)` follows each cell. */
export async function runCells(cells, results, measure, onProgress) {
  for (const [i, cell] of cells.entries()) {
    const runs = [];
    while (runs.length < cell.pages) runs.push(await measure(cell));
    const result = cell.pages > 1 ? { ...runs[0], time: median(runs.map((run) => run.time)) } : runs[0];
    results.add(cell, result);
    onProgress?.(i + 1, cell, result);
  }
}
