// Random work with little room left, against a Map. Each call succeeds, or throws a RangeError and changes nothing.
import assert from 'node:assert/strict';
import { memoryStats } from 'myriad-mesh';
import * as THREE from 'three';
import { rootEngine } from '../../dist/engine/root.js';
import { threeEngine } from '../../dist/three/engine.js';
import { seeded } from '../support/random.mjs';
import { box, ENTRIES } from './entries.mjs';
import { at, collectUntil, colorOf, contentsOf, sorted, xOf } from './helpers.mjs';

export const ROOM_BYTES = 2 ** 23;
export const engines = () => [rootEngine(), threeEngine()];

const attributes = { age: { itemSize: 1 } };
const fresh = (x) => ({ x, red: 1, visible: true, age: 0 });
const positionsOf = (xs) => xs.flatMap((x) => [x, 0, 0]);

/** Runs `call` with about `room` bytes free in each heap. Gives its result, or its error if that is a lack of room. */
export function withFreeBytes(room, call) {
  const taken = engines().map(({ c }) => {
    const spared = c._myr_alloc(room, 1);
    const pointers = [];
    for (let size = ROOM_BYTES; size >= 1; size /= 2) {
      for (let pointer = c._myr_alloc(size, 1); pointer; pointer = c._myr_alloc(size, 1)) pointers.push(pointer);
    }
    c._myr_release(spared);
    return { c, pointers };
  });
  try {
    return { result: call() };
  } catch (error) {
    if (!(error instanceof RangeError && /more than the heap has room for/.test(error.message))) throw error;
    return { error };
  } finally {
    for (const { c, pointers } of taken) for (const pointer of pointers) c._myr_release(pointer);
  }
}

