// A screen for browsers that draw only in a window, on software rendering unless MYRIAD_GPU=hardware.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { emptyFolder } from '../programs.mjs';
import { startProgram } from './background.mjs';

const VULKAN_DRIVERS = '/usr/share/vulkan/icd.d';

function findLavapipe() {
  const file = readdirSync(VULKAN_DRIVERS).find((name) => name.startsWith('lvp_icd'));
  if (!file) throw new Error(`Mesa's software Vulkan driver is not in ${VULKAN_DRIVERS}.`);
  return join(VULKAN_DRIVERS, file);
}

/** Resolves to the environment for a browser, and `stop`. */
export async function startDisplay() {
  if (process.platform !== 'linux' || process.env.MYRIAD_GPU === 'hardware') return { env: process.env, stop() {} };
  const env = {
    ...process.env,
    HOME: emptyFolder(),
    GDK_BACKEND: 'x11',
    MOZ_ENABLE_WAYLAND: '0',
    LIBGL_ALWAYS_SOFTWARE: '1',
    VK_ICD_FILENAMES: findLavapipe(),
    // Without an address, GTK starts a dbus-daemon that outlives the browser.
    DBUS_SESSION_BUS_ADDRESS: 'disabled:',
    NO_AT_BRIDGE: '1',
  };
  const { lines, stop } = await startProgram('Xvfb', ['-displayfd', '1', '-noreset', '-screen', '0', '1280x1024x24']);
  for await (const number of lines) return { env: { ...env, DISPLAY: `:${number}` }, stop };
  throw new Error('Xvfb did not start.');
}
