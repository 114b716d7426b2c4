// Checks that the benchmark runs and reports truly. No test here depends on a measured time.
import assert from 'node:assert/strict';
import { copyFile, mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { openBrowser } from './browser.mjs';
import { publish } from './publish.mjs';
import { CROWD_TIMED_ROWS, GUEST_ROWS, ROWS, SCENE_TIMED_ROWS } from './rows.mjs';
import { planCells, Results, runCells } from './suite.mjs';
import { tablesOf } from './tables.mjs';

const rewrite = ROWS.filter(({ id }) => id === 'rewrite');

function invented(size, times) {
  const results = new Results([size]);
  for (const [side, time] of Object.entries(times)) results.add({ workload: 'rewrite', size, side }, { time });
  return results;
}

test('every row runs, and all sides give the same answers', async () => {
  const results = new Results([3000]);
  const browser = await openBrowser({ budget: 0 });
  try {
    const cells = planCells(ROWS, results.sizes).map((cell) => ({ ...cell, pages: 1 }));
    await runCells(cells, results, browser.measure);
  } finally {
    await browser.close();
  }
  for (const { workload, side, answer } of results.toJSON()) {
    if (side !== 'floor')
      assert.ok(
        answer.some((value) => value > 0),
        `${workload} on ${side} found nothing`,
      );
  }
  for (const row of GUEST_ROWS) {
    const readsState = [row.ours, ...row.others].map((side) => results.of(row, 3000, side).reads > 0);
    assert.deepEqual(readsState, [row.readsState ?? false, false], row.title);
  }
  assert.doesNotMatch(JSON.stringify(tablesOf(results, ROWS)), /undefined|null/);
});

test('sides that give different answers stop the run', () => {
  for (const wrong of [[10, 2], [10], [10, Infinity], [10, NaN]]) {
    const results = new Results([1000]);
    results.add({ workload: 'ray', size: 1000, side: 'myriad' }, { answer: [10, 1] });
    assert.throws(() => results.add({ workload: 'ray', size: 1000, side: 'im2' }, { answer: wrong }), /disagree/);
  }
});

test("a row's ratio is to the fastest peer, which the loop and the floor are not, and is bold where that wins", () => {
  const ratio = (times) => tablesOf(invented(1e6, times), rewrite)[0].rows[0].at(-1);
  assert.equal(ratio({ myriad: 10, wrapper: 20, im2: 90 }), '2×');
  assert.equal(ratio({ myriad: 10, im2: 90, floor: 1, loop: 2 }), '9×');
  assert.equal(ratio({ myriad: 10, wrapper: 5, im2: 90 }), '**0.5×**');
});

test('each side of an everyday row is set against stock, and a comparison against its second measurement', () => {
  const results = new Results([5000]);
  for (const [side, time] of Object.entries({ three: 2, wrapper: 4, handles: 8, myriad: 1 }))
    results.add({ workload: 'setInOrder', size: 5000, side }, { time });
  results.add({ workload: 'editedFrame', size: 5000, side: 'three' }, { time: 3 });
  results.add({ workload: 'editedFrame', size: 50, side: 'three' }, { time: 2 });
  const [everyday, comparisons] = tablesOf(results, ROWS);
  assert.deepEqual(everyday.rows[0].slice(1), ['2 ms', '4 ms', '2×', '**0.5×**', '4×']);
  assert.equal(comparisons.rows[0].at(-1), '1.5×');
});

async function copyOfManual(context) {
  const folder = await mkdtemp(join(tmpdir(), 'myriad-docs-'));
  context.after(() => rm(folder, { recursive: true }));
  await copyFile(new URL('../../docs/benchmarks.md', import.meta.url), join(folder, 'benchmarks.md'));
  return folder;
}

test('publishing replaces the results in the manual, keeps the rest, and draws the chart', async (context) => {
  const folder = await copyOfManual(context);
  for (const wrapper of [777, 20]) {
    const results = invented(1e6, { myriad: 10, wrapper });
    await publish(folder, results, tablesOf(results, rewrite), '1.0');
  }
  const page = await readFile(join(folder, 'benchmarks.md'), 'utf8');
  assert.match(page, /\| 10 ms +\| 20 ms .*\| 2× +\|/);
  assert.doesNotMatch(page, /\| 777 ms/);
  assert.match(page, /## Method/);
  assert.match(await readFile(join(folder, 'benchmarks.svg'), 'utf8'), />2×</);
});

/** At 5,000 instances the small building is the same scene, and would repeat its rows. */
const BUILDING_ROWS = SCENE_TIMED_ROWS.filter(({ id }) => id !== 'small-building');

function inventedBuilding(timesByApi) {
  const results = new Results([5000]);
  for (const [api, times] of Object.entries(timesByApi)) {
    for (const [side, time] of Object.entries(times))
      results.add({ workload: 'sceneFrame', shape: 'building', api, size: 5000, side }, { time });
  }
  return results;
}

test('a whole scene is set against the peers on the same renderer', () => {
  const results = inventedBuilding({
    webgl2: { three: 1, batched: 7, wrapper: 9 },
    webgpu: { three: 4, batched: 12, wrapper: 2 },
  });
  const [{ rows, notes }] = tablesOf(results, BUILDING_ROWS);
  assert.deepEqual(
    rows.slice(0, 2).map((row) => row.at(-1)),
    ['7×', '**0.5×**'],
  );
  assert.match(notes[0], /WebGPURenderer`: 3× against/);
});

test('publishing whole scenes leaves the other results and the chart alone', async (context) => {
  const folder = await copyOfManual(context);
  const sections = async () => (await readFile(join(folder, 'benchmarks.md'), 'utf8')).split(/<!--.*whole scenes -->/);
  const [above, , below] = await sections();
  const results = inventedBuilding({ webgl2: { three: 111, batched: 777 } });
  await publish(folder, results, tablesOf(results, BUILDING_ROWS), '1.0');
  const after = await sections();
  assert.deepEqual([after[0], after[2]], [above, below]);
  assert.match(after[1], /\| 111 ms .*\| 777 ms .*\| 7× +\|/);
  assert.deepEqual(await readdir(folder), ['benchmarks.md']);
});

test('publishing the crowd leaves all other results alone', async (context) => {
  const folder = await copyOfManual(context);
  const sections = async () => (await readFile(join(folder, 'benchmarks.md'), 'utf8')).split(/<!--.*crowd -->/);
  const [above, , below] = await sections();
  const results = new Results([5000]);
  for (const [side, time] of Object.entries({ three: 111, wrapper: 999, im2: 777 }))
    results.add({ workload: 'crowdFrame', shape: 'crowd', api: 'webgl2', size: 5000, side }, { time });
  await publish(folder, results, tablesOf(results, CROWD_TIMED_ROWS), '1.0');
  const after = await sections();
  assert.deepEqual([after[0], after[2]], [above, below]);
  assert.match(after[1], /\| 111 ms +\| 999 ms +\| 777 ms .*\| 7× +\|/);
  assert.deepEqual(await readdir(folder), ['benchmarks.md']);
});

test('publishing the guest sets it against the owner on its backend, and leaves all other results alone', async (context) => {
  const folder = await copyOfManual(context);
  const sections = async () => (await readFile(join(folder, 'benchmarks.md'), 'utf8')).split(/<!--.*guest -->/);
  const [above, , below] = await sections();
  const results = new Results([5000]);
  for (const [side, time] of Object.entries({ myriad: 111, guest: 777, webgpu: 200, 'webgpu-guest': 100 }))
    results.add({ workload: 'opaqueFrame', size: 5000, side }, { time, reads: 42 });
  await publish(folder, results, tablesOf(results, GUEST_ROWS), '1.0');
  const after = await sections();
  assert.deepEqual([after[0], after[2]], [above, below]);
  assert.match(after[1], /WebGL2 .*\| 111 ms +\| 777 ms +\| 7× +\| 42 +\|/);
  assert.match(after[1], /WebGPU .*\| 200 ms +\| 100 ms +\| 0.5× +\| – +\|/);
});
