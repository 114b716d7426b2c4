import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAbove, assertBelow, BACKENDS, difference, share, visit } from './visitor.mjs';

const FLOORS = 6;
/** Six parts in each of 24 bays, a column and a beam in every second, a wall in every fourth, and the core. */
const PARTS_A_FLOOR = 6 * 24 + 2 * 12 + 6 + 1;
const ROOF_PARTS = 24;
const [FACADE, SKY] = [
  [455, 305],
  [320, 20],
];

const outline = (red, green, blue) => red > green + 70 && blue > green + 25;
const glass = (red, green, blue) => blue > red + 25 && blue > green && blue < 215;
const column = (red, green, blue) => red > green + 35 && green > blue;

for (const backend of Object.keys(BACKENDS)) {
  test(`the building is outlined, ghosted, hidden and zoomed as it is in stock three.js (${backend})`, () =>
    visit(`building/?backend=${backend}&size=${FLOORS}`, async (visitor, page) => {
      const selected = async () => (await visitor.figures()).Selected;
      /** Our picture, once it has been seen to be that of stock meshes. */
      const checkedPicture = async (what) => {
        const ours = await visitor.picture('high');
        await visitor.press('Stock three.js');
        assertBelow(difference(ours, await visitor.picture('high')), 0.002, `change in ${what}`);
        await visitor.press('myriad-mesh');
        return ours;
      };
      assert.equal((await visitor.figures()).Instances, FLOORS * PARTS_A_FLOOR + ROOF_PARTS);
      const whole = await visitor.picture('high');
      assertAbove(share(whole, glass), 0.05, 'glass');
      assert.equal(share(whole, outline), 0);

      await page.mouse.click(...FACADE, { button: 'right' });
      // As Control and a click do on macOS.
      await page.mouse.down();
      await page.dispatchEvent('#stage', 'contextmenu');
      await page.mouse.up();
      await visitor.frame();
      assert.equal(await selected(), 0);
      await visitor.click(FACADE);
      assert.equal(await selected(), 1);
      const far = share(await checkedPicture('the outline'), outline);
      assertAbove(far, 0.001, 'outline');
      await visitor.press('Zoom to selection');
      assertAbove(share(await visitor.picture('high'), outline), 3 * far, 'outline from close by');
      await visitor.press('Zoom out');
      await visitor.click(SKY);
      assert.equal(await selected(), 0);
      assert.equal(difference(whole, await visitor.picture('high')), 0);

      await visitor.check('Glass', false);
      const open = await visitor.picture('high');
      assertBelow(share(open, glass), share(whole, glass) / 4, 'hidden glass');
      assertAbove(share(open, column), share(whole, column) + 0.0005, 'columns behind it');

      await page.getByRole('slider', { name: 'Ghost floor' }).fill('5');
      await visitor.frame();
      const ghosted = await checkedPicture('the ghosted floor');
      assertAbove(difference(open, ghosted), 0.01, 'change');
      await visitor.check('Ghost the other floors');
      assertAbove(difference(open, await visitor.picture('high')), 2 * difference(open, ghosted), 'change');
    }));
}

for (const side of ['myriad-mesh', 'Stock three.js']) {
  test(`Shift selects more, and what is hidden or ghosted is let go and cannot be clicked (${side})`, () =>
    visit(`building/?size=${FLOORS}`, async (visitor, page) => {
      const selected = async () => (await visitor.figures()).Selected;
      await visitor.press(side);
      await visitor.click(FACADE);
      await page.keyboard.down('Shift');
      await visitor.click([FACADE[0] + 70, FACADE[1] + 40]);
      assert.equal(await selected(), 2);
      await visitor.click(FACADE);
      assert.equal(await selected(), 1);
      await page.keyboard.up('Shift');

      await visitor.check('Ghost the other floors');
      await page.getByRole('slider', { name: 'Ghost floor' }).fill('6');
      await visitor.frame();
      assert.equal(await selected(), 0);
      await visitor.click(FACADE);
      assert.equal(await selected(), 0);
      assert.equal(await page.getByRole('button', { name: 'Zoom to selection' }).isDisabled(), true);

      await page.getByRole('slider', { name: 'Floors' }).fill('0');
      await visitor.until(({ Instances }) => Instances === 2 * PARTS_A_FLOOR + ROOF_PARTS);
    }));
}
