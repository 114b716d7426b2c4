// Attributes that are added to a mesh with instances, and removed from it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { memoryStats } from 'myriad-mesh';
import { seeded } from '../support/random.mjs';
import { forEachMesh } from './entries.mjs';
import { assertRefused, preservingOperations, row } from './helpers.mjs';

const age = { itemSize: 1 };
const wind = { itemSize: 2, default: [3, 4] };
const tint = { itemSize: 4, default: [1, 2, 3, 4] };
const read = (mesh, handle, ...names) => names.map((name) => mesh.getInstanceAttribute(handle, name, []));

forEachMesh(({ create, entry }) => {
  test('existing and later instances take the default of an added attribute, or zeros', () => {
    const mesh = create();
    const earlier = mesh.addInstances({ positions: row(40) });
    const options = structuredClone(wind);
    assert.equal(mesh.addAttribute('wind', options).addAttribute('age', age), mesh);
    options.default[0] = 99;
    for (const handle of [...earlier, ...mesh.addInstances({ positions: row(100) })])
      assert.deepEqual(read(mesh, handle, 'wind', 'age'), [[3, 4], [0]]);
  });

  test('removing an attribute leaves the values and defaults of later ones, and its name starts afresh', () => {
    const mesh = create({ attributes: { age, wind, tint } });
    const [handle] = mesh.addInstances({
      positions: row(1),
      attributes: { age: [9], wind: [5, 6], tint: [7, 7, 8, 8] },
    });
    assert.equal(mesh.removeAttribute('age'), mesh);
    assert.deepEqual(read(mesh, handle, 'wind', 'tint'), [
      [5, 6],
      [7, 7, 8, 8],
    ]);
    assert.deepEqual(read(mesh, mesh.addInstance(), 'wind', 'tint'), [wind.default, tint.default]);
    assertRefused(mesh, () => read(mesh, handle, 'age'), RangeError, /"age".*\(wind, tint\)/);
    assertRefused(mesh, () => mesh.updateInstances([handle], { attributes: { age: [1] } }), RangeError, /"age"/);
    assert.deepEqual(read(mesh.addAttribute('age', { itemSize: 3 }), handle, 'age'), [[0, 0, 0]]);
  });

  test('attributes agree with a plain model through random changes, growth, undo, snapshots and copies', () => {
    const random = seeded(8);
    const values = (count) => Array.from({ length: count }, () => random.below(100));
    const defaults = new Map();
    const model = new Map();
    const fresh = () => new Map(defaults);
    let mesh = create();
    const steps = [
      function toggle(name = random.pick(['a', 'b', 'c', 'constructor', '__proto__'])) {
        if (defaults.delete(name)) return mesh.removeAttribute(name);
        const initial = values(1 + random.below(4));
        for (const each of [defaults, ...model.values()]) each.set(name, initial);
        return mesh.addAttribute(name, { itemSize: initial.length, default: initial });
      },
      () => Array.from(mesh.addInstances({ positions: row(random.below(9)) }), (handle) => model.set(handle, fresh())),
      () =>
        [...model.keys()]
          .filter(() => random() < 0.1)
          .map((handle) => model.delete(handle) && mesh.removeInstance(handle)),
      function write() {
        for (const [handle, own] of model) {
          for (const [name, { length }] of defaults)
            mesh.setInstanceAttribute(handle, name, own.set(name, values(length)).get(name));
        }
      },
      () => {
        mesh = random.pick(Object.values(preservingOperations(create)))(mesh);
      },
    ];
    for (let step = 0; step < 400; step++) {
      random.pick(steps)();
      const names = [...defaults.keys()];
      for (const [handle, own] of model)
        assert.deepEqual(
          read(mesh, handle, ...names),
          names.map((name) => own.get(name)),
          `step ${step}`,
        );
    }
    assert.ok(model.size > 10);
  });

  test('a record older than a change restores what it can, and defaults for the rest', () => {
    const original = create({ attributes: { age, wind, tint } });
    const [handle] = original.addInstances({
      positions: row(1),
      attributes: { age: [9], wind: [5, 6], tint: [7, 7, 8, 8] },
    });
    const record = original.takeInstance(handle);
    original.removeAttribute('age').removeAttribute('tint');
    original.addAttribute('tint', { itemSize: 1, default: [2] }).addAttribute('toString', wind);
    for (const mesh of [original.clone(), original]) {
      mesh.restoreInstance(record);
      assert.deepEqual(mesh.takeInstance(handle).attributes, { wind: [5, 6], tint: [2], toString: [3, 4] });
    }
  });

  test('a record is refused for an attribute that was never there, or for lacking one that always was', () => {
    const mesh = create({ attributes: { wind } }).addAttribute('age', age);
    const record = mesh.takeInstance(mesh.addInstance());
    const restore = (attributes) => () => mesh.restoreInstance({ ...record, attributes });
    assertRefused(mesh, restore({ ...record.attributes, gust: [1] }), RangeError, /"gust"/);
    assertRefused(mesh, restore({ age: [1] }), TypeError, /record.attributes.wind/);
    assertRefused(mesh, restore({ wind: [1, 2], age: [NaN] }), RangeError, /age\[0\] = NaN/);
  });

  test('a snapshot loads wherever the attributes are the same, however and in whatever order they came', () => {
    const source = create({ attributes: { tint, age } }).addAttribute('wind', wind).removeAttribute('tint');
    const [handle] = source.addInstances({ positions: row(1), attributes: { age: [9], wind: [5, 6] } });
    const target = create({ attributes: { wind } });
    assertRefused(target, () => target.deserialize(source.serialize()), RangeError, /addAttribute\(\)/);
    target.addAttribute('age', age).deserialize(source.serialize());
    assert.deepEqual(read(target, handle, 'age', 'wind'), [[9], [5, 6]]);
  });

  test('a clone and its source change their attributes apart', () => {
    const mesh = create({ attributes: { age, wind } });
    const handle = mesh.addInstance();
    const clone = mesh.clone().removeAttribute('age');
    mesh.addAttribute('tint', tint);
    assert.deepEqual(mesh.takeInstance(handle).attributes, { age: [0], wind: [3, 4], tint: [1, 2, 3, 4] });
    assert.deepEqual(clone.takeInstance(handle).attributes, { wind: [3, 4] });
  });

  test('removing an attribute gives its memory back', () => {
    const mesh = create({ attributes: { age } });
    mesh.addInstances({ positions: row(1000) });
    const before = memoryStats().bytesInUse;
    mesh.addAttribute('tint', tint);
    assert.ok(memoryStats().bytesInUse >= before + 16_000);
    mesh.removeAttribute('tint');
    assert.equal(memoryStats().bytesInUse, before);
  });

  test('a bad name, size or default, and one attribute too many, are refused', () => {
    const mesh = create({ attributes: { wind } });
    mesh.addInstance();
    for (const [name, options, type, message] of [
      ['wind', wind, RangeError, /name is "wind"; .* does not have yet/],
      [7, age, TypeError, /name is 7/],
      ['color', age, RangeError, /"color".*setInstanceColor/],
      ['position', age, RangeError, /"position" has an unusable name/],
      ['a-b', age, RangeError, /"a-b" has an unusable name/],
      ['', age, RangeError, /"" has an unusable name/],
      ['age', undefined, TypeError, /age is undefined; .* itemSize/],
      ['age', { size: 1 }, TypeError, /"size"/],
      ['age', { itemSize: 0 }, RangeError, /itemSize \(1 to 4\) = 0/],
      ['age', { itemSize: 5 }, RangeError, /itemSize \(1 to 4\) = 5/],
      ['age', { itemSize: 2, default: [1] }, RangeError, /age.default .* 2 numbers/],
      ['age', { itemSize: 2, default: [1, NaN] }, RangeError, /default\[1\] = NaN/],
    ])
      assertRefused(mesh, () => mesh.addAttribute(name, options), type, RegExp(`^addAttribute: .*${message.source}`));
    assertRefused(mesh, () => mesh.removeAttribute('age'), RangeError, /^removeAttribute: .*"age".*\(wind\)/);
    for (let i = 1; i < 16; i++) mesh.addAttribute(`a${i}`, tint);
    assertRefused(mesh, () => mesh.addAttribute('age', age), RangeError, /^addAttribute: .*at most 16/);
    mesh.removeAttribute('wind').addAttribute('age', age);
    assert.deepEqual(read(mesh, mesh.addInstance(), 'a15', 'age'), [tint.default, [0]]);
  });

  if (entry.isThree) {
    test("the caller's geometry gets no attribute", () => {
      const mesh = create().addAttribute('age', age);
      mesh.addInstance();
      mesh.updateMatrixWorld();
      assert.deepEqual(Object.keys(mesh.geometry.attributes), ['position', 'normal', 'uv']);
    });
  }
});
