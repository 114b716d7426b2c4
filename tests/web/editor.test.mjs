// Editing with the mouse, the keyboard and fingers. Files are in editor-files.test.mjs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { AT_FIRST, boxSelectAll, counts, EDITOR, exported, MEADOW, magenta, SAME, SHORE } from './editor-support.mjs';
import { assertAbove, assertBelow, BACKENDS, difference, share, visit } from './visitor.mjs';

/** The grass reaches at least this far from the middle in every direction. */
const GROUND_RADIUS = 20;
/** On the roof of the tower that stands in the middle. */
const TOWER_ROOF = [440, 180];

const shadedGrass = (red, green, blue) => green > red + 15 && green > blue + 30 && green > 110 && green < 145;

async function clearIsland(visitor) {
  await boxSelectAll(visitor);
  await visitor.press('Delete');
}

/** How far from the island's middle the things reach, by the corners of their exported triangles. */
async function farthestCorner(visitor) {
  const corners = (await exported(visitor)).flatMap((thing) => thing.corners);
  return corners.reduce((most, { x, z }) => Math.max(most, Math.hypot(x, z)), 0);
}

async function exportedTower(visitor) {
  const { position, color } = (await exported(visitor)).find(({ name }) => name === 'Tower');
  return { position: position.toArray(), color };
}

function historyButtons(page) {
  return Promise.all(['Undo', 'Redo'].map((name) => page.getByRole('button', { name, exact: true }).isEnabled()));
}

for (const backend of Object.keys(BACKENDS)) {
  test(`things are placed, picked, recoloured, dragged and deleted, and undo takes each back (${backend})`, () =>
    visit(`editor/?backend=${backend}&size=100`, async (visitor, page) => {
      const start = await visitor.picture();
      assertAbove(share(start, shadedGrass), 0.02, 'shadows');

      assertAbove((await visitor.figures()).Uploaded, 64 * AT_FIRST, 'bytes uploaded at first');

      await visitor.press('Rock');
      assert.equal((await visitor.figures()).Uploaded, 0);
      await visitor.click(MEADOW);
      await visitor.press('Select and drag');
      await visitor.click([MEADOW[0], MEADOW[1] - 4]);
      assert.deepEqual(await counts(visitor), [AT_FIRST + 1, 1]);

      await page.getByLabel('Colour').fill('#ff00ff');
      await visitor.frame();
      const isMagentaAt = async ([x, y]) =>
        magenta(...(await visitor.picture()).rgba((x / 5.5) | 0, ((y - 6) / 5.5) | 0));
      assert.equal(await isMagentaAt(MEADOW), true);
      await visitor.drag([MEADOW[0], MEADOW[1] - 4], [SHORE[0], SHORE[1] - 4]);
      assert.deepEqual([await isMagentaAt(MEADOW), await isMagentaAt(SHORE)], [false, true]);

      await visitor.press('Box select');
      await visitor.drag([420, 445], [460, 480]);
      assert.deepEqual(await counts(visitor), [AT_FIRST + 1, 1]);
      await boxSelectAll(visitor);
      assert.deepEqual(await counts(visitor), [AT_FIRST + 1, AT_FIRST + 1]);
      await page.keyboard.press('Delete');
      await visitor.frame();
      assert.deepEqual(await counts(visitor), [0, 0]);
      assertBelow(share(await visitor.picture(), shadedGrass), 0.005, 'shadows on the empty island');

      for (let i = 0; i < 4; i++) await page.keyboard.press('Control+z');
      await visitor.frame();
      assertBelow(difference(start, await visitor.picture()), SAME, 'change after undoing all');
      for (let i = 0; i < 3; i++) await visitor.press('Redo');
      assert.equal(await isMagentaAt(SHORE), true);
    }));
}

test('a box selects only what it touches, and nothing is placed or dragged over the border', () =>
  visit(EDITOR, async (visitor, page) => {
    assertBelow(await farthestCorner(visitor), GROUND_RADIUS + 0.001, 'reach of the first village');
    await clearIsland(visitor);
    await visitor.press('Tower');
    await visitor.click([440, 262]);

    // The tower is 36 pixels wide and 100 high, so the first box is well inside its bounding sphere.
    await visitor.press('Box select');
    await visitor.drag([466, 205], [480, 235]);
    assert.deepEqual(await counts(visitor), [1, 0]);
    await visitor.drag([448, 205], [480, 235]);
    assert.deepEqual(await counts(visitor), [1, 1]);

    const assertAtBorder = async (what) => {
      const reach = await farthestCorner(visitor);
      assertBelow(reach, GROUND_RADIUS + 0.001, what);
      assertAbove(reach, GROUND_RADIUS - 1, what);
    };
    await visitor.press('Select and drag');
    await visitor.drag([429, 250], [875, 300]);
    await assertAtBorder('reach of a tower dragged by its edge');
    await page.keyboard.press('Control+z');

    await visitor.press('House');
    await visitor.click(MEADOW);
    await boxSelectAll(visitor);
    await visitor.press('Select and drag');
    for (const sea of [
      [440, 545],
      [5, 300],
    ]) {
      await visitor.drag([440, 230], sea);
      await assertAtBorder('reach of two things dragged together');
      const [tower, house] = await exported(visitor).then((things) => things.map(({ position }) => position));
      assertAbove(tower.distanceTo(house), 10, 'their distance');
      await page.keyboard.press('Control+z');
    }

    await visitor.press('House');
    await visitor.click([440, 540]);
    assert.deepEqual(await counts(visitor), [3, 0]);
    await assertAtBorder('reach of a house placed on the border');
  }));

