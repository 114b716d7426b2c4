// The installed Firefox with both graphics APIs, driven by Puppeteer.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import puppeteer from 'puppeteer-core';
import { startDisplay } from './display.mjs';

const PREFERENCES = {
  'webgl.force-enabled': true,
  'dom.webgpu.enabled': true,
  'gfx.webgpu.ignore-blocklist': true,
  // For TestUtils.gc().
  'dom.testing.testutils.enabled': true,
  // Pages are at an address, so with no name lookups and no proxy they are all that Firefox can reach.
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
};

function findFirefox() {
  const folders = [...process.env.PATH.split(delimiter), '/Applications/Firefox.app/Contents/MacOS'];
  const paths = ['firefox-esr', 'firefox'].flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = paths.find((path) => existsSync(path));
  if (!found) throw new Error('Firefox was not found: put it on PATH.');
  return found;
}

export async function launchFirefox() {
  const display = await startDisplay();
  try {
    const browser = await puppeteer.launch({
      browser: 'firefox',
      executablePath: findFirefox(),
      // The headless mode has no WebGL on Linux.
      headless: false,
      env: display.env,
      extraPrefsFirefox: PREFERENCES,
      // The tests have a time limit of their own.
      protocolTimeout: 0,
      timeout: 120_000,
    });
    return { newPage: () => browser.newPage(), close: () => browser.close().finally(display.stop) };
  } catch (error) {
    await display.stop();
    throw error;
  }
}
