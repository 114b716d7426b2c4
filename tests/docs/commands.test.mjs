// Runs the commands of examples/README.md as a reader would, and opens the address that each block serves.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { createInterface } from 'node:readline';
import { after, before, test } from 'node:test';
import { repository } from '../../tools/serve.mjs';
import { launchChromium, watchConsole } from '../support/chromium.mjs';
import { emptyFolder, run } from '../support/programs.mjs';
import { withinTimeLimit } from '../support/time-limit.mjs';
import { page as readPage } from './manual.mjs';

/** Where the repository has locked versions of what a reader installs from the registry. */
const LOCKED = {
  three: 'node_modules/three',
  react: 'node_modules/react',
  'react-dom': 'node_modules/react-dom',
  '@react-three/fiber': 'node_modules/@react-three/fiber',
  'maplibre-gl@6': 'tests/maplibre/node_modules/maplibre-gl',
};
/** react-three-fiber still uses that class. */
const ALLOWED_MESSAGES = /THREE.Clock: This module has been deprecated/;

const env = { ...process.env, PORT: '0', npm_config_offline: 'true', npm_config_ignore_scripts: 'true' };
const [setUp, ...examples] = readPage('examples/README.md').samples;
/** Stands in for the root of a clone, so that the commands leave nothing in the repository. */
const clone = emptyFolder();
let browser;

before(async () => {
  const filter = (path) => basename(path) !== 'node_modules';
  for (const path of ['examples', 'tools/serve.mjs'])
    cpSync(join(repository, path), join(clone, path), { recursive: true, filter });
  for (const path of ['node_modules', 'build']) symlinkSync(join(repository, path), join(clone, path));
  assert.equal(setUp.code, 'make && npm pack');
  await run('npm', ['pack', '--pack-destination', clone], repository, env);
  browser = await launchChromium();
});

after(() => browser?.close());

function withLockedPackages(command) {
  if (!command.startsWith('npm install')) return command;
  return command.replace(/\S+/g, (word) =>
    Object.hasOwn(LOCKED, word) ? `'${join(repository, LOCKED[word])}'` : word,
  );
}

/** Every example moves. A page that is only loading changes too, but not this often. */
async function assertMoves(url) {
  const page = await browser.newPage({ viewport: { width: 400, height: 400 } });
  const messages = watchConsole(page);
  try {
    await page.goto(url);
    const pictures = new Set();
    for (let look = 0; look < 200 && pictures.size < 4; look++)
      pictures.add((await page.screenshot({ timeout: 0 })).toString('base64'));
    assert.deepEqual(
      messages.filter((message) => !ALLOWED_MESSAGES.test(message)),
      [],
    );
    assert.equal(pictures.size, 4, 'the page does not move');
  } finally {
    await page.close();
  }
}

for (const { title, code } of examples) {
  test(`${title} serves a moving picture`, async () => {
    // `make test-docs` has made the targets that these name.
    const commands = code.split('\n').filter((line) => !line.startsWith('make example-c'));
    const serving = commands.pop();
    for (const command of commands) await run('sh', ['-c', withLockedPackages(command)], clone, env);
    const server = spawn('sh', ['-c', `exec ${serving}`], { cwd: clone, env });
    try {
      const [line] = await withinTimeLimit(once(createInterface(server.stdout), 'line'));
      await withinTimeLimit(assertMoves(/http:\S+/.exec(line)[0]));
    } finally {
      server.kill();
    }
  });
}