test('a key in the middle of a drag cancels it, and leaves the history whole', () =>
  visit(EDITOR, async (visitor, page) => {
    const { mouse, keyboard } = page;
    const interruptDrag = async (key) => {
      await mouse.move(...TOWER_ROOF);
      await mouse.down();
      await mouse.move(480, 300);
      await keyboard.press(key);
      await mouse.move(500, 330);
      await mouse.up();
      await visitor.frame();
    };
    const tower = await exportedTower(visitor);
    await visitor.press('Rock');
    await visitor.click(MEADOW);
    await visitor.click(SHORE);
    await keyboard.press('Control+z');
    await visitor.press('Select and drag');

    for (const key of ['Control+z', 'Control+y', 'Escape']) {
      await interruptDrag(key);
      assert.deepEqual(await exportedTower(visitor), tower, key);
      assert.deepEqual(await counts(visitor), [AT_FIRST + 1, 1], key);
      assert.deepEqual(await historyButtons(page), [true, true], key);
    }

    await visitor.press('Box select');
    await interruptDrag('Control+z');
    assert.deepEqual(await counts(visitor), [AT_FIRST + 1, 1]);
    assert.equal(await page.locator('#box').count(), 0);
    await visitor.press('Redo');
    assert.deepEqual(await counts(visitor), [AT_FIRST + 2, 1]);

    await visitor.press('Select and drag');
    await interruptDrag('Delete');
    assert.deepEqual(await counts(visitor), [AT_FIRST + 1, 0]);
    for (let i = 0; i < 3; i++) await keyboard.press('Control+z');
    assert.deepEqual(await exportedTower(visitor), tower);
    assert.deepEqual(await counts(visitor), [AT_FIRST, 0]);
    assert.deepEqual(await historyButtons(page), [false, true]);
  }));

test('a swatch recolours the selection in one step of undo, and is the colour of what is placed next', () =>
  visit(EDITOR, async (visitor, page) => {
    const colors = async () => (await exported(visitor)).map(({ color }) => color);
    const before = await colors();
    await visitor.click(TOWER_ROOF);
    assert.equal(await page.getByLabel('Colour').inputValue(), '#f1ece4');
    await visitor.press('Blue');
    assert.equal((await exportedTower(visitor)).color, '5b9be6');

    // The same swatch again, for another selection and then for no change.
    await boxSelectAll(visitor);
    await visitor.press('Blue');
    await visitor.press('Blue');
    assert.deepEqual(await colors(), Array(AT_FIRST).fill('5b9be6'));
    for (let i = 0; i < 2; i++) await page.keyboard.press('Control+z');
    assert.deepEqual(await colors(), before);

    await visitor.press('Rock');
    await visitor.press('Pink');
    await visitor.click(MEADOW);
    assert.deepEqual(await colors(), [...before, 'f59ab8']);
  }));

test('only the main button places a thing or changes the selection', () =>
  visit(EDITOR, async (visitor, page) => {
    const clickOtherButtons = async () => {
      for (const button of ['right', 'middle']) await page.mouse.click(...MEADOW, { button });
      await visitor.frame();
    };
    await visitor.click(TOWER_ROOF);
    await clickOtherButtons();
    assert.deepEqual(await counts(visitor), [AT_FIRST, 1]);
    await visitor.press('Rock');
    await clickOtherButtons();
    assert.deepEqual(await counts(visitor), [AT_FIRST, 0]);
  }));

test('on a phone, a thing is placed, selected and deleted with the card open', () =>
  visit(
    EDITOR,
    async (visitor, page) => {
      const tap = (name) => page.getByRole('button', { name, exact: true }).tap();
      await page.locator('#about h1').tap();
      await tap('Rock');
      await page.touchscreen.tap(180, 360);
      await tap('Select and drag');
      await visitor.frame();
      await page.touchscreen.tap(180, 280);
      assert.deepEqual(await counts(visitor), [AT_FIRST + 1, 1]);
      await tap('Delete');
      assert.ok((await exported(visitor)).every(({ name }) => name !== 'Tower'));
    },
    { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true },
  ));

test('a finger drags a thing, and a second finger turns the drag into a pinch', () =>
  visit(
    EDITOR,
    async (visitor, page) => {
      const session = await page.context().newCDPSession(page);
      const touch = async (type, ...points) => {
        await session.send('Input.dispatchTouchEvent', {
          type,
          touchPoints: points.map(([x, y], id) => ({ x, y, id })),
        });
        await visitor.frame();
      };
      const sea = (red, _, blue) => blue > red + 60;
      const tower = await exportedTower(visitor);

      await touch('touchStart', TOWER_ROOF);
      await touch('touchMove', [440, 300]);
      await touch('touchEnd');
      assertAbove((await exportedTower(visitor)).position[2], 5, 'distance dragged');
      await visitor.press('Undo');

      await touch('touchStart', TOWER_ROOF);
      await touch('touchMove', [440, 300]);
      await touch('touchCancel');
      assert.deepEqual(await exportedTower(visitor), tower);

      const seaBefore = share(await visitor.picture(), sea);
      await touch('touchStart', TOWER_ROOF);
      await touch('touchMove', [440, 220]);
      await touch('touchStart', [440, 220], [440, 420]);
      await touch('touchMove', [440, 220], [440, 300]);
      await touch('touchEnd');
      assertAbove(share(await visitor.picture(), sea), seaBefore + 0.3, 'sea after zooming out');
      assert.deepEqual(await exportedTower(visitor), tower);
      assert.deepEqual(await historyButtons(page), [false, true]);
    },
    { hasTouch: true },
  ));
