// Hiding and showing instances in bulk.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { forEachMesh } from './entries.mjs';
import { assertRefused, preservingOperations, row, sorted } from './helpers.mjs';

const everywhere = { center: [0, 0, 0], radius: 1e6 };
const alongX = new THREE.Raycaster(new THREE.Vector3(-9, 0.1, 0.2), new THREE.Vector3(1, 0, 0));
const flags = (count, isOn) => Array.from({ length: count }, (_, i) => isOn(i));

function assertShown(mesh, handles, expected, message) {
  const shown = sorted(handles.filter((_, i) => expected[i]));
  assert.deepEqual(
    Array.from(handles, (handle) => mesh.getInstanceVisible(handle)),
    expected,
    message,
  );
  assert.deepEqual(sorted(mesh.querySphere(everywhere)), shown, message);
  assert.deepEqual(sorted(mesh.raycast(alongX, []).map(({ handle }) => handle)), shown, message);
}

forEachMesh(({ create }) => {
  test('booleans, numbers and typed arrays hide and show, for getters, queries and rays', () => {
    const forms = [
      (values) => values,
      (values) => values.map(Number),
      (values) => Uint8Array.from(values),
      (values) => Float32Array.from(values),
    ];
    for (const form of forms) {
      const mesh = create();
      const [first, second] = [flags(100, (i) => i % 3 > 0), flags(100, (i) => i % 5 === 0)];
      const handles = mesh.addInstances({ positions: row(100), visible: form(first) });
      assertShown(mesh, handles, first);
      assertShown(mesh.updateInstances(null, { visible: form(second) }), handles, second);
      mesh.updateInstances([handles[41], handles[40]], { visible: form([true, false]) });
      assertShown(mesh, handles, second.with(41, true).with(40, false));
    }
  });

  test('visibility stays through other updates, growth, defragmenting, undo, snapshots, copies and dispose', () => {
    let mesh = create();
    const visible = flags(40, (i) => i % 3 > 0);
    const handles = mesh.addInstances({ positions: row(40) });
    assertShown(
      mesh,
      handles,
      flags(40, () => true),
    );
    mesh.updateInstances(handles, { visible }).updateInstances(handles, { positions: row(40) });
    for (const [name, operation] of Object.entries(preservingOperations(create))) {
      mesh = operation(mesh);
      assertShown(mesh, handles, visible, `after ${name}`);
    }
  });

  test('instances that take the places of hidden ones show', () => {
    const mesh = create({ defragmentThreshold: Infinity });
    const hidden = mesh.addInstances({ positions: row(8), visible: new Uint8Array(8) });
    mesh.removeInstances(hidden.subarray(0, 4));
    assertShown(
      mesh,
      mesh.addInstances({ positions: row(6) }),
      flags(6, () => true),
    );
  });

  test('anything but 0, 1 and booleans is refused, with its position', () => {
    const mesh = create();
    mesh.addInstances({ positions: row(3) });
    const calls = {
      addInstances: (visible) => mesh.addInstances({ positions: row(3), visible }),
      updateInstances: (visible) => mesh.updateInstances(null, { colors: row(3), visible }),
    };
    for (const [method, call] of Object.entries(calls)) {
      for (const [visible, type, message] of [
        [[0, 1, 2], RangeError, /visible\[2\] = 2 is neither 0 nor 1/],
        [Float32Array.of(0, 0.5, 1), RangeError, /visible\[1\] = 0.5 is neither 0 nor 1/],
        [[0, 0, NaN], RangeError, /visible\[2\] = NaN/],
        [[false, 'true', true], TypeError, /visible\[1\] is "true"/],
        [[false, false], RangeError, /visible .* each of 3 instances/],
        [false, TypeError, /visible is false/],
      ])
        assertRefused(mesh, () => call(visible), type, RegExp(`^${method}: ${message.source}`));
    }
  });
});
