// What must hold on every page of the site.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAbove, DEMOS, PAGES, visit } from './visitor.mjs';

const FINGER_PIXELS = 44;
const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

/** In the page: a line for each control that is too small, each pair that overlaps, and all that leaves the screen. */
function layoutFaults(least) {
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const name = (each) => `${each.localName} "${each.id || each.ariaLabel || each.textContent.trim()}"`;
  const overlap = (a, b) => {
    const [one, other] = [a, b].map((each) => each.getBoundingClientRect());
    const along = (from, to) => Math.min(one[to], other[to]) - Math.max(one[from], other[from]);
    return along('left', 'right') > 0.5 && along('top', 'bottom') > 0.5;
  };
  const faults = [];
  // A checkbox is pressed by its label.
  for (const control of shown('a, button, summary, select, label, input:not(label *)')) {
    const { width, height } = control.getBoundingClientRect();
    if (Math.min(width, height) < least) faults.push(`${name(control)} is ${width} by ${height}`);
  }
  const cards = shown('.card, #message');
  for (const group of [cards, ...shown('.row, header, main').map(({ children }) => [...children])]) {
    for (const [i, one] of group.entries()) {
      for (const other of group.slice(i + 1))
        if (overlap(one, other)) faults.push(`${name(one)} is over ${name(other)}`);
    }
  }
  for (const card of cards) {
    const { left, top, right, bottom } = card.getBoundingClientRect();
    if (Math.min(left, top, innerWidth - right, innerHeight - bottom) < 0)
      faults.push(`${name(card)} leaves the screen`);
    if (card.scrollWidth > card.clientWidth) faults.push(`${name(card)} scrolls sideways`);
  }
  // A phone zooms out to fit a page that is too wide.
  if (document.documentElement.scrollWidth > screen.width) faults.push('the page is wider than the screen');
  return faults;
}

/** The variety of a picture: a blank page has one colour. */
function colorsIn({ pixels }) {
  return new Set(new Uint32Array(pixels.buffer)).size;
}

for (const demo of DEMOS) {
  test(`without WebGPU, ${demo}?backend=webgpu says so and links to WebGL2, where it fits a phone`, () =>
    visit(
      `${demo}?backend=webgpu&size=1`,
      async (visitor, page) => {
        const fits = async (when) => assert.deepEqual(await page.evaluate(layoutFaults, FINGER_PIXELS), [], when);
        const link = page.getByRole('link', { name: 'Open it with WebGL2' });
        await link.waitFor();
        assert.equal(
          await page.locator('#message').textContent(),
          'WebGPU is not available in this browser. Open it with WebGL2',
        );
        for (const card of ['#about h1', '#panel summary']) {
          await page.locator(card).tap();
          await fits(`with a message, after a tap on ${card}`);
        }

        await link.tap();
        await page.waitForURL(`**/${demo}?backend=webgl2&size=1`);
        await visitor.until(({ Instances }) => Instances > 0);
        assertAbove(colorsIn(await visitor.picture()), 200, 'colours');
        await fits('at first');
        for (const card of ['#about h1', '#panel summary']) {
          await page.locator(card).tap();
          await fits(`after a tap on ${card}`);
        }
      },
      { ...PHONE, setUp: () => delete Navigator.prototype.gpu, draws: false },
    ));
}

for (const path of ['', 'benchmark/']) {
  test(`/${path} fits a phone`, () =>
    visit(path, async (_, page) => assert.deepEqual(await page.evaluate(layoutFaults, FINGER_PIXELS), []), PHONE));
}

test('the longest card, the figures and a message fit a phone that lies on its side', () =>
  visit(
    'building/?backend=webgpu&size=1',
    async (_, page) => {
      await page.locator('#message a').waitFor();
      assert.deepEqual(await page.evaluate(layoutFaults, FINGER_PIXELS), []);
    },
    { ...PHONE, viewport: { width: 780, height: 360 }, setUp: () => delete Navigator.prototype.gpu, draws: false },
  ));

test('a page asked for without its slash opens, and keeps its query', () =>
  visit('editor?size=100', async (visitor, page) => {
    assert.match(page.url(), /\/editor\/\?size=100$/);
    assert.equal((await visitor.figures())['Blades of grass'], 100);
    for (const path of PAGES) {
      const response = await page.request.get(new URL(`../${path.slice(0, -1)}`, page.url()).href);
      assert.deepEqual([response.status(), new URL(response.url()).pathname], [200, `/${path}`]);
    }
  }));

test('a fault that nothing expects is told in plain words, and its own text goes only to the console', () =>
  visit('growth/?backend=webgl2', async (visitor, page) => {
    await page.evaluate(() => {
      CanvasRenderingContext2D.prototype.clearRect = () => {
        throw new RangeError('maxCapacity exceeded');
      };
    });
    await visitor.press('Double');
    assert.equal(await page.locator('#message').textContent(), 'Something went wrong in this demo. Start again');
    assert.match(visitor.messages.splice(0).join(), /maxCapacity exceeded/);
    await page.getByRole('link', { name: 'Start again' }).click();
    await visitor.until(({ Instances }) => Instances === 64);
  }));
