import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAbove, assertBelow, BACKENDS, difference, share, visit } from './visitor.mjs';

const autumn = (red, green, blue) => red > 150 && red > green + 20 && green > blue + 30;
const coarse = (red, green, blue) => red > green + 60 && blue > green + 20;
const billboard = (red, green, blue) => blue > red + 60 && blue > green + 30;

/** The glade's grass is bright, and dark where a shadow falls. */
function shadeInGlade({ pixels, width }) {
  const greens = [];
  for (let y = 55; y < 68; y++) for (let x = 58; x < 85; x++) greens.push(pixels[4 * (y * width + x) + 1]);
  return greens.filter((green) => green < 125).length / greens.length;
}

for (const backend of Object.keys(BACKENDS)) {
  test(`the forest has levels, billboards and shadows, and looks as it does in stock three.js (${backend})`, () =>
    visit(`forest/?backend=${backend}&size=2500`, async (visitor, page) => {
      const ours = await visitor.picture('high');
      assertAbove(share(ours, autumn), 0.05, 'autumn leaves');
      assertAbove(shadeInGlade(ours), 0.08, 'shade');
      assertBelow(shadeInGlade(ours), 0.6, 'shade');
      assertBelow((await visitor.figures())['Draw calls'], 40, 'our draw calls');

      await visitor.press('Stock three.js');
      assertAbove((await visitor.figures())['Draw calls'], 1000, 'stock draw calls');
      assertBelow(difference(ours, await visitor.picture('high')), 0.002, 'change');

      await visitor.press('myriad-mesh');
      await visitor.check('Tint the levels of detail');
      const tinted = await visitor.picture();
      assertAbove(share(tinted, coarse), share(ours, coarse) + 0.03, 'the second level');
      const cards = share(tinted, billboard) - share(ours, billboard);
      assertAbove(cards, 0.01, 'billboards');
      await page.getByRole('slider', { name: 'Trees' }).fill('0');
      await visitor.until(({ Instances }) => Instances === 500);
      assertBelow(share(await visitor.picture(), billboard), cards / 2, 'billboards of a small forest');
    }));
}

test('both backends turn the billboards and light the forest alike', () =>
  visit('forest/?backend=webgl2&size=2500', async (visitor) => {
    const before = await visitor.picture('high');
    await visitor.switchTo('webgpu');
    assertBelow(difference(before, await visitor.picture('high')), 0.01, 'change');
  }));

test("each side's times stay beside the other's until the scene changes, and switching holds the size", () =>
  visit(
    'forest/?size=500',
    async (visitor, page) => {
      const times = (side) => page.getByRole('row', { name: side }).getByRole('cell').allTextContents();
      const timed = (side) => page.getByRole('row', { name: new RegExp(`${side} [\\d.]+ ms [\\d.]+ ms`) }).waitFor();
      await visitor.check('Pause', false);
      await timed('myriad-mesh');
      assert.deepEqual(await times('Stock'), ['', '']);

      await visitor.press('Stock three.js');
      const ours = await times('myriad-mesh');
      await timed('Stock three.js');
      assert.deepEqual(await times('myriad-mesh'), ours);

      const changes = [
        () => page.getByRole('slider', { name: 'Trees' }).fill('20'),
        () => visitor.drag([400, 400], [450, 400]),
        () => visitor.switchTo('webgpu'),
      ];
      for (const change of changes) {
        await timed('Stock three.js');
        await visitor.check('Pause');
        await page.getByText('turn off Pause').waitFor();
        await change();
        assert.deepEqual([await times('myriad-mesh'), await times('Stock')].flat(), ['', '', '', ''], String(change));
        await visitor.check('Pause', false);
      }

      await visitor.check('Auto');
      await visitor.press('myriad-mesh');
      assert.equal(await page.getByRole('checkbox', { name: 'Auto' }).isChecked(), false);
    },
    { deviceScaleFactor: 0.2 },
  ));
