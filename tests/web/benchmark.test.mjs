import assert from 'node:assert/strict';
import { test } from 'node:test';
import { visit } from './visitor.mjs';

/** In each measured document, and beneath the benchmark's own hooks: notes what the last frame put on the canvas. */
function watchCanvas() {
  if (window === top) return;
  const { readPixels } = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.readPixels = function (...parameters) {
    const pixels = new Uint8Array(4 * 720 * 8);
    readPixels.call(this, 0, 356, 720, 8, this.RGBA, this.UNSIGNED_BYTE, pixels);
    top.litPixels ??= [];
    window.turn ??= top.litPixels.length;
    top.litPixels[window.turn] = pixels.filter((value, i) => i % 4 === 0 && value > 200).length;
    readPixels.apply(this, parameters);
  };
}

async function readTable(page) {
  const [header, ...rows] = await page.$$eval('tr', (all) =>
    all.map((row) => [...row.cells].map((cell) => cell.textContent)),
  );
  return rows.map((row) => Object.fromEntries(header.map((name, i) => [name, row[i]])));
}

const milliseconds = (text) => Number(text.match(/^([\d,.]+) ms$/)[1].replace(',', ''));

test('the benchmark times whole frames that are really drawn, beside the peers', () =>
  visit(
    'benchmark/',
    async (visitor, page) => {
      await visitor.press('10,000 instances');
      await visitor.press('Run');
      await page.getByText('Finished after').waitFor();
      assert.deepEqual(await page.locator('#failures li').allTextContents(), []);
      assert.equal(await page.getByText('the clock is coarse').count(), 0);

      const rows = await readTable(page);
      assert.deepEqual(await page.locator('dt').allTextContents(), Object.keys(rows[0]));
      for (const meaning of await page.locator('dd').allTextContents()) assert.match(meaning, /\w.*\.$/);
      for (const backend of ['WebGL2', 'WebGPU']) {
        const row = rows.find(({ Workload }) => Workload.includes(backend));
        const fastestPeer = Math.min(...['BatchedMesh', 'IM2', 'IM2 + BVH'].map((peer) => milliseconds(row[peer])));
        const ratio = fastestPeer / milliseconds(row.Ours);
        assert.ok(Math.abs(Number.parseFloat(row.Ratio) / ratio - 1) < 0.02, JSON.stringify(row));
      }
      const lit = await page.evaluate('litPixels');
      assert.ok(lit.length >= 4 && lit.every((count) => count > 50 && count < 4000), `lit pixels by side: ${lit}`);
    },
    { setUp: watchCanvas },
  ));

test('a side that cannot run here is named and left out, and a run can be stopped', () =>
  visit(
    'benchmark/',
    async (visitor, page) => {
      await visitor.press('10,000 instances');
      await visitor.press('Run');
      await page.getByText('Finished after').waitFor();
      assert.deepEqual(await page.locator('#failures li').allTextContents(), [
        'Left out “Culled, sorted frame, our WebGPU” with myriad-mesh: WebGPU is not available in this browser.',
      ]);
      const ours = Object.fromEntries((await readTable(page)).map(({ Workload, Ours }) => [Workload.slice(-6), Ours]));
      assert.match(ours.WebGL2, / ms$/);
      assert.equal(ours.WebGPU, '–');

      await visitor.press('Everything');
      await visitor.press('Run');
      await visitor.press('Stop');
      await page.getByText('Stopped').waitFor();
    },
    { setUp: () => delete Navigator.prototype.gpu },
  ));
