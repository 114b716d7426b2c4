// Takes the index's pictures again, into web/pictures. Run `make site` first. Arguments name the demos; default all.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { launchChromium } from '../tests/support/chromium.mjs';
import { repository, serveSite } from './serve.mjs';

const SIZES = {
  building: 16,
  forest: 20_000,
  growth: 12_000,
  voxels: 220,
  crowd: 600,
  particles: 50_000,
  editor: 6000,
};
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SIZES);
const [browser, server] = await Promise.all([launchChromium(), serveSite()]);

const nextFrame = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** Ghosts the top floor, and outlines a window from closer by and above. */
async function openUpBuilding(page) {
  const { mouse } = page;
  await page.getByLabel('Ghost floor').fill(String(SIZES.building), { force: true });
  await mouse.move(400, 200);
  await mouse.down();
  await mouse.move(400, 250);
  await mouse.up();
  await mouse.wheel(0, -60);
  await nextFrame(page);
  await mouse.click(395, 271);
  await nextFrame(page);
}

try {
  for (const name of names) {
    // With reduced motion a demo draws one frame and pauses.
    const page = await browser.newPage({ viewport: { width: 800, height: 500 }, reducedMotion: 'reduce' });
    await page.goto(`${server.url}/${name}/?backend=webgl2&size=${SIZES[name]}`);
    await page.addStyleTag({ content: '#cards { opacity: 0; }' });
    await page.waitForSelector('data[value]', { state: 'attached', timeout: 0 });
    if (name === 'building') await openUpBuilding(page);
    const session = await page.context().newCDPSession(page);
    const { data } = await session.send('Page.captureScreenshot', { format: 'webp', quality: 78 });
    await writeFile(join(repository, `web/pictures/${name}.webp`), data, 'base64');
    await page.close();
  }
} finally {
  await Promise.all([browser.close(), server.close()]);
}
