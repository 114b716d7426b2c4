import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { repository } from '../../tools/serve.mjs';
import { emptyFolder } from '../support/programs.mjs';

const FILES = {
  fruit: "test('apple (red)', () => {}); describe('group', () => { test('pear', () => {}); });",
  roots: "test('beet (red)', () => {}); test('rotten', () => { throw new Error('spoilt'); });",
};

/** The exit status, and the counts of the last line. */
function outcome(text, files = FILES, listed = []) {
  const folder = emptyFolder();
  for (const [name, tests] of Object.entries(files))
    writeFileSync(join(folder, `${name}.test.mjs`), `import { describe, test } from 'node:test';\n${tests}`);
  // With this set, Node takes the runner for a test file and runs nothing.
  const { NODE_TEST_CONTEXT: _, ...env } = process.env;
  const options = { cwd: repository, encoding: 'utf8', env };
  const { status, stdout } = spawnSync(
    process.execPath,
    ['tools/run-tests.mjs', folder, '1', text, ...listed],
    options,
  );
  return [status, /\d+ passed, \d+ failed.*(?=\n$)/.exec(stdout)[0]];
}

test('the runner fails when a test fails, and when a file cannot load', () => {
  assert.deepEqual(outcome(''), [1, '3 passed, 1 failed']);
  assert.deepEqual(outcome('', { broken: 'missing();' }), [1, '0 passed, 1 failed']);
});

test("ONLY picks by a file's name, or by plain text in a test's", () => {
  assert.deepEqual(outcome('fruit'), [0, '2 passed, 0 failed']);
  assert.deepEqual(outcome('t (red)'), [0, '1 passed, 0 failed']);
  assert.deepEqual(outcome('(red)'), [0, '2 passed, 0 failed']);
  assert.deepEqual(outcome('pear'), [0, '1 passed, 0 failed']);
});

test('the runner tells when ONLY picks nothing', () => {
  assert.deepEqual(outcome('plum'), [3, '0 passed, 0 failed']);
});

test('only the listed files run, and one that is missing fails', () => {
  assert.deepEqual(outcome('', FILES, ['fruit']), [0, '2 passed, 0 failed']);
  assert.deepEqual(outcome('', FILES, ['fruit', 'nuts']), [1, '2 passed, 1 failed']);
});

test('skipped tests are counted, apart from those that ONLY leaves out', () => {
  const files = { ...FILES, berries: "test('currant (red)', { skip: 'out of season' }, () => {});" };
  assert.deepEqual(outcome('(red)', files), [0, '2 passed, 0 failed, 1 skipped']);
});
