// Uses the built site as a person would: by its buttons, the mouse, the figures on the panel and what the screen shows.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { after, before } from 'node:test';
import { serveSite } from '../../tools/serve.mjs';
import { compare, Picture } from '../browser/page/pictures.mjs';
import { launchChromium, watchConsole } from '../support/chromium.mjs';
import { withinTimeLimit } from '../support/time-limit.mjs';

export const BACKENDS = { webgl2: 'WebGL2', webgpu: 'WebGPU' };
/** The site's folders that are pages, as 'editor/', and those of them that are demos. */
export const PAGES = readdirSync(new URL('../../web', import.meta.url), { recursive: true })
  .filter((file) => file.endsWith('/index.html'))
  .map((file) => file.replace('index.html', ''));
export const DEMOS = PAGES.filter((path) => path !== 'benchmark/');
/** Only a failure waits this long. */
const PATIENCE_MS = 240_000;
const SAMPLED = { width: 160, height: 100 };

let browser;
let server;

before(async () => {
  [browser, server] = await Promise.all([launchChromium(), serveSite()]);
});

after(async () => {
  await Promise.all([browser?.close(), server?.close()]);
});

class Visitor {
  constructor(page, messages) {
    Object.assign(this, { page, messages });
  }

  /** Resolves once the page has drawn what the last input asked for. */
  frame() {
    return this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  }

  async press(name) {
    await this.page.getByRole('button', { name, exact: true }).click();
    await this.frame();
  }

  async check(name, checked = true) {
    await this.page.getByRole('checkbox', { name }).setChecked(checked);
    await this.frame();
  }

  async click([x, y]) {
    await this.page.mouse.click(x, y);
    await this.frame();
  }

  async drag(from, to) {
    const { mouse } = this.page;
    await mouse.move(...from);
    await mouse.down();
    await mouse.move(...to, { steps: 2 });
    await mouse.up();
    await this.frame();
  }

  async switchTo(backend) {
    const old = await this.page.locator('#stage canvas').elementHandle();
    await this.press(BACKENDS[backend]);
    await old.waitForElementState('hidden');
    await this.frame();
  }

  /** The panel's numbers, by label. */
  figures() {
    return this.page.$$eval('.figure', (lines) =>
      Object.fromEntries(lines.map((line) => [line.firstChild.textContent, Number.parseFloat(line.lastChild.value)])),
    );
  }

  /** Resolves to the first figures that `accept` likes. */
  async until(accept) {
    for (const end = Date.now() + PATIENCE_MS; ; await this.frame()) {
      const figures = await this.figures();
      assert.deepEqual(this.messages, []);
      if (accept(figures)) return figures;
      assert.ok(Date.now() < end, `never saw ${accept}; the panel shows ${JSON.stringify(figures)}`);
    }
  }

  /** Runs the demo until `accept` likes the figures, and pauses it again. */
  async playUntil(accept) {
    await this.check('Pause', false);
    const figures = await this.until(accept);
    await this.check('Pause');
    return figures;
  }

  /** The screen without the cards, scaled down. With the `quality` 'high', a pixel is the mean of all that it covers. */
  async picture(quality = 'low') {
    const png = await this.page.screenshot({ style: '.card, #message { visibility: hidden; }' });
    const pixels = await this.page.evaluate(
      async ({ bytes, width, height, quality }) => {
        const blob = new Blob([Uint8Array.from(atob(bytes), (character) => character.charCodeAt(0))]);
        const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
        context.imageSmoothingQuality = quality;
        context.drawImage(await createImageBitmap(blob), 0, 0, width, height);
        return context.getImageData(0, 0, width, height).data.join();
      },
      { bytes: png.toString('base64'), quality, ...SAMPLED },
    );
    return new Picture(Uint8Array.from(pixels.split(',')), SAMPLED.width, SAMPLED.height);
  }
}

/**
 * Demos open paused, as they do for anyone who prefers reduced motion. Any console message fails the visit.
 * `use` is called after the first frame, unless the demo `draws` none.
 */
export async function visit(path, use, { setUp, draws = true, ...pageOptions } = {}) {
  const viewport = { width: 880, height: 550 };
  const page = await browser.newPage({ viewport, deviceScaleFactor: 0.5, reducedMotion: 'reduce', ...pageOptions });
  const visitor = new Visitor(page, watchConsole(page));
  page.setDefaultTimeout(PATIENCE_MS);
  try {
    if (setUp) await page.addInitScript(setUp);
    await page.goto(`${server.url}/${path}`);
    if (draws && (await page.locator('details#about').count())) await visitor.until(({ Instances }) => Instances >= 0);
    await withinTimeLimit(use(visitor, page));
    assert.deepEqual(visitor.messages, []);
  } finally {
    await page.close();
  }
}

/** The share of the pixels that `accept(red, green, blue)` likes. */
export function share({ pixels }, accept) {
  let count = 0;
  for (let i = 0; i < pixels.length; i += 4) count += accept(pixels[i], pixels[i + 1], pixels[i + 2]);
  return count / (pixels.length / 4);
}

/** The share of the pixels that differ visibly. */
export function difference(one, other) {
  const { different, total } = compare(one, other, 24);
  return different / total;
}

export function assertAbove(value, least, what) {
  assert.ok(value > least, `${what}: ${value} is not above ${least}`);
}

export function assertBelow(value, most, what) {
  assert.ok(value < most, `${what}: ${value} is not below ${most}`);
}
