import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inPage } from './harness.mjs';

test('a page that hangs fails at its time limit, and the next one runs', async () => {
  for (const hang of ['() => new Promise(() => {})', '() => { for (;;); }'])
    await assert.rejects(inPage(hang, undefined, { timeLimit: 1000 }), /did not finish within 1 s/);
  assert.equal(await inPage(() => 7), 7);
});
