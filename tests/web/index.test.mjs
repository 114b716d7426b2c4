import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DEMOS, PAGES, visit } from './visitor.mjs';

test('the index shows a picture of each demo, and leads to every page and back', () =>
  visit('', async (visitor, page) => {
    const links = await page.$$eval('main a', (all) => all.map((link) => link.getAttribute('href')));
    assert.deepEqual(links.toSorted(), PAGES.toSorted());
    for (const link of links) assert.ok((await page.request.get(`${page.url()}${link}main.js`)).ok(), link);

    const widths = await page.$$eval('main img', (all) => all.map((image) => image.naturalWidth));
    assert.deepEqual(
      widths,
      DEMOS.map(() => 800),
    );

    await page.getByRole('link', { name: 'Growth' }).click();
    await visitor.until(({ Instances }) => Instances === 64);
    await page.getByRole('link', { name: 'All demos' }).click();
    await page.getByRole('heading', { name: 'myriad-mesh' }).waitFor();
  }));
