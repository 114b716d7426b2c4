// Playwright drives only its own build of Firefox, so this starts the installed one and reads its console.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { emptyFolder } from '../support/programs.mjs';
import { drawnOn, parseOutcome } from './outcome.mjs';
import { whileServing } from './pages.mjs';
import { bundleWithEsbuild, createProject, onPath } from './project.mjs';

const PREFERENCES = {
  'devtools.console.stdout.content': true,
  'webgl.force-enabled': true,
  // The page is at an address, so with no name lookups and no proxy it is all that Firefox can reach.
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'browser.aboutwelcome.enabled': false,
  'browser.shell.checkDefaultBrowser': false,
  'termsofuse.bypassNotification': true,
};

/** Runs a program until the test ends, and returns the lines that it prints. */
function start(context, program, parameters, env) {
  const child = spawn(program, parameters, { env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  context.after(() => {
    child.kill();
    return exited;
  });
  return createInterface({ input: child.stdout });
}

/** Firefox's headless mode has no WebGL on Linux. */
async function startDisplay(context) {
  if (process.platform !== 'linux') return {};
  for await (const number of start(context, 'Xvfb', ['-displayfd', '1', '-screen', '0', '640x480x24'])) {
    return { DISPLAY: `:${number}`, MOZ_ENABLE_WAYLAND: '0' };
  }
  assert.fail('Xvfb did not start');
}

async function outcomeInFirefox(context, url) {
  const profile = emptyFolder();
  const lines = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  writeFileSync(join(profile, 'user.js'), lines.join(''));
  const env = { ...(await startDisplay(context)), HOME: profile };
  const firefox = onPath('firefox-esr') ?? 'firefox';
  for await (const line of start(context, firefox, ['--no-remote', '--profile', profile, url], env)) {
    // The console prints a string as JSON does.
    const outcome = parseOutcome(line.replaceAll('\\"', '"'));
    if (outcome) return outcome;
  }
  assert.fail('Firefox closed before the page reported');
}

test('the installed package draws on WebGL2 in Firefox', { timeout: 300_000 }, async (context) => {
  const root = await bundleWithEsbuild(await createProject());
  const outcome = await whileServing({ root }, (url) => outcomeInFirefox(context, `${url}/?backend=webgl2`));
  assert.deepEqual(outcome, drawnOn('webgl2'));
});
