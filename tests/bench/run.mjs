// The command behind `make bench`; docs/benchmarks.md describes its options.
import { mkdir, writeFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { openBrowser } from './browser.mjs';
import { entrySize } from './entry-size.mjs';
import { saveProfile } from './profile.mjs';
import { publish } from './publish.mjs';
import { ENTRIES, EVERYDAY_ROWS, ROWS, SCENE_ROWS, SIZES } from './rows.mjs';
import { planCells, Results, runCells } from './suite.mjs';
import { duration, tablesOf, toMarkdown, whole } from './tables.mjs';

const BUDGET_MS = 400;
/** Long enough for the workload to outweigh its set-up in a profile. */
const PROFILE_BUDGET_MS = 3000;
const SMALLEST_SIZE = 1000;
/** Names that stand for several rows. */
const GROUPS = { everyday: EVERYDAY_ROWS, scenes: SCENE_ROWS };

function refuse(message) {
  console.error(message);
  process.exit(2);
}

/** The names in a comma-separated option, or undefined if it is empty. */
function namesIn(option, text, known) {
  const names = text ? text.split(',') : undefined;
  const unknown = names?.find((name) => !known.includes(name));
  if (unknown !== undefined) refuse(`${option} is '${unknown}'; give any of ${[...new Set(known)].join(', ')}.`);
  return names;
}

const text = { type: 'string' };
const options = { row: text, size: text, side: text, profile: text, publish: text };
const { values } = parseArgs({ options });
if (
  values.publish &&
  (!['scenes', 'crowd', 'guest'].includes(values.row) || values.size || values.side || values.profile)
) {
  refuse('PUBLISH goes with ROW=scenes, ROW=crowd or ROW=guest alone. A run with no options publishes everything.');
}
const ids = namesIn('ROW', values.row, [...ROWS.map((row) => row.id), ...Object.keys(GROUPS), 'entry-size']);
const sides = namesIn('SIDE', values.side, ['ours', ...ROWS.flatMap((row) => [row.ours, ...row.others])]);
const sizes = values.size
  ? values.size
      .split(',')
      .map(Number)
      .sort((a, b) => a - b)
  : SIZES;
if (!sizes.every((size) => Number.isInteger(size) && size >= SMALLEST_SIZE)) {
  refuse(`SIZE is '${values.size}'; give whole numbers from ${SMALLEST_SIZE}.`);
}

const rows = ROWS.filter((row) => !ids || ids.some((id) => id === row.id || GROUPS[id]?.includes(row)));
const cells = planCells(rows, sizes, sides);
const results = new Results(sizes);
const started = performance.now();

function showProgress(done, { workload, shape, api, size, side }, { time }) {
  const seconds = Math.round((performance.now() - started) / 1000);
  const task = [workload, shape, api, whole(size), side].filter(Boolean).join(' ');
  console.error(`[${done}/${cells.length}, ${seconds} s] ${task}${time === undefined ? '' : `: ${duration(time)}`}`);
}

const browser = await openBrowser(
  values.profile
    ? { budget: PROFILE_BUDGET_MS, onProfile: async (cell, profile) => console.log(await saveProfile(cell, profile)) }
    : { budget: BUDGET_MS },
);
try {
  await runCells(cells, results, browser.measure, showProgress);
} finally {
  await browser.close();
}
if (!ids || ids.includes('entry-size')) results.entryBytes = await Promise.all(ENTRIES.map(entrySize));

const tables = tablesOf(results, rows);
console.log(`\n${tables.map(toMarkdown).join('\n\n')}`);
await mkdir('build/bench', { recursive: true });
await writeFile('build/bench/results.json', JSON.stringify(results, null, 2));
if (values.publish || !Object.values(values).some(Boolean)) {
  await publish('docs', results, tables, browser.version);
  console.log('\nWrote the results into docs/benchmarks.md.');
}
