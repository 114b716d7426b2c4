// Chromium with both graphics APIs, on software rendering unless MYRIAD_GPU=hardware.
import { chromium } from 'playwright-core';
import { findChromium } from '../../tools/find-chromium.mjs';

const quiet = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
  '--disable-quic',
];
const webgpu = ['--enable-unsafe-webgpu', '--enable-features=Vulkan'];
// With fewer of these, drawing to a WebGPU canvas loses the device.
const software = [
  '--use-vulkan=swiftshader',
  '--use-webgpu-adapter=swiftshader',
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
];
const hardware = ['--ignore-gpu-blocklist', '--enable-gpu'];

export function launchChromium(args = []) {
  const rendering = process.env.MYRIAD_GPU === 'hardware' ? hardware : software;
  return chromium.launch({
    executablePath: findChromium(),
    args: [...quiet, ...webgpu, ...rendering, '--js-flags=--expose-gc', ...args],
  });
}

/** Collects a page's errors and warnings, which is where both graphics APIs report misuse. */
export function watchConsole(page) {
  const messages = [];
  const aboutSpeed = /GPU stall due to ReadPixels/;
  page.on('pageerror', (error) => messages.push(error.stack ?? String(error)));
  page.on('console', (message) => {
    if (['error', 'warn', 'warning'].includes(message.type()) && !aboutSpeed.test(message.text()))
      messages.push(message.text());
  });
  return messages;
}
