// The browser that the pixel and three.js tests run in, which MYRIAD_BROWSER chooses, and what each one lacks.
import { test } from 'node:test';
import { launchChromium } from './chromium.mjs';

const NO_CRASH = 'has no command to crash its GPU process';

/** A test that needs something listed under `lacks` is skipped. Anything else that is missing fails it. */
const BROWSERS = {
  chromium: { name: 'Chromium', launch: launchChromium, lacks: {} },
  firefox: {
    name: 'Firefox',
    launch: async () => (await import('./drivers/firefox.mjs')).launchFirefox(),
    lacks: {
      largeBindings: 'binds at most 128 MiB on software rendering',
      gpuCrash: NO_CRASH,
      compatibilityMode: 'has no compatibility mode of WebGPU',
    },
  },
  webkit: {
    name: 'WebKitGTK',
    launch: async () => (await import('./drivers/webkit.mjs')).launchWebKit(),
    lacks: {
      webgpu: 'has no WebGPU',
      offscreenWebgl2: 'has no WebGL2 on an OffscreenCanvas',
      gc: 'gives pages no gc()',
      gpuCrash: NO_CRASH,
    },
  },
};

export const BROWSER = process.env.MYRIAD_BROWSER || 'chromium';
if (!Object.hasOwn(BROWSERS, BROWSER))
  throw new Error(`MYRIAD_BROWSER is '${BROWSER}'; use one of ${Object.keys(BROWSERS).join(', ')}.`);

const { name, launch, lacks } = BROWSERS[BROWSER];

export const launchBrowser = launch;

/** The options of a test that needs these: it is skipped, with the reason, in a browser that lacks one. */
export function needing(...needs) {
  const missing = needs.find((need) => lacks[need]);
  return { skip: missing ? `${name} ${lacks[missing]}` : false };
}

/** A `test` for a file whose tests all need these. A test's further needs follow its body. */
export function testNeeding(...needs) {
  return (title, body, ...further) => test(title, needing(...needs, ...further), body);
}
