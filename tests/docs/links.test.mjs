// What the manual points to exists: files, headings, make targets and names from the code.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { test } from 'node:test';
import { slug } from 'github-slugger';
import { repository } from '../../tools/serve.mjs';
import { page, pages, read } from './manual.mjs';

const output = (program, args) =>
  execFileSync(program, args, { cwd: repository, encoding: 'utf8', maxBuffer: Infinity });

const rules = output('make', ['--print-data-base', '--dry-run', 'clean']);
const files = output('git', ['ls-files', '--cached', '--others', '--exclude-standard']).trim().split('\n');

function linksOf({ path, links }) {
  return links
    .filter((link) => !/^https?:/.test(link))
    .map((link) => link.split('#'))
    .map(([file, anchor]) => ({ file: file ? posix.join(posix.dirname(path), file) : path, anchor }));
}

function resolves({ file, anchor }) {
  if (!existsSync(join(repository, file))) return false;
  return !anchor || page(file).sections.some(({ heading }) => slug(heading) === anchor);
}

/** Fails on each of the things that `find` gives for a page, unless it `exists`. */
function assertAllExist(find, exists, among = pages) {
  const found = among.flatMap((chapter) => find(chapter).map((thing) => ({ in: chapter.path, thing })));
  assert.ok(found.length > 0);
  assert.deepEqual(
    found.filter(({ thing }) => !exists(thing)),
    [],
  );
}

function spansMatching(pattern) {
  return ({ spans }) => spans.filter((span) => pattern.test(span));
}

test('every link leads to a file, and to a heading in it', () => assertAllExist(linksOf, resolves));

test('the README links to every page of docs', () => {
  const linked = linksOf(page('README.md')).map(({ file }) => file);
  assertAllExist(
    ({ path }) => (path.startsWith('docs/') ? [path] : []),
    (path) => linked.includes(path),
  );
});

test('the table of examples links to every example', () => {
  const readme = page('examples/README.md');
  const linked = linksOf(readme).map(({ file }) => file);
  const folders = readdirSync(join(repository, 'examples')).filter((name) => name !== 'README.md');
  assertAllExist(
    () => folders,
    (name) => linked.includes(`examples/${name}`),
    [readme],
  );
});

test('every path that is named exists', () => {
  assertAllExist(spansMatching(/^(src|bindings|tests|tools|web|examples|cmake|\.ci)\/\S+$/), (path) =>
    existsSync(join(repository, path)),
  );
});

test('every source file that is named without its folder exists', () => {
  assertAllExist(spansMatching(/^\w[\w-]*\.(c|h|ts|tsx|js|mjs|mk)$/), (name) =>
    files.some((path) => posix.basename(path) === name),
  );
});

test('every identifier in the architecture is in the sources', () => {
  const sources = files.filter(
    (path) => /^(src|bindings)\/(?!generated)/.test(path) && existsSync(join(repository, path)),
  );
  const words = new Set(sources.flatMap((path) => read(path).match(/\w+/g)));
  assertAllExist(spansMatching(/^\w+$/), (name) => words.has(name) || existsSync(join(repository, name)), [
    page('docs/architecture.md'),
  ]);
});

test('every make command names targets of the Makefile', () => {
  const targets = ({ text }) =>
    [...text.matchAll(/(?:`|^|=\S+ )make((?: [a-z-]+)+)/gm)].flatMap(([, all]) => all.match(/\S+/g));
  assertAllExist(targets, (target) => rules.includes(`\n${target}:`));
});

test('the table of suites lists all that `make test` runs', () => {
  const { spans } = page('docs/testing.md');
  const suites = /^SUITES :?= (.+)/m.exec(rules)[1].split(' ');
  assert.deepEqual(
    suites.filter((suite) => !spans.includes(`make ${suite}`)),
    [],
  );
});

test('every C name is in the public header', () => {
  const names = (text) => text.match(/\b(myr|MYR)_\w*[a-zA-Z0-9]\b/g) ?? [];
  const declared = new Set(names(read('src/include/myriad.h')));
  assertAllExist(
    ({ spans }) => spans.flatMap(names),
    (name) => declared.has(name),
  );
});
