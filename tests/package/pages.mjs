// Opens the pages of installed projects in Chromium. No server here sends COOP or COEP headers.
import assert from 'node:assert/strict';
import { after } from 'node:test';
import { serve } from '../../tools/serve.mjs';
import { launchChromium, watchConsole } from '../support/chromium.mjs';
import { withinTimeLimit } from '../support/time-limit.mjs';
import { drawnOn, outcomeIn } from './applications.mjs';

const PATIENCE_MS = 120_000;

let launching;
after(async () => (await launching)?.close());

/** Gives `use` a blank page, and fails on any error or warning in its console that `allow` does not match. */
export async function withPage(use, allow) {
  launching ??= launchChromium();
  const page = await (await launching).newPage();
  const messages = watchConsole(page);
  page.setDefaultTimeout(PATIENCE_MS);
  try {
    return await withinTimeLimit(use(page));
  } finally {
    await page.close();
    assert.deepEqual(
      messages.filter((message) => !allow?.test(message)),
      [],
    );
  }
}

export async function whileServing(options, use) {
  const server = await serve(options);
  try {
    return await use(server.url);
  } finally {
    await server.close();
  }
}

/** What the application at `url` reports. */
export const outcomeAt = (url) => withPage((page) => outcomeIn(page, url));

export async function assertDrawsAt(url, backends) {
  for (const backend of backends) assert.deepEqual(await outcomeAt(`${url}/?backend=${backend}`), drawnOn(backend));
}

export const assertDraws = (site, backends) => whileServing(site, (url) => assertDrawsAt(url, backends));
