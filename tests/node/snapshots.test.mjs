import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { crc32 } from 'node:zlib';
import { memoryStats } from 'myriad-mesh';
import { forEachChunkedMesh, forEachDynamicMesh, forEachMesh } from './entries.mjs';
import { assertRefused, at, colorOf, matrixOf, row, xOf } from './helpers.mjs';
import { singles, withHeader, words } from './snapshot-bytes.mjs';

const attributes = { wind: { itemSize: 2 }, age: { itemSize: 1 } };
const fixture = readFileSync(new URL('fixtures/snapshot-v1.bin', import.meta.url));
const HANDLES = [0x2000000, 0x2000003, 0x6000001];

function withWord(bytes, offset, value, { reseal = false } = {}) {
  const copy = Buffer.from(bytes);
  copy.writeUInt32LE(value, offset);
  if (reseal) copy.writeUInt32LE(crc32(copy.subarray(16)), 12);
  return copy;
}

const named = (number, name) =>
  Buffer.concat([words(number, name.length), Buffer.from(name), Buffer.alloc(4 - (name.length % 4))]);

/** `parts` are all from the number of instances on. */
const snapshotOf = (...parts) => withHeader(1, Buffer.concat(parts));

/** The fixture, laid out from docs/snapshots.md alone. */
function documented() {
  return snapshotOf(
    words(3, 0b111, 2, 3),
    ...[named(2, 'wind'), named(1, 'age')],
    ...[words(1, 0xffffffff), named(1, '"north"'), named(1, '7')],
    words(...HANDLES),
    singles(at(1).elements, at(2).elements, at(3).elements),
    singles([1, 0, 0], [0, 1, 0], [0, 0, 1]),
    singles(1, 0.5, 0.25),
    singles(1, 0, 1),
    singles([1, 2], [3, 4], [5, 6]),
    singles(10, 20, 30),
  );
}

test('the fixture of version 1 is what the documented format gives', () => {
  assert.deepEqual(fixture, documented());
});

