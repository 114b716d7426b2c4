import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { BOX_MODEL, box, forEachBatchedMesh, forEachMesh } from './entries.mjs';
import { assertRefused, at, colorOf, xOf } from './helpers.mjs';
import { singles, withHeader, words } from './snapshot-bytes.mjs';

const attributes = { age: { itemSize: 1 } };
const fixture = readFileSync(new URL('fixtures/snapshot-v2.bin', import.meta.url));
const HANDLES = [0x2000000, 0x2000003, 0x6000001];
const MODELS = [3, 1, 3];

/** The fixture, laid out from the format alone: colours (1) and models (8), one attribute and one run. */
function documented(models = MODELS, version = 2) {
  const body = Buffer.concat([
    words(3, 1 | 8, 1, 1),
    ...[words(1, 3), Buffer.from('age\0')],
    words(3, 0xffffffff),
    words(...HANDLES),
    singles(at(1).elements, at(2).elements, at(3).elements),
    singles([1, 0, 0], [0, 1, 0], [0, 0, 1]),
    singles(10, 20, 30),
    singles(models),
  ]);
  return withHeader(version, body);
}

test('the fixture of version 2 is what the documented format gives', () => {
  assert.deepEqual(fixture, documented());
});

forEachBatchedMesh(({ create, entry }) => {
  const withThreeModels = () => {
    const mesh = create({ attributes });
    mesh.addModel(box);
    mesh.addModel(box);
    return mesh;
  };

  test('the fixture of version 2 loads whole, and is saved as the same bytes', () => {
    const mesh = withThreeModels().deserialize(fixture);
    const read = (handle) => [
      mesh.getInstanceModel(handle),
      xOf(mesh, handle),
      colorOf(mesh, handle),
      mesh.getInstanceAttribute(handle, 'age'),
    ];
    assert.deepEqual(HANDLES.map(read), [
      [3, 1, [1, 0, 0], 10],
      [1, 2, [0, 1, 0], 20],
      [3, 3, [0, 0, 1], 30],
    ]);
    assert.deepEqual(Buffer.from(mesh.serialize()), fixture);
  });

  test('a snapshot says which model is missing, and changes nothing', () => {
    const mesh = withThreeModels();
    mesh.addInstance(BOX_MODEL);
    for (const model of [4, 0, 1.5, NaN, -1]) {
      const load = () => mesh.deserialize(documented([1, model, 1]));
      assertRefused(mesh, load, RangeError, RegExp(`^deserialize: the snapshot's model = ${model} `));
    }
    assertRefused(mesh, () => mesh.deserialize(documented(MODELS, 1)), RangeError, /damaged/);
    mesh.removeModel(3);
    assertRefused(mesh, () => mesh.deserialize(fixture), RangeError, /model = 3 was removed/);
  });

  test('a snapshot without models is refused, unless it is empty', () => {
    const [mesh, plain] = [create(), new entry.DynamicInstancedMesh(box)];
    mesh.addInstance(BOX_MODEL);
    const empty = plain.serialize();
    plain.addInstance();
    assertRefused(mesh, () => mesh.deserialize(plain.serialize()), RangeError, /without a model/);
    assert.equal(mesh.deserialize(empty).instanceCount, 0);
    assert.equal(mesh.getInstanceModel(mesh.addInstance(BOX_MODEL)), BOX_MODEL);
  });
});

forEachMesh(({ create }) => {
  test('a mesh without models writes version 1, and refuses instances that have one', () => {
    const mesh = create({ attributes });
    mesh.addInstance();
    assert.equal(Buffer.from(mesh.serialize()).readUInt32LE(8), 1);
    assertRefused(mesh, () => mesh.deserialize(fixture), RangeError, /model = 3 .*BatchedInstancedMesh/);
  });
});
