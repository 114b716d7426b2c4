// Runs every code sample. A line that prints ends in a comment with what it must print, and one that renders must draw.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { repository } from '../../tools/serve.mjs';
import { BACKENDS, withPage } from '../browser/harness.mjs';
import { CC, CORE_FOLDERS, compileFlags, sourcesIn } from '../support/c-build.mjs';
import { pages, read } from './manual.mjs';

function execute(program, args, input) {
  return execFileSync(program, args, { cwd: repository, input, encoding: 'utf8' }).split('\n').slice(0, -1);
}

function promised(code) {
  return [...code.matchAll(/\b(?:console\.log|printf|puts)\(.*?(?:; \/\/ (.*))?$/gm)].map(([, line]) => line);
}

function inNode(place, code) {
  test(`${place} runs in Node`, () => {
    assert.deepEqual(execute(process.execPath, ['--input-type=module'], code), promised(code));
  });
}

function inBrowser(place, code) {
  const ofThree = { WebGLRenderer: 'webgl2', WebGPURenderer: 'webgpu' }[/THREE\.(\w+Renderer)/.exec(code)?.[1]];
  const chosen = ofThree ?? /backend: '(web\w+)'/.exec(code)?.[1];
  for (const backend of chosen ? [chosen] : BACKENDS) {
    test(`${place} draws (${backend})`, async () => {
      const call = `import('./page.mjs').then(({ run }) => run(${JSON.stringify(code)}, '${backend}'))`;
      const { output, context, covered } = await withPage('/tests/docs/page.html', (page) => page.evaluate(call));
      assert.deepEqual(output, promised(code));
      assert.equal(context, backend);
      assert.ok(covered > 0.01, `${covered} of the canvas shows anything`);
    });
  }
}

/** Built as docs/c-api.md says. */
function natively(place, code) {
  test(`${place} compiles and runs`, () => {
    mkdirSync(join(repository, 'build/docs'), { recursive: true });
    execute(CC, [...compileFlags(), ...sourcesIn(CORE_FOLDERS), '-xc', '-', '-lm', '-o', 'build/docs/sample'], code);
    assert.deepEqual(execute('build/docs/sample', []), promised(code));
  });
}

/** Both sides of a change of imports must give the same names. */
function bothSides(place, code) {
  const side = (dropped) => code.replace(new RegExp(`^\\${dropped}.*\n`, 'gm'), '').replace(/^./gm, '');
  const names = /\{(.*)\}/.exec(side('+'))[1];
  for (const dropped of '+-') inNode(`${place} without its ${dropped} lines`, `${side(dropped)}[${names}];`);
}

/** These would run the tests from within the tests. Their targets are checked with the links. */
function commands(place, code) {
  test(`${place} has only commands that other suites try`, () => {
    for (const line of code.trim().split('\n')) assert.match(line, /^(make |npm install )/);
  });
}

const runners = {
  js: (place, code) => (code.includes('.render(') ? inBrowser : inNode)(place, code),
  c: natively,
  diff: bothSides,
  sh: commands,
};

for (const { place, language, code } of pages.flatMap(({ samples }) => samples)) {
  if (runners[language]) runners[language](place, code);
  else test(place, () => assert.fail(`nothing runs samples in '${language}'`));
}

test('`npm start` and `npm test` are the two commands of the README', () => {
  const { start, test } = JSON.parse(read('package.json')).scripts;
  assert.deepEqual([start, test], ['make demo', 'make test']);
});
