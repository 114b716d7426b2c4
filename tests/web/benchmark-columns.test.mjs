import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ROWS, SIZES, STREAMED_TURNOVERS } from '../bench/rows.mjs';
import { tablesOf } from '../bench/tables.mjs';
import { importSource } from './import-source.mjs';

const { meaningOf } = await importSource('benchmark/columns.ts');

test('every column of every table of the benchmark has a meaning', () => {
  // Any side has any figure, so that all tables appear.
  const memory = STREAMED_TURNOVERS.map(() => ({ heap: 1, gpu: 1 }));
  const result = new Proxy({ memory }, { get: (given, key) => given[key] ?? 1 });
  const tables = tablesOf({ sizes: SIZES, of: () => result }, ROWS);
  assert.ok(tables.length >= 17, `${tables.length} tables`);
  const unexplained = tables.flatMap(({ title, header }) =>
    header.filter((heading) => !meaningOf(heading, title)).map((heading) => `${title}: ${heading}`),
  );
  assert.deepEqual(unexplained, []);
  assert.equal(meaningOf('A new column', tables[0].title), undefined);
});
