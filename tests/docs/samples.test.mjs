// Runs every code sample. A line that prints ends in a comment with what it must print, and one that renders must draw.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { repository } from '../../tools/serve.mjs';
import { BACKENDS, withPage } from '../browser/harness.mjs';
import { CC, compileFlags, sourcesIn } from '../support/c-build.mjs';
import { emptyFolder } from '../support/programs.mjs';
import { codeSpans, pages, parse, read } from './manual.mjs';

function printedLines(program, args, input) {
  return execFileSync(program, args, { cwd: repository, input, encoding: 'utf8' }).split('\n').slice(0, -1);
}

function expectedLines(code) {
  return [...code.matchAll(/\b(?:console\.log|printf|puts)\(.*?(?:; \/\/ (.*))?$/gm)].map(([, line]) => line);
}

function testInNode({ title, code }) {
  test(`${title} runs in Node`, () => {
    assert.deepEqual(printedLines(process.execPath, ['--input-type=module'], code), expectedLines(code));
  });
}

function backendsOf(code) {
  if (code.includes('WebGLRenderer(')) return ['webgl2'];
  if (code.includes('WebGPURenderer(')) return ['webgpu'];
  return /backend: '(web\w+)'/.exec(code)?.slice(1) ?? BACKENDS;
}

function testInBrowser({ title, code }) {
  for (const backend of backendsOf(code)) {
    test(`${title} draws (${backend})`, async () => {
      const call = `import('./page.mjs').then(({ run }) => run(${JSON.stringify(code)}, '${backend}'))`;
      const { output, context, covered } = await withPage('/tests/docs/page.html', (page) => page.evaluate(call));
      assert.deepEqual(output, expectedLines(code));
      assert.equal(context, backend);
      assert.ok(covered > 0.01, `${covered} of the canvas shows anything`);
    });
  }
}

function testJavaScript(sample) {
  const { path, title, code } = sample;
  if (code.includes('.render(')) testInBrowser(sample);
  else testInNode(sample);
  // That page says that its programs work with either class.
  if (path === 'docs/recipes.md' && code.includes('DynamicInstancedMesh'))
    testInBrowser({ title: `${title}, chunked,`, code: code.replaceAll('DynamicInstanced', 'ChunkedInstanced') });
}

/** Builds from the folders that the manual names, so that a folder missing from its list fails to link. */
function testC({ title, code }) {
  test(`${title} compiles and runs`, () => {
    const [instructions] = /^Without CMake.*?\n\n/ms.exec(`${read('docs/c-api.md')}\n`);
    const folders = codeSpans(instructions).flatMap((span) => /^src\/(\w+)$/.exec(span)?.[1] ?? []);
    const program = join(emptyFolder(), 'sample');
    printedLines(CC, [...compileFlags(), ...sourcesIn(folders), '-xc', '-', '-lm', '-o', program], code);
    assert.deepEqual(printedLines(program, []), expectedLines(code));
  });
}

/** Both sides of a change of imports must give the same names. */
function testDiff({ title, code }) {
  const without = (sign) => code.replace(new RegExp(`^\\${sign}.*$`, 'gm'), '').replace(/^./gm, '');
  const names = /\{(.*)\}/.exec(without('+'))[1];
  for (const sign of '+-')
    testInNode({ title: `${title}, without its ${sign} lines,`, code: `${without(sign)}\n[${names}];` });
}

/**
 * commands.test.mjs runs those of the examples. The others would run the tests from within the tests, or install from
 * git, which tests/package does. links.test.mjs checks their make targets.
 */
function testShell({ path, title, code }) {
  if (path === 'examples/README.md') return;
  test(`${title} has only commands that other suites run`, () => {
    for (const line of code.split('\n')) assert.match(line, /^(make |npm install git\+)/);
  });
}

const TESTS = { js: testJavaScript, c: testC, diff: testDiff, sh: testShell };

for (const sample of pages.flatMap(({ samples }) => samples)) {
  if (Object.hasOwn(TESTS, sample.language)) TESTS[sample.language](sample);
  else test(sample.title, () => assert.fail(`nothing runs samples in '${sample.language}'`));
}

test('a sample is found however its block is written', () => {
  const text = ['# Title', '~~~js\na\n~~~', '- Item\n\n  ```ts\n  b\n  ```', 'Text', '    c', '> ```\n> d\n> ```'];
  const found = parse('page.md', text.join('\n\n')).samples.map(({ language, code }) => `${language}:${code}`);
  assert.deepEqual(found, ['js:a', 'ts:b', ':c', ':d']);
});

test('no page has a sample in HTML, where it would not be found', () => {
  assert.deepEqual(
    pages.flatMap(({ html }) => html).filter((tag) => /<(pre|code|script)\b/.test(tag)),
    [],
  );
});

test('`npm start` and `npm test` are the two commands of the README', () => {
  const { scripts } = JSON.parse(read('package.json'));
  assert.deepEqual([scripts.start, scripts.test], ['make demo', 'make test']);
});
