import {
  CROWD_TIMED_ROWS,
  EVERYDAY_ROWS,
  OTHERS,
  ROWS,
  SCENE_TIMED_ROWS,
  SIZES,
  TIMED_ROWS,
} from '../../tests/bench/rows.mjs';
import { keyOf, planCells, Results, runCells } from '../../tests/bench/suite.mjs';
import { tablesOf, whole } from '../../tests/bench/tables.mjs';
import { causeOf } from '../shell/problems.js';
import { button, Choice, element, row } from '../shell/widgets.js';
import { measureIn } from './measure.js';
import { showTable, withoutMarkdown } from './tables.js';

const SELECTIONS = {
  'Whole frames': TIMED_ROWS.filter(({ workload }) => workload === 'frame'),
  'Whole scenes': [...SCENE_TIMED_ROWS, ...CROWD_TIMED_ROWS],
  'Everyday code': EVERYDAY_ROWS,
  'All timed workloads': TIMED_ROWS,
  // Memory and garbage can be measured only under Chromium's command-line flags.
  Everything: ROWS.filter((each) => !('flags' in each)),
};
const OFFERED_SIZES = [10_000, ...SIZES];

type Selection = keyof typeof SELECTIONS;

const about = document.querySelector('#about') as HTMLElement;
const screen = document.querySelector('#screen') as HTMLElement;
const output = document.querySelector('main') as HTMLElement;
const progress = element('progress', { value: 0 });
const status = element('p', { role: 'status' });
const failures = element('ul', { id: 'failures' });
const start = button('Run', run);
const stop = button('Stop', () => {
  stop.disabled = true;
});

let selection: Selection = 'Whole frames';
let size = SIZES[0];

const selections = new Choice<Selection>(
  Object.keys(SELECTIONS).map((name) => [name as Selection, name]),
  (chosen) => {
    selection = chosen;
  },
);
const sizes = new Choice<number>(
  OFFERED_SIZES.map((each) => [each, `${whole(each)} instances`]),
  (chosen) => {
    size = chosen;
  },
);

/** The title of the first row that needs `cell`, and who does the work in it. */
function describe(cell: { side: string }, rows: { title: string }[], sizes: number[]): string {
  const needs = (row: object): boolean => planCells([row], sizes).map(keyOf).includes(keyOf(cell));
  const names: Record<string, string> = { ...OTHERS, wrapper: 'stock three.js' };
  return `“${withoutMarkdown(rows.find(needs)?.title ?? '')}” with ${names[cell.side] ?? 'myriad-mesh'}`;
}

/** A side that cannot run here, or disagrees with the others, is named and left out. */
async function run(): Promise<void> {
  const rows = SELECTIONS[selection];
  const results = new Results([size]);
  const cells = planCells(rows, results.sizes);
  [start.disabled, stop.disabled] = [true, false];
  [progress.value, progress.max] = [0, cells.length];
  failures.replaceChildren();
  output.replaceChildren();
  for (const cell of cells) {
    if (stop.disabled) break;
    const task = describe(cell, rows, results.sizes);
    status.textContent = `Measuring ${task}…`;
    try {
      await runCells([cell], results, () => measureIn(screen, cell));
    } catch (error) {
      console.info(error);
      failures.append(
        element('li', {}, `Left out ${task}: ${causeOf(error, 'its answer is not that of the others')}.`),
      );
    }
    progress.value++;
    output.replaceChildren(...tablesOf(results, rows).map(showTable));
  }
  screen.replaceChildren();
  status.textContent = `${stop.disabled ? 'Stopped' : 'Finished'} after ${progress.value} of ${cells.length}.`;
  [start.disabled, stop.disabled] = [false, true];
}

stop.disabled = true;
selections.show(selection);
sizes.show(size);
if (!crossOriginIsolated) {
  const caution = 'This server sends no COOP and COEP headers, so the clock is coarse: distrust times under 1 ms.';
  about.append(element('p', {}, caution));
}
about.append(selections.row, sizes.row, row(start, stop, progress), status, failures);
