import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import * as THREE from 'three';
import { RELEASES } from './releases.mjs';
import { attributes, recordOf, SAVED } from './snapshots.mjs';

for (const release of RELEASES) {
  const handles = JSON.parse(readFileSync(release.path('handles.json')));
  for (const saved of SAVED) {
    const bytes = readFileSync(release.path(`${saved.file}.snapshot`));
    for (const target of SAVED) {
      test(`the ${saved.file} snapshot of ${release.name} loads whole into a ${target.file} mesh`, () => {
        const mesh = new target.Class(undefined, undefined, { attributes }).deserialize(bytes);
        const shown = { ...saved, groups: saved.groups && target.groups };
        if (!saved.groups || target.groups) assert.deepEqual(Buffer.from(mesh.serialize()), bytes);
        assert.equal(mesh.instanceCount, 9);
        for (const [number, handle] of handles[saved.file]) {
          const [record, expected] = [mesh.takeInstance(handle), { handle, ...recordOf(number, shown) }];
          // The root entry offers no morph weights. It keeps them, as the bytes above show.
          if (!(mesh instanceof THREE.Object3D)) for (const each of [record, expected]) delete each.morphWeights;
          assert.deepEqual(record, expected);
        }
        assert.equal(mesh.instanceCount, 0);
      });
    }
  }
}
