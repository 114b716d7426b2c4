// Runs tests/native/threads.c, which is built with ThreadSanitizer.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { repository } from '../../tools/serve.mjs';
import { run } from '../support/programs.mjs';

const threads = (...parameters) => run('build/native/threaded/run-threads', parameters, repository);

test('threads edit, query, save and draw pools of their own without a race', async () => {
  assert.equal(await threads(), '4 threads, 0 bytes left\n');
});

test('ThreadSanitizer does report threads that share one pool', async () => {
  await assert.rejects(threads('shared'), /ThreadSanitizer: data race/);
});
