import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAbove, assertBelow, BACKENDS, difference, share, visit } from './visitor.mjs';

const grass = (red, green, blue) => green > red + 15 && green > blue + 15;
const sky = (red, green, blue) => blue > 235 && blue > green && green > red;
const tinted = (red, green) => red > green + 25;

for (const backend of Object.keys(BACKENDS)) {
  test(`the voxel world streams tiles in and out in flat memory (${backend})`, () =>
    visit(`voxels/?backend=${backend}&size=80`, async (visitor, page) => {
      const first = await visitor.figures();
      const start = await visitor.picture();
      assertAbove(share(start, grass), 0.05, 'grass');
      assertAbove(share(start, sky), 0.1, 'sky');
      assertBelow(first.Drawn, first.Instances / 2, 'blocks drawn, with most behind the camera');

      await visitor.check('Tint the levels of detail');
      assertAbove(share(await visitor.picture(), tinted), share(start, tinted) + 0.01, 'the second level');
      await visitor.check('Tint the levels of detail', false);

      await page.getByRole('slider', { name: 'Speed' }).fill('80');
      await visitor.playUntil((figures) => figures['Tiles freed'] > 0);
      for (let leap = 0; leap < 3; leap++) await visitor.press('Leap ahead');
      const last = await visitor.figures();
      assertAbove(last['Tiles freed'], 2.5 * first.Tiles, 'tiles freed');
      for (const label of ['Instances', 'Capacity', 'Engine memory', 'GPU memory'])
        assertBelow(last[label], 1.5 * first[label], label);
      assert.ok(last.Instances >= last.Tiles * 16 * 16, 'every column of every tile has a block');
      assertAbove(difference(start, await visitor.picture()), 0.1, 'change');
    }));
}

test('an upright screen shows terrain at the lowest reach, also from as far as the camera goes', () =>
  visit(
    'voxels/?backend=webgl2&size=1',
    async (visitor, page) => {
      assertAbove(share(await visitor.picture(), grass), 0.04, 'grass');
      await page.mouse.move(180, 370);
      await page.mouse.wheel(0, 2000);
      await visitor.frame();
      assertAbove(share(await visitor.picture(), grass), 0.01, 'grass from afar');
    },
    { viewport: { width: 360, height: 740 } },
  ));
