// Adds a column to a copy of the sources, as docs/architecture.md says to, and runs new_column.c on it.
import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { repository } from '../../tools/serve.mjs';
import { emptyFolder, run } from '../support/programs.mjs';

const sourcesIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.c'))
    .map((name) => join(folder, name));

function addLineAfter(path, pattern, line) {
  const text = readFileSync(path, 'utf8');
  assert.match(text, pattern);
  writeFileSync(path, text.replace(pattern, `$&\n${line}`));
}

test('a new column is a number and a row in the table', async () => {
  const src = emptyFolder();
  cpSync(join(repository, 'src'), src, { recursive: true });
  addLineAfter(join(src, 'pool/columns.h'), /^ +MYR_COLUMN_\w+,.*(?=\n +MYR_COLUMN_COUNT,)/m, 'MYR_COLUMN_HEAT,');
  addLineAfter(
    join(src, 'pool/columns.c'),
    /^static const myr_column table.*/m,
    '[MYR_COLUMN_HEAT] = {"heat", "heats", 2, ones, UPLOADED, 0x8000, 0, 0},',
  );
  const sources = [
    ...['base', 'kernels', 'pool', 'spatial', 'gpu', 'render'].flatMap((folder) => sourcesIn(join(src, folder))),
    ...sourcesIn(join(repository, 'tests/native/support')),
    'tests/library/new_column.c',
  ];
  const flags = [
    '-std=c11',
    '-fsanitize=address',
    `-I${src}`,
    `-I${src}/include`,
    '-isystem',
    'build/toolchain/include',
  ];
  await run('clang', [...flags, ...sources, '-lm', '-o', join(src, 'tests')], repository);
  assert.match(await run('./tests', [], src), /^5 passed, 0 failed$/m);
});
