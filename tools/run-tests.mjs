// Runs a folder's tests under Node's runner, or only those with TEXT in their name or their file's. It exits with 1 if
// a test fails, and with 3 if none ran.
//
// usage: run-tests.mjs FOLDER FILES_AT_ONCE [TEXT [FILE...]]
// Each FILE is a name in the folder, without `.test.mjs`. With none, all are taken.
import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { run } from 'node:test';
import { spec } from 'node:test/reporters';

const [folder, filesAtOnce, text = '', ...listed] = process.argv.slice(2);
/** Ends a file that hangs outside its pages, which have a limit of their own. */
const FILE_TIME_LIMIT_MS = 900_000;

const names = listed.length
  ? listed.map((name) => `${name}.test.mjs`)
  : readdirSync(folder).filter((name) => name.endsWith('.test.mjs'));
const tally = { passed: 0, failed: 0, skipped: 0 };

const isUnpicked = ({ skip }) => skip === 'test name does not match pattern';

/** Counts the tests, and leaves out the reports of those that were not picked. */
async function* picked(events) {
  // The starts of a test and of its groups, held back until it is known to have run.
  const starts = [];
  for await (const event of events) {
    const { type, data } = event;
    const isGroup = data.details?.type === 'suite' || data.name === data.file;
    if (type === 'test:fail') tally.failed++;
    if (type === 'test:pass' && !isGroup && !data.skip) tally.passed++;
    if (type === 'test:pass' && !isGroup && data.skip && !isUnpicked(data)) tally.skipped++;
    if (!text) yield event;
    else if (type === 'test:start') starts.push(event);
    else if (type === 'test:pass' && (isGroup || isUnpicked(data)) && starts.length > 0) starts.pop();
    else if (type === 'test:pass' || type === 'test:fail') yield* [...starts.splice(0), event];
    else if (type !== 'test:diagnostic') yield event;
  }
}

async function runFiles(chosen, testNamePatterns) {
  if (chosen.length === 0) return;
  const files = chosen.map((name) => resolve(folder, name));
  const events = run({ files, testNamePatterns, concurrency: Number(filesAtOnce), timeout: FILE_TIME_LIMIT_MS });
  await pipeline(events, picked, new spec(), process.stdout, { end: false });
}

await runFiles(names.filter((name) => name.includes(text)));
await runFiles(
  names.filter((name) => !name.includes(text)),
  text.replace(/\W/g, '\\$&'),
);
console.log(
  `${folder}: ${tally.passed} passed, ${tally.failed} failed${tally.skipped ? `, ${tally.skipped} skipped` : ''}`,
);
process.exitCode = tally.failed > 0 ? 1 : tally.passed > 0 ? 0 : 3;
