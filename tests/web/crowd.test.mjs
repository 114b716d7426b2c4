import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAbove, assertBelow, BACKENDS, difference, share, visit } from './visitor.mjs';

const paving = (red, green, blue) => red > 170 && red > green && green > blue && red - blue < 70;

for (const backend of Object.keys(BACKENDS)) {
  test(`the crowd walks, makes room, runs from a click and leaves (${backend})`, () =>
    visit(`crowd/?backend=${backend}&size=600`, async (visitor, page) => {
      // Scattered at random, about one in eight starts in another's way.
      const first = await visitor.figures();
      assert.equal(first.Instances, 600);
      assertAbove(first.Colliding, 25, 'people in the way');
      for (const doing of ['Walking', 'Standing', 'Waving']) assertAbove(first[doing], 50, doing);
      const start = await visitor.picture();

      await visitor.playUntil((figures) => figures.Colliding < 6 && figures['Have left'] > 0);
      assertAbove(difference(start, await visitor.picture()), 0.03, 'change');

      await visitor.click([440, 380]);
      const { Running } = await visitor.figures();
      assertAbove(Running, 5, 'people running');
      assertBelow(Running, 150, 'people running');

      const full = await visitor.picture();
      await page.getByRole('slider', { name: 'People' }).fill('0');
      await visitor.until(({ Instances }) => Instances === 40);
      assertAbove(share(await visitor.picture(), paving), share(full, paving) + 0.04, 'paving without the crowd');
    }));
}

for (const backend of Object.keys(BACKENDS)) {
  test(`people are posed as SkinnedMeshes with mixers are, at first, later and when all wave (${backend})`, () =>
    visit(`crowd/?backend=${backend}&size=150`, async (visitor, page) => {
      const assertSameAsStock = async (when) => {
        const ours = await visitor.picture('high');
        await visitor.press('Stock three.js');
        assertAbove((await visitor.figures())['Draw calls'], 2 * 150, 'stock draw calls');
        assertBelow(difference(ours, await visitor.picture('high')), 0.001, `change ${when}`);
        await visitor.press('myriad-mesh');
        return ours;
      };
      await page.mouse.move(440, 400);
      await page.mouse.wheel(0, -700);
      await visitor.frame();
      const first = await assertSameAsStock('at first');

      await visitor.press('Everyone wave');
      assert.equal((await visitor.figures()).Waving, 150);
      const waving = await assertSameAsStock('when waving');
      assertAbove(difference(first, waving), 0.004, 'change');

      // Stock meshes begin at each person's own time, which ours must have reached by playing.
      let frames = 0;
      await visitor.playUntil(() => frames++ > 0);
      assert.equal((await visitor.figures()).Waving, 150);
      await assertSameAsStock('later');
    }));
}

test('both backends pose and dress the crowd alike', () =>
  visit('crowd/?backend=webgl2&size=300', async (visitor, page) => {
    await page.mouse.move(440, 400);
    await page.mouse.wheel(0, -700);
    await visitor.frame();
    // The backends antialias an edge differently, which a single pixel shows and a mean does not.
    const before = await visitor.picture('high');
    await visitor.switchTo('webgpu');
    assertAbove(share(before, paving), 0.2, 'paving');
    assertBelow(difference(before, await visitor.picture('high')), 0.003, 'change');
  }));

test('the stock crowd survives a visit to WebGPU, and each renderer that is left gives up its context', () =>
  visit('crowd/?backend=webgl2&size=100', async (visitor, page) => {
    await visitor.press('Stock three.js');
    const before = await visitor.picture('high');
    const context = await page.evaluateHandle(() => document.querySelector('#stage canvas').getContext('webgl2'));
    await visitor.switchTo('webgpu');
    assert.equal(await context.evaluate((gl) => gl.isContextLost()), true);
    const device = await page.evaluateHandle(
      () => document.querySelector('#stage canvas').getContext('webgpu').getConfiguration().device,
    );
    await visitor.switchTo('webgl2');
    assert.equal(await device.evaluate(async ({ lost }) => (await lost).reason), 'destroyed');
    assertBelow(difference(before, await visitor.picture('high')), 0.001, 'change');
  }));
