// Runs test programs in a page. A program is a function of what tests/browser/page/kit.mjs exports, and of one argument.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { serve } from '../../tools/serve.mjs';
import { launchBrowser, needing } from '../support/browsers.mjs';
import { watchConsole } from '../support/chromium.mjs';
import { withinTimeLimit } from '../support/time-limit.mjs';

export const BACKENDS = ['webgl2', 'webgpu'];
/** What Chromium and Firefox print about WGSL that does not compile, and about all that is made from it. */
export const WGSL_COMPLAINTS = /WGSL|[Ii]nvalid|[Ss]hader module|^\nShader .*error: /;

let browser;
let server;

before(async () => {
  [browser, server] = await Promise.all([launchBrowser(), serve()]);
});

after(async () => {
  await Promise.all([browser?.close(), server?.close()]);
});

/** Opens `path` in a new page, gives it to `use`, and fails on any console message that `allow` does not match. */
export async function withPage(path, use, { allow, timeLimit, ...pageOptions } = {}) {
  const page = await browser.newPage(pageOptions);
  const messages = watchConsole(page);
  try {
    await page.goto(`${server.url}${path}`);
    const result = await withinTimeLimit(use(page), timeLimit);
    assert.deepEqual(
      messages.filter((message) => !allow?.test(message)),
      [],
    );
    return result;
  } finally {
    await page.close();
  }
}

/** Resolves to what `program` returns. Its source is sent to the page, so it cannot close over anything. */
export function inPage(program, argument, options) {
  const call = `import('./kit.mjs').then((kit) => kit.run(${program}, ${JSON.stringify(argument)}))`;
  return withPage('/tests/browser/page/', (page) => page.evaluate(call), options);
}

/**
 * One test for each backend. `verify` gets what `program(kit, backend)` returned.
 * `needs` lists what else it takes that only some browsers have.
 */
export function onBothBackends(name, program, verify, { needs = [], ...options } = {}) {
  for (const backend of BACKENDS) {
    test(`${name} (${backend})`, needing(backend, ...needs), async () =>
      verify(await inPage(program, backend, options), backend),
    );
  }
}

/** The same for each mesh class, which the kit then has as `Mesh`. */
export function onBothClasses(name, program, verify) {
  for (const className of ['DynamicInstancedMesh', 'ChunkedInstancedMesh']) {
    const withClass = `(kit, backend) => (${program})({ ...kit, Mesh: kit.${className} }, backend)`;
    onBothBackends(`${name}, in a ${className}`, withClass, verify);
  }
}

/** For what `compare` in the kit returns. `covered` guards against two empty pictures agreeing. */
export function assertSamePicture({ different, covered, total }, { tolerance = 0.002, label = '' } = {}) {
  assert.ok(covered > total * 0.01, `${label} only ${covered} of ${total} pixels show anything`);
  assert.ok(different <= covered * tolerance, `${label} ${different} of ${covered} drawn pixels differ`);
}
