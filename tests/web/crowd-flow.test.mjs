// The crowd's simulation needs no renderer, so minutes of it run here in a moment.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seeded } from '../support/random.mjs';
import { importSource } from './import-source.mjs';

const { Crowd } = await importSource('crowd/Crowd.ts');

function newCrowd(avoiding) {
  Math.random = seeded(1);
  return Object.assign(new Crowd(), { avoiding });
}

/** In the longest steps that the page takes. */
function play(crowd, size, seconds) {
  for (let frame = 0; frame < 10 * seconds; frame++) crowd.step(size, 0.1);
  return crowd;
}

test('people who look around walk into each other far less often', () => {
  const [careless, careful] = [false, true].map((avoiding) => play(newCrowd(avoiding), 600, 10).colliding);
  assert.ok(careless > 50 && careful < careless / 10, `${careful} against ${careless}`);
});

test('the largest crowd does not jam, and newcomers reuse the slots', () => {
  const crowd = newCrowd(true);
  const [first, second, third] = [20, 20, 20].map((seconds) => play(crowd, 1200, seconds).left);
  assert.ok(first > 0 && second - first > first && third - second > first, `${first}, ${second}, ${third} have left`);
  assert.ok(crowd.dots.count < 1200 + first, `${crowd.dots.count} slots`);
});
