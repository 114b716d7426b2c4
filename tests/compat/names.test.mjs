import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { offeredNames } from './names.mjs';
import { RELEASES } from './releases.mjs';

const offered = await offeredNames();

for (const release of RELEASES) {
  for (const [entry, kinds] of Object.entries(JSON.parse(readFileSync(release.path('names.json'))))) {
    for (const [kind, names] of Object.entries(kinds)) {
      test(`${entry} still has the ${kind} of ${release.name}`, () => {
        assert.ok(names.length > 50);
        assert.deepEqual(
          names.filter((name) => !offered[entry][kind].includes(name)),
          [],
        );
      });
    }
  }
}