/** Each step chooses its arguments, and gives the call to make and what to do with the result. */
function stepsOf({ mesh, model, create, chunked, entry }, random) {
  const newX = () => random.below(1000) * 2;
  const newXs = () => Array.from({ length: random.below(model.size > 600 ? 5 : 300) }, newX);
  const some = () => [...model.keys()].filter(() => random() < 0.3);
  const withOne = (step) => () => model.size > 0 && step(random.pick([...model.keys()]));
  const replace = (entries) => {
    model.clear();
    for (const [handle, values] of entries) model.set(handle, values);
  };
  const filled = (other) => {
    const xs = newXs();
    return [
      other,
      Array.from(other.addInstances({ positions: positionsOf(xs) }), (handle, i) => [handle, fresh(xs[i])]),
    ];
  };
  const shown = (isNear) =>
    sorted([...model.keys()].filter((key) => model.get(key).visible && isNear(model.get(key).x)));
  const foreign = ENTRIES.find((each) => each !== entry)[chunked ? 'ChunkedInstancedMesh' : 'DynamicInstancedMesh'];
  const taken = [];

  const steps = {
    addInstance: (x = newX()) => [
      () => mesh.addInstance(at(x), [0, 0, 0]),
      (handle) => model.set(handle, { ...fresh(x), red: 0 }),
    ],
    addInstances: (xs = newXs(), group = chunked && { group: random.below(20) }) => [
      () => mesh.addInstances({ positions: positionsOf(xs), ...group }),
      (handles) => handles.map((handle, i) => model.set(handle, fresh(xs[i]))),
    ],
    removeInstance: withOne((handle) => [() => mesh.removeInstance(handle), () => model.delete(handle)]),
    removeInstances: (handles = some()) => [
      () => mesh.removeInstances(handles),
      () => handles.map((handle) => model.delete(handle)),
    ],
    updateInstances: (handles = some(), x = newX()) => [
      () =>
        mesh.updateInstances(handles, {
          positions: positionsOf(handles.map(() => x)),
          colors: handles.flatMap(() => [2, 0, 0]),
        }),
      () => handles.map((handle) => Object.assign(model.get(handle), { x, red: 2 })),
    ],
    setInstanceColor: withOne((handle) => [
      () => mesh.setInstanceColor(handle, [3, 0, 0]),
      () => Object.assign(model.get(handle), { red: 3 }),
    ]),
    setInstanceVisible: withOne((handle) => [
      () => mesh.setInstanceVisible(handle, false),
      () => Object.assign(model.get(handle), { visible: false }),
    ]),
    setInstanceAttribute: withOne((handle) => [
      () => mesh.setInstanceAttribute(handle, 'age', 7),
      () => Object.assign(model.get(handle), { age: 7 }),
    ]),
    takeInstance: withOne((handle) => [
      () => mesh.takeInstance(handle),
      (record) => taken.push([record, model.get(handle)]) && model.delete(handle),
    ]),
    restoreInstance: () =>
      taken.length > 0 && [
        () => mesh.restoreInstance(taken.at(-1)[0]),
        () => model.set(taken.at(-1)[0].handle, taken.pop()[1]),
      ],
    reserve: (capacity = random.below(2000)) => [
      () => mesh.reserve(capacity),
      () => assert.ok(mesh.capacity >= capacity),
    ],
    shrinkToFit: () => [() => mesh.shrinkToFit(), () => assert.equal(mesh.capacity, model.size)],
    defragment: () => [() => mesh.defragment()],
    dispose: () => [() => mesh.dispose()],
    handles: () => [() => mesh.handles(), (handles) => assert.deepEqual(sorted(handles), sorted(model.keys()))],
    serialize: () => [() => mesh.serialize(), (bytes) => assert.deepEqual(bytes, mesh.serialize())],
    deserialize() {
      const [other, entries] = filled(create({ attributes }));
      const bytes = other.serialize();
      other.delete();
      return [() => mesh.deserialize(bytes), () => taken.splice(0) && replace(entries)];
    },
    copy() {
      const [other, entries] = filled(
        random() < 0.5 || entry.isThree ? create({ attributes }) : new foreign(box, undefined, { attributes }),
      );
      return [() => mesh.copy(other), () => taken.splice(0) && replace(entries), () => other.delete()];
    },
    clone: () => [
      () => mesh.clone(),
      (clone) => {
        check(clone, model);
        clone.delete();
      },
    ],
    construct: (capacity = random.below(500)) => [
      () => create({ attributes, ...(!chunked && { capacity }) }),
      (made) => made.delete(),
    ],
    addLevel: (level = new THREE.PlaneGeometry()) => [() => mesh.addLevel(level, 5), () => mesh.removeLevel(level)],
    addAttribute: () => [() => mesh.addAttribute('wind', { itemSize: 4 }), () => mesh.removeAttribute('wind')],
    exactQuery: (center = newX()) => [
      () => mesh.queryBox({ min: [center - 101, 0.2, -1], max: [center + 101, 0.3, 1] }, { exact: true }),
      (handles) =>
        assert.deepEqual(
          sorted(handles),
          shown((x) => Math.abs(x - center) <= 100),
        ),
    ],
    firstHit: () => [
      () => mesh.raycast({ ray: { origin: [-9, 0.1, 0.2], direction: [1, 0, 0] }, firstHitOnly: true }),
      (hits) =>
        assert.deepEqual(
          hits.map(({ handle }) => model.get(handle).x),
          sorted(shown(() => true).map((handle) => model.get(handle).x)).slice(0, 1),
        ),
    ],
    querySphere: (center = newX()) => [
      () => mesh.querySphere({ center: [center, 0, 0], radius: 100 }),
      (handles) =>
        assert.deepEqual(
          sorted(handles),
          shown((x) => Math.abs(x - center) <= 100),
        ),
    ],
    raycast: withOne((handle, hits = [], target = model.get(handle).x) => [
      () =>
        mesh.raycast(new THREE.Raycaster(new THREE.Vector3(target + 0.1, 5, 0.2), new THREE.Vector3(0, -1, 0)), hits),
      () =>
        assert.deepEqual(
          sorted(hits.map((hit) => hit.handle)),
          shown((x) => x === target),
        ),
    ]),
    boundingBox: withOne(() => [
      () => mesh.boundingBox.max.x,
      (right) => assert.equal(right, Math.max(...Array.from(model.values(), ({ x }) => x)) + 0.5),
    ]),
  };
  if (chunked) return steps;

  const moveTo = (handle, x) => () => Object.assign(model.get(handle), { x });
  return {
    ...steps,
    count: (added = random.below(50)) => [
      () => Object.assign(mesh, { count: mesh.count + added }),
      () => {
        for (let i = mesh.count - added; i < mesh.count; i++) {
          mesh.setMatrixAt(i, at(0)).setColorAt(i, [1, 1, 1]).setInstanceVisible(mesh.handleAt(i), true);
          model.set(mesh.handleAt(i), fresh(0));
          mesh.setInstanceAttribute(mesh.handleAt(i), 'age', 0);
        }
      },
    ],
    setMatrixAt: (index = mesh.capacity) =>
      index < 2000 && [() => mesh.setMatrixAt(index, at(4)), () => assert.equal(mesh.getMatrixAt(index, [])[12], 4)],
    dropColors: () => [
      () => Object.assign(mesh, { instanceColor: null }),
      () => Array.from(model.values(), (values) => Object.assign(values, { red: 1 })),
    ],
    directWrite: withOne((handle, x = newX()) => [
      () => {
        mesh.instanceMatrix.array[mesh.indexOf(handle) * 16 + 12] = x;
        mesh.instanceMatrix.needsUpdate = true;
      },
      moveTo(handle, x),
    ]),
    assignMatrices: withOne((handle, x = newX()) => {
      const attribute = new THREE.InstancedBufferAttribute(new Float32Array((mesh.count + random.below(200)) * 16), 16);
      for (let i = 0; i < mesh.count; i++) attribute.array.set(mesh.getMatrixAt(i, []), i * 16);
      attribute.array[mesh.indexOf(handle) * 16 + 12] = x;
      return [() => Object.assign(mesh, { instanceMatrix: attribute }), moveTo(handle, x)];
    }),
    assignColors() {
      const attribute = new THREE.InstancedBufferAttribute(
        new Float32Array((mesh.count + random.below(200)) * 3).fill(4),
        3,
      );
      return [
        () => Object.assign(mesh, { instanceColor: attribute }),
        () => Array.from(model.values(), (values) => Object.assign(values, { red: 4 })),
      ];
    },
    ...(entry.isThree && {
      setMorphAt: withOne((handle, read = { morphTargetInfluences: [0, 0] }) => [
        () => mesh.setMorphAt(mesh.indexOf(handle), { morphTargetInfluences: [0.25, 0.5] }),
        () => {
          mesh.getMorphAt(mesh.indexOf(handle), read);
          assert.deepEqual(read.morphTargetInfluences, [0.25, 0.5]);
        },
      ]),
    }),
  };
}

