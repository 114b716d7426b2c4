import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAbove, assertBelow, difference, share, visit } from './visitor.mjs';

const SIZE = 4000;
const MATRIX_BYTES = 64;

/** Brighter than the sky and the city's windows. */
const burning = (red, green, blue) => Math.max(red, green, blue) > 215;

/** Plays until the sparks have been seen both to multiply and to dwindle. */
async function watchShow(visitor) {
  let { Instances: last } = await visitor.until(({ Instances }) => Instances > SIZE / 3);
  const before = await visitor.picture();

  const trends = new Set();
  const figures = await visitor.playUntil(({ Instances }) => {
    trends.add(Math.sign(Instances - last));
    last = Instances;
    return trends.has(1) && trends.has(-1);
  });
  assertBelow(last, 2 * SIZE, 'sparks');
  const after = await visitor.picture();
  // The rockets are random, and any one moment may fall between their bursts.
  assertAbove(Math.max(share(before, burning), share(after, burning)), 0.002, 'fireworks');
  assertAbove(difference(before, after), 0.002, 'change');
  return figures;
}

test('on WebGL2 the fireworks run on the CPU, and a click adds a salvo', () =>
  visit(`particles/?backend=webgl2&size=${SIZE}`, async (visitor, page) => {
    const { Instances } = await visitor.figures();
    await visitor.click([440, 300]);
    assert.equal((await visitor.figures()).Instances, Instances + 6);

    await visitor.press('On the GPU');
    await page.getByText('needs the WebGPU backend').waitFor();
    await page.getByRole('button', { name: 'On the CPU', pressed: true }).waitFor();
  }));

test('the GPU runs the fireworks without uploading them, and the CPU takes over on either backend', () =>
  visit(`particles/?backend=webgpu&size=${SIZE}`, async (visitor) => {
    assertBelow((await watchShow(visitor)).Uploaded, 1000, 'bytes uploaded');
    for (const change of [() => visitor.press('On the CPU'), () => visitor.switchTo('webgl2')]) {
      await change();
      const { Uploaded, Instances } = await watchShow(visitor);
      assertAbove(Uploaded, (Instances - 1) * MATRIX_BYTES, 'bytes uploaded');
    }
  }));
