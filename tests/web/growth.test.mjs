import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAbove, assertBelow, BACKENDS, difference, share, visit } from './visitor.mjs';

const MATRIX_AND_COLOR_BYTES = 64 + 12;
const lit = (red, green, blue) => Math.max(red, green, blue) > 60;
const counts = ({ Instances, Capacity, Holes }) => [Instances, Capacity, Holes];

for (const backend of Object.keys(BACKENDS)) {
  test(`growth goes from 64 instances to a million (${backend})`, () =>
    visit(`growth/?backend=${backend}`, async (visitor) => {
      assert.deepEqual(counts(await visitor.figures()), [64, 64, 0]);
      const few = await visitor.picture();
      assertAbove(share(few, lit), 0.08, 'lit pixels of 64');

      await visitor.press('Double');
      const doubled = await visitor.figures();
      assert.deepEqual(counts(doubled), [128, 128, 0]);
      assert.equal(doubled.Uploaded, 64 * MATRIX_AND_COLOR_BYTES);

      await visitor.press('Remove a tenth');
      await visitor.press('A million');
      const million = await visitor.figures();
      assert.deepEqual([...counts(million), million.Drawn], [1e6, 1e6, 0, 1e6]);
      const many = await visitor.picture();
      assertAbove(share(many, lit), 0.15, 'lit pixels of a million');
      assertAbove(difference(few, many), 0.15, 'change');
    }));
}

test('removing leaves holes that refilling reuses and defragmenting closes', () =>
  visit('growth/?backend=webgl2&size=1000', async (visitor) => {
    const whole = await visitor.picture();
    await visitor.press('Remove a tenth');
    assert.deepEqual(counts(await visitor.figures()), [900, 1000, 100]);
    assertAbove(difference(whole, await visitor.picture()), 0.005, 'change');

    await visitor.press('Refill');
    assert.deepEqual(counts(await visitor.figures()), [1000, 1000, 0]);
    assertBelow(difference(whole, await visitor.picture()), 0.001, 'change after refilling');

    await visitor.press('Remove a tenth');
    await visitor.press('Defragment');
    assert.deepEqual(counts(await visitor.figures()), [900, 1000, 0]);
    await visitor.press('Shrink to fit');
    assert.deepEqual(counts(await visitor.figures()), [900, 900, 0]);
  }));

test('a button that names a count gives that count, whatever was removed before', () =>
  visit('growth/?backend=webgl2&size=1000', async (visitor) => {
    for (const [name, count] of [
      ['Double', 1800],
      ['64', 64],
      ['64', 64],
      ['Double', 2 * 58],
    ]) {
      await visitor.press('Remove a tenth');
      await visitor.press(name);
      assert.equal((await visitor.figures()).Instances, count, name);
    }
  }));