function check(mesh, model) {
  assert.equal(mesh.instanceCount, model.size);
  for (const [handle, { x, red, visible, age }] of model) {
    const actual = [
      xOf(mesh, handle),
      colorOf(mesh, handle)[0],
      mesh.getInstanceVisible(handle),
      mesh.getInstanceAttribute(handle, 'age'),
    ];
    assert.equal(String(actual), String([x, red, visible, age]));
  }
}

/** Adds the names of the steps that ran out to `refused`. */
function run(kind, random, refused) {
  const mesh = kind.create({ attributes, defragmentThreshold: random.pick([0, 0.3, Infinity]) });
  const model = new Map();
  const steps = Object.entries(stepsOf({ ...kind, mesh, model }, random));
  let events = 0;
  for (const type of ['resize', 'defragment', 'dispose']) mesh.addEventListener(type, () => events++);
  for (let turn = 0; turn < 100; turn++) {
    const [name, step] = random.pick(steps);
    const [call, apply, end] = step() || [];
    if (!call) continue;
    const before = [contentsOf(mesh), events];
    // More room each time, so that the call runs out at one allocation after another. Some are given up.
    for (let room = random.below(64); ; room = Math.ceil(room * random.between(1, 2)) + 16) {
      const { result, error } = withFreeBytes(room, call);
      if (!error) {
        apply?.(result);
        break;
      }
      refused.add(name);
      assert.deepEqual([contentsOf(mesh), events], before, `${name} changed the mesh before ${error.stack}`);
      if (random() < 0.05) break;
    }
    end?.();
    check(mesh, model);
  }
  mesh.delete();
}

/** Each heap must have about `ROOM_BYTES` free. */
export async function checkRandomCalls(kind, seeds) {
  const refused = new Set();
  const { meshes, bytesInUse } = memoryStats();
  const kept = () => memoryStats().bytesInUse - bytesInUse;
  for (let seed = 1; seed <= seeds; seed++) {
    run(kind, seeded(seed), refused);
    assert.equal(memoryStats().meshes, meshes, `seed ${seed} left a mesh behind`);
    // Columns whose arrays were handed out come back only with a collection.
    await collectUntil(() => kept() < ROOM_BYTES / 4);
  }
  // What stays is the engines' copy of the box.
  await collectUntil(() => kept() < 4096);
  assert.ok(kept() < 4096, `${kept()} B were not freed`);
  for (const name of [
    'addAttribute',
    'addInstances',
    'clone',
    'copy',
    'deserialize',
    'querySphere',
    'reserve',
    'shrinkToFit',
  ])
    assert.ok(refused.has(name), `${name} never ran out`);
}