forEachMesh(({ create, chunked }) => {
  test('the fixture of version 1 loads whole, with the attributes declared in any order', () => {
    const mesh = create({ attributes: { age: attributes.age, wind: attributes.wind } }).deserialize(fixture);
    const read = (handle) => [
      matrixOf(mesh, handle),
      colorOf(mesh, handle),
      mesh.getInstanceVisible(handle),
      mesh.getInstanceAttribute(handle, 'wind'),
      mesh.getInstanceAttribute(handle, 'age'),
    ];
    assert.deepEqual([...mesh.handles()], HANDLES);
    assert.deepEqual(HANDLES.map(read), [
      [at(1).elements, [1, 0, 0], true, [1, 2], 10],
      [at(2).elements, [0, 1, 0], false, [3, 4], 20],
      [at(3).elements, [0, 0, 1], true, [5, 6], 30],
    ]);
    assert.deepEqual(
      HANDLES.map((handle) => mesh.getInstanceOpacity(handle)),
      [1, 0.5, 0.25],
    );
  });

  test('an ArrayBuffer, a Buffer, a DataView and a view at an odd offset all load', () => {
    const shifted = Uint8Array.of(9, ...fixture, 9).subarray(1, -1);
    for (const bytes of [
      Uint8Array.from(fixture).buffer,
      fixture,
      new DataView(shifted.buffer, 1, shifted.length),
      shifted,
    ]) {
      assert.deepEqual([...create({ attributes }).deserialize(bytes).handles()], HANDLES);
    }
  });

  test('loading retires the old handles and reservations, and later adds get handles of their own', () => {
    const mesh = create({ attributes });
    const old = mesh.addInstances({ positions: row(2000) });
    const record = mesh.takeInstance(old[1500]);
    mesh.deserialize(fixture);
    assertRefused(mesh, () => mesh.restoreInstance(record), RangeError, /is not reserved/);
    const added = mesh.addInstances({ positions: row(10_000) });
    assert.deepEqual(
      [new Set([...HANDLES, ...added]).size, [...old].filter((handle) => mesh.hasInstance(handle))],
      [10_003, HANDLES.slice(0, 2)],
    );
  });

  test('a file cut at any length, or with any bit flipped, is refused and changes nothing', () => {
    const mesh = create({ attributes });
    mesh.addInstance(at(5));
    for (let i = 0; i < fixture.length; i++) {
      assertRefused(mesh, () => mesh.deserialize(fixture.subarray(0, i)), RangeError, /cut short/);
      const flipped = Buffer.from(fixture);
      flipped[i] ^= 1 << (i % 8);
      assertRefused(
        mesh,
        () => mesh.deserialize(flipped),
        RangeError,
        /damaged|cut short|newer|not a myriad-mesh snapshot/,
      );
    }
  });

  test('each kind of unusable file is refused with its cause, before any large allocation', () => {
    const mesh = create({ attributes });
    const handles = fixture.indexOf(Buffer.from(new Uint32Array(HANDLES).buffer));
    const { heapBytes } = memoryStats();
    const refusals = [
      [new Uint8Array(heapBytes + 1), /not a myriad-mesh snapshot/],
      [withWord(fixture, 8, 4), /version = 4 is newer/],
      [Buffer.concat([fixture, Buffer.alloc(1)]), /damaged/],
      [withWord(fixture, 20, 900_000, { reseal: true }), /number of instances = 900000.*damaged/],
      [withWord(fixture, 32, 0xffffffff, { reseal: true }), /damaged/],
      [withWord(fixture, handles, 5, { reseal: true }), /handle = 5.*damaged/],
      [withWord(fixture, handles, HANDLES[1], { reseal: true }), /handle.*damaged/],
    ];
    for (const [bytes, message] of refusals) assertRefused(mesh, () => mesh.deserialize(bytes), RangeError, message);
    assertRefused(mesh, () => mesh.deserialize([...fixture]), TypeError, /ArrayBuffer/);
    assert.equal(memoryStats().heapBytes, heapBytes);

    const misfits = [
      [{}, /number of attributes = 2/],
      [{ attributes: { ...attributes, wind: { itemSize: 3 } } }, /itemSize of wind = 2.*same `attributes`/],
      [{ attributes: { wind: attributes.wind, size: { itemSize: 1 } } }, /itemSize of age/],
      [{ attributes, maxCapacity: 2 }, /instances in the snapshot = 3 exceeds maxCapacity/],
    ];
    for (const [options, message] of misfits) {
      const other = create(options);
      assertRefused(other, () => other.deserialize(fixture), RangeError, message);
    }
  });

  test('an opacity, a visibility or an attribute that is not finite is refused, as by its setter', () => {
    const mesh = create({ attributes });
    mesh.addInstance(at(5));
    // Counted back from the end of the fixture, in floats.
    const places = { 'age\\[2\\]': 1, 'wind\\[0\\]': 9, 'visible\\[1\\]': 11, 'opacity\\[0\\]': 15 };
    for (const [name, back] of Object.entries(places)) {
      for (const value of [NaN, Infinity, -Infinity]) {
        const bytes = withWord(fixture, fixture.length - back * 4, singles(value).readUInt32LE(), { reseal: true });
        assertRefused(mesh, () => mesh.deserialize(bytes), RangeError, new RegExp(`${name} = ${value}.*damaged`));
      }
    }
  });

  test('matrices, colours and morph weights load with whatever a direct write may have left in them', () => {
    const [matrix, color] = [at(NaN).elements, [Infinity, NaN, 1]];
    const bytes = snapshotOf(words(1, 1 + (2 << 16), 0, 1, 1, 0xffffffff, HANDLES[0]), singles(matrix, color, 1, NaN));
    const mesh = create().deserialize(bytes);
    mesh.restoreInstance(mesh.takeInstance(HANDLES[0]));
    assert.deepEqual([matrixOf(mesh, HANDLES[0]), colorOf(mesh, HANDLES[0])], [matrix, color]);
    assert.deepEqual(Buffer.from(mesh.serialize()), bytes);
  });

  test('the highest handle loads into a few kilobytes, and works as any other', () => {
    const handle = 2 ** 30 - 1;
    const bytes = snapshotOf(words(1, 0, 0, 1, 1, 0xffffffff, handle), singles(at(5).elements));
    const mesh = create();
    const before = memoryStats().bytesInUse;
    mesh.deserialize(bytes).deserialize(bytes);
    assert.ok(memoryStats().bytesInUse - before < 2000);
    assert.deepEqual(Buffer.from(mesh.clone().serialize()), bytes);
    const added = mesh.addInstances({ positions: row(5) });
    mesh.restoreInstance(mesh.takeInstance(handle)).setInstanceMatrix(handle, at(9));
    assert.deepEqual([...mesh.querySphere({ center: [9, 0, 0], radius: 0.1 })], [handle]);
    mesh.removeInstances([handle, ...added.subarray(1)]);
    assert.deepEqual([mesh.hasInstance(handle), [...mesh.handles()]], [false, [added[0]]]);
  });

  test('what is left of a large mesh loads under its handles, at the cost of a small one', () => {
    const large = create(chunked ? { chunkSize: 65536 } : {});
    const all = large.addInstances({ positions: row(500_000) });
    const isKept = (_, i) => i % 5000 === 4999;
    const bytes = large.removeInstances(all.filter((_, i) => !isKept(_, i))).serialize();
    large.delete();
    const before = memoryStats().bytesInUse;
    const mesh = create().deserialize(bytes);
    assert.ok(memoryStats().bytesInUse - before < 100_000);
    const added = mesh.addInstances({ positions: row(20_000) });
    assert.equal(new Set([...all.filter(isKept), ...added]).size, 20_100);
    assert.deepEqual(
      Array.from(all.filter(isKept), (handle) => xOf(mesh, handle)),
      Array.from({ length: 100 }, (_, i) => i * 5000 + 4999),
    );
  });

  test('a record is restored once, under its own handle, after growth and defragmenting', () => {
    const mesh = create({ attributes });
    const handles = mesh.addInstances({ positions: row(10), colors: row(10) });
    const record = structuredClone(mesh.takeInstance(handles[4]));
    for (let i = 0; i < 40; i++) mesh.removeInstances(mesh.addInstances({ positions: row(1000) }));
    assert.equal(mesh.hasInstance(handles[4]), false);
    assertRefused(mesh, () => mesh.restoreInstance({ ...record, opacity: NaN }), RangeError, /opacity/);
    assertRefused(mesh, () => mesh.restoreInstance({ ...record, attributes: {} }), TypeError, /record.attributes.wind/);
    mesh.restoreInstance(record);
    assert.deepEqual([xOf(mesh, handles[4]), colorOf(mesh, handles[4])], [4, [4, 0, 0]]);
    assertRefused(mesh, () => mesh.restoreInstance(record), RangeError, /is not reserved/);
    mesh.takeInstance(handles[4]);
    assertRefused(mesh.clearInstances(), () => mesh.restoreInstance(record), RangeError, /is not reserved/);
  });
});

