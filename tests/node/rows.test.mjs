// The setters and getters by index, which reach their rows without a call into the engine.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DynamicInstancedMesh } from 'myriad-mesh/three';
import { Color, DataTexture, InstancedBufferAttribute, InstancedMesh, Matrix4 } from 'three';
import { forEachDynamicMesh } from './entries.mjs';
import { assertRefused, at, sorted } from './helpers.mjs';

const positions = (mesh) => Array.from({ length: mesh.count }, (_, i) => mesh.getMatrixAt(i, [])[12]);

function setRange(mesh, first, end, offset) {
  for (let i = first; i < end; i++) mesh.setMatrixAt(i, at(offset + i));
}

forEachDynamicMesh(({ create }) => {
  test('bounds and queries see every row that was set', () => {
    const mesh = create({ count: 200 });
    const found = (x) => mesh.querySphere({ center: [x, 0, 0], radius: 20 }).length;
    assert.equal(found(0), 200);
    setRange(mesh, 10, 20, 100);
    setRange(mesh, 60, 70, 200);
    assert.deepEqual([found(0), found(115), found(265), mesh.boundingBox.max.x], [180, 10, 10, 269.5]);
    setRange(mesh, 70, 75, 300);
    assert.equal(mesh.boundingBox.max.x, 374.5);
  });

  test('a loop goes on through growth, and writes every element', () => {
    const mesh = create({ capacity: 3 });
    const matrices = Array.from({ length: 40 }, (_, i) => Array.from({ length: 16 }, (_, k) => i * 16 + k));
    for (let pass = 0; pass < 2; pass++) {
      for (const [i, elements] of matrices.reverse().entries()) mesh.setMatrixAt(i, { elements });
      assert.deepEqual([...mesh.instanceMatrix.array.subarray(0, 40 * 16)], matrices.flat());
    }
  });

  test('a loop stops at a hole, a bad matrix and a deleted mesh', () => {
    const mesh = create({ count: 9, defragmentThreshold: Infinity });
    mesh.removeInstance(mesh.handleAt(4));
    assert.throws(() => setRange(mesh, 0, 9, 10), { name: 'RangeError', message: /index = 4/ });
    for (let k = 0; k < 16; k++) {
      setRange(mesh, 5, 7, 10);
      assert.throws(() => mesh.setMatrixAt(7, { elements: at(99).elements.with(k, '1') }), TypeError);
    }
    assert.deepEqual(positions(mesh), [10, 11, 12, 13, 0, 15, 16, 0, 0]);
    setRange(mesh, 0, 2, 0);
    mesh.delete();
    assert.throws(() => mesh.setMatrixAt(2, at(0)), /deleted/);
  });

  test('a loop writes through to an assigned attribute at once', () => {
    const mesh = create({ count: 4 });
    const array = new Float32Array(4 * 16);
    setRange(mesh, 0, 2, 0);
    mesh.instanceMatrix = { array };
    setRange(mesh, 2, 4, 10);
    assert.deepEqual([array[2 * 16 + 12], array[3 * 16 + 12]], [12, 13]);
  });

  test('a query finds a lone row on each side of every boundary in the set of changes', () => {
    const mesh = create({ count: 10_000 });
    const found = (x) => [...mesh.querySphere({ center: [x, 0, 0], radius: 0.1 })].map((each) => mesh.indexOf(each));
    for (const boundary of [32, 64, 96, 2048, 4096, 6144, 8192, 9999]) {
      for (const index of [boundary - 1, boundary]) {
        assert.deepEqual(found(index * 10), []);
        mesh.setMatrixAt(index, at(index * 10));
        assert.deepEqual(found(index * 10), [index]);
      }
    }
  });

  test('rows stay right when edits by handle, growth and other meshes come between the calls', () => {
    const mesh = create({ count: 2, capacity: 2, defragmentThreshold: 0 });
    const model = [0, 0].map((x) => ({ x, red: 1 }));
    const others = [];
    const [matrix, color] = [new Matrix4(), new Color()];
    const between = [
      () => mesh.addInstance() && model.push({ x: 0, red: 1 }),
      () => mesh.addInstance() && model.push({ x: 0, red: 1 }),
      () => mesh.removeInstance(mesh.handleAt(0)) && model.splice(0, 1, model.pop()),
      () => mesh.shrinkToFit(),
      () => mesh.deserialize(mesh.serialize()),
      () => others.push(create({ capacity: 100_000 })),
    ];
    for (let step = 0; step < 120; step++) {
      const index = (step * 7) % model.length;
      mesh.setMatrixAt(index, at(step)).setColorAt(index, color.setRGB(step / 128, 0, 0));
      model[index] = { x: step, red: step / 128 };
      between[step % between.length]();
      const rows = model.map((_, i) => ({
        x: mesh.getMatrixAt(i, matrix).elements[12],
        red: mesh.getColorAt(i, color).r,
      }));
      assert.deepEqual(rows, model, `step ${step}`);
    }
    for (const other of others) other.delete();
  });

  for (const assigned of [false, true]) {
    test(`a mesh in use refuses bad indices and colours${assigned ? ', with assigned attributes' : ''}`, () => {
      const mesh = create({ count: 4, capacity: 4 }).setColorAt(0, new Color(1, 0, 0));
      if (assigned) {
        mesh.instanceMatrix = { array: mesh.instanceMatrix.array.slice() };
        mesh.instanceColor = { array: mesh.instanceColor.array.slice() };
      }
      const calls = { setMatrixAt: at(5), getMatrixAt: at(5), setColorAt: new Color(), getColorAt: new Color() };
      for (const [name, value] of Object.entries(calls)) {
        mesh[name](1, value);
        const message = new RegExp(`^${name}: .*index`);
        for (const index of [-1, 0.5, NaN, 2 ** 32, mesh.handleAt(1)])
          assertRefused(mesh, () => mesh[name](index, value), RangeError, message);
        for (const index of ['1', 1n, null, [1]])
          assertRefused(mesh, () => mesh[name](index, value), TypeError, message);
      }
      for (const g of [NaN, -Infinity, 1e39])
        assertRefused(mesh, () => mesh.setColorAt(1, { r: 0, g, b: 0 }), RangeError, /not finite/);
      assert.equal(mesh.setColorAt(1, { r: 0, g: 3.4e38, b: 0 }).getColorAt(1, new Color()).g, Math.fround(3.4e38));
    });
  }

  test('bounds follow the setters of a mesh with an assigned attribute', () => {
    const mesh = create({ count: 100 });
    mesh.instanceMatrix = { array: mesh.instanceMatrix.array.slice() };
    for (const [index, x] of [
      [50, 10],
      [99, 20],
      [0, 30],
    ]) {
      assert.equal(mesh.setMatrixAt(index, at(x)).boundingBox.max.x, x + 0.5);
    }
  });

  test('a row that was set through an assigned attribute outlasts the assignment of a shorter one', () => {
    const mesh = create({ count: 4, capacity: 4 });
    mesh.instanceMatrix = { array: new Float32Array(4 * 16) };
    mesh.setMatrixAt(3, at(7)).instanceMatrix = { array: new Float32Array(2 * 16) };
    assert.deepEqual(positions(mesh), [0, 0, 0, 7]);
  });

  test('rows past the end of a shorter array stay as they were, and later writes to them hold', () => {
    const [first, second] = [0, 1].map(() => create({ count: 4, capacity: 4 }));
    const attribute = { array: new Float32Array(4 * 16) };
    first.instanceMatrix = second.instanceMatrix = attribute;
    first.setMatrixAt(2, at(5)).setMatrixAt(3, at(7));
    attribute.array = new Float32Array(2 * 16);
    assert.deepEqual(positions(second), [0, 0, 5, 7]);
    first.setMatrixAt(2, at(6));
    assert.deepEqual(positions(first), [0, 0, 6, 7]);
  });

  test('a setter reports the growth that a shared attribute has caused', () => {
    const [first, second] = [0, 1].map(() => create({ count: 4, capacity: 4 }));
    const heard = [];
    second.instanceMatrix = first.instanceMatrix;
    second.addEventListener('resize', ({ capacity }) => heard.push(capacity));
    first.reserve(16);
    second.setMatrixAt(0, at(1));
    assert.deepEqual(heard, [16]);
  });

  test('the colours of a mesh have room for the rows that a shared attribute has gained', () => {
    const [first, second] = [0, 1].map(() => create({ count: 4, capacity: 4 }));
    second.setColorAt(0, new Color()).instanceMatrix = first.instanceMatrix;
    first.reserve(16);
    assert.equal(second.instanceColor.array.length, 16 * 3);
  });

  const writes = {
    'past the count': (mesh) => mesh.setMatrixAt(50, at(7)).setMatrixAt(40, at(7)),
    'before the count was lowered': (mesh) => Object.assign(mesh, { count: 60 }).setMatrixAt(50, at(7)),
    'directly, with no flag': (mesh) => mesh.instanceMatrix.array.fill(7),
    'directly, before a growth': (mesh) => mesh.instanceMatrix.array.fill(7) && mesh.reserve(200),
    'in the mesh that it was copied from': (mesh) => {
      const source = create({ capacity: 100 });
      source.instanceMatrix.array.fill(7);
      mesh.copy(source);
    },
  };
  for (const [name, write] of Object.entries(writes)) {
    test(`clearing resets rows that were written ${name}`, () => {
      const mesh = create({ capacity: 100, count: 3 });
      write(mesh);
      mesh.count = 2;
      mesh.clearInstances().count = 100;
      assert.deepEqual(positions(mesh), Array(100).fill(0));
    });
  }

  test('clearing a few instances of a mesh that held many ends their handles, and those of taken ones', () => {
    const mesh = create({ count: 5000 });
    mesh.handles();
    mesh.clearInstances();
    const handles = [0, 1, 2].map((x) => mesh.addInstance(at(x)));
    const record = mesh.takeInstance(handles[1]);
    mesh.clearInstances();
    assert.deepEqual(
      handles.map((handle) => mesh.hasInstance(handle)),
      [false, false, false],
    );
    assert.throws(() => mesh.restoreInstance(record), /not reserved/);
    const fresh = mesh.addInstance();
    assert.deepEqual(sorted(mesh.handles()), [fresh]);
  });
});

test('a refused copy of a stock mesh keeps what was set through an assigned attribute', () => {
  const mesh = new DynamicInstancedMesh(undefined, undefined, 2);
  mesh.instanceMatrix = new InstancedBufferAttribute(new Float32Array(2 * 16), 16);
  mesh.setMatrixAt(1, at(7));
  const source = new InstancedMesh(undefined, undefined, 2);
  source.morphTexture = new DataTexture(new Float32Array(600), 300, 2);
  assert.throws(() => mesh.copy(source), /morph targets/);
  assert.deepEqual(positions(mesh), [0, 7]);
});
