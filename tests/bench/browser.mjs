// Measures cells in Chromium, each in a page and a process of its own.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { repository, serve } from '../../tools/serve.mjs';
import { launchChromium, watchConsole } from '../support/chromium.mjs';
import { withinTimeLimit } from '../support/time-limit.mjs';

/** These make the page's clock step by 5 µs instead of 100. */
const ISOLATION = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };

async function bundlePage(folder) {
  await build({
    entryPoints: [join(repository, 'tests/bench/page/cell.mjs')],
    bundle: true,
    splitting: true,
    format: 'esm',
    outdir: folder,
  });
  await writeFile(join(folder, 'index.html'), '<!doctype html><title>Benchmark</title><body>');
}

async function profiled(page, action) {
  const session = await page.context().newCDPSession(page);
  await session.send('Profiler.enable');
  await session.send('Profiler.setSamplingInterval', { interval: 200 });
  await session.send('Profiler.start');
  const result = await action();
  return { result, ...(await session.send('Profiler.stop')) };
}

/** `budget` is the time for which a cell is sampled, in ms. With `onProfile(cell, profile)`, cells are profiled. */
export async function openBrowser({ budget, onProfile }) {
  const root = await mkdtemp(join(tmpdir(), 'myriad-bench-'));
  await bundlePage(root);
  const server = await serve({ root, headers: ISOLATION });
  const browser = await launchChromium(['--enable-precise-memory-info']);
  const context = await browser.newContext();

  async function measure(cell) {
    const page = await context.newPage();
    const messages = watchConsole(page);
    const measureInPage = async (task) => (await import('./cell.js')).measureCell(task);
    const run = () => withinTimeLimit(page.evaluate(measureInPage, { ...cell, budget }));
    try {
      await page.goto(server.url);
      const { result, profile } = onProfile ? await profiled(page, run) : { result: await run() };
      if (messages.length > 0) throw new Error(messages.join('\n'));
      await onProfile?.(cell, profile);
      return result;
    } catch (cause) {
      throw new Error(`${cell.workload} failed on ${cell.side} at ${cell.size}: ${cause.message}`);
    } finally {
      await page.close();
    }
  }

  async function close() {
    await Promise.all([browser.close(), server.close()]);
    await rm(root, { recursive: true });
  }

  return { measure, close, version: browser.version() };
}