forEachChunkedMesh(({ create }) => {
  test('groups are kept, and saving again gives the same bytes', () => {
    const mesh = create({ attributes }).deserialize(fixture);
    assert.deepEqual(Buffer.from(mesh.serialize()), fixture);
    mesh.restoreInstance(mesh.takeInstance(HANDLES[1]));
    assert.deepEqual(
      [mesh.removeGroup('7'), mesh.removeGroup(7), mesh.removeGroup('north'), [...mesh.handles()]],
      [0, 1, 1, [HANDLES[0]]],
    );
  });

  test('an instance can be taken and restored, whatever text names its group', () => {
    for (const name of ['north', 'null', '[1]', '1e999', '']) {
      const mesh = create().deserialize(
        snapshotOf(words(1, 0, 0, 1), named(1, name), words(HANDLES[0]), singles(at(1).elements)),
      );
      const record = mesh.takeInstance(HANDLES[0]);
      assert.deepEqual([record.group, xOf(mesh.restoreInstance(record), HANDLES[0])], [name, 1]);
    }
  });
});

forEachDynamicMesh(({ create }) => {
  test('wide morph weights are not made for a million spare rows', () => {
    for (const bytes of [
      snapshotOf(words(0, 256 << 16, 0, 0)),
      snapshotOf(words(1, 256 << 16, 0, 1, 1, 0xffffffff, HANDLES[0]), singles(at(1).elements, Array(256).fill(0.5))),
    ]) {
      const before = memoryStats().bytesInUse;
      const mesh = create({ capacity: 1_000_000 });
      const heard = [];
      mesh.addEventListener('resize', ({ capacity }) => heard.push(capacity));
      mesh.deserialize(bytes);
      assert.ok(memoryStats().bytesInUse - before < 10_000);
      assert.deepEqual([Buffer.from(mesh.serialize()), heard], [bytes, [mesh.instanceCount]]);
      assert.equal(xOf(mesh, mesh.addInstance(at(3))), 3);
    }
  });

  test('holes and rows past the count are left out, and rows made by the count get handles', () => {
    const mesh = create({ count: 5, defragmentThreshold: Infinity }).setMatrixAt(4, at(4)).setMatrixAt(9, at(9));
    mesh.removeInstance(mesh.handleAt(1));
    const loaded = create().deserialize(mesh.serialize());
    assert.deepEqual([loaded.count, loaded.handles(), xOf(loaded, mesh.handleAt(4))], [4, mesh.handles(), 4]);
  });
});
