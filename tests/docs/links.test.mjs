// What the manual points to exists: files, headings, make targets and C names.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { test } from 'node:test';
import { repository } from '../../tools/serve.mjs';
import { codeSpans, page, pages, read } from './manual.mjs';

/** As GitHub makes them. */
function anchorOf(heading) {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, '')
    .replaceAll(' ', '-');
}

function linksOf({ path, prose }) {
  return [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].map(([, file, anchor]) => ({
    file: file ? posix.join(posix.dirname(path), file) : path,
    anchor,
  }));
}

function resolves({ file, anchor }) {
  if (!existsSync(join(repository, file))) return false;
  return !anchor || page(file).sections.some(({ heading }) => anchorOf(heading) === anchor);
}

/** Fails on each of the things that `find` gives for a page, unless it `exists`. */
function assertAllExist(find, exists) {
  const found = pages.flatMap((chapter) => find(chapter).map((thing) => ({ in: chapter.path, thing })));
  assert.ok(found.length > 0);
  assert.deepEqual(
    found.filter(({ thing }) => !exists(thing)),
    [],
  );
}

const rules = execFileSync('make', ['--print-data-base', '--dry-run', 'clean'], {
  cwd: repository,
  encoding: 'utf8',
  maxBuffer: Infinity,
});

test('every link leads to a file, and to a heading in it', () => assertAllExist(linksOf, resolves));

test('the README links to every page', () => {
  const linked = linksOf(page('README.md')).map(({ file }) => file);
  assert.deepEqual(
    pages.map(({ path }) => path).filter((path) => path !== 'README.md' && !linked.includes(path)),
    [],
  );
});

test('every path that is named exists', () => {
  const paths = ({ prose }) =>
    codeSpans(prose).filter((span) => /^(src|bindings|tests|tools|web|\.ci)\/\S+$/.test(span));
  assertAllExist(paths, (path) => existsSync(join(repository, path)));
});

test('every make command names targets of the Makefile', () => {
  const targets = ({ text }) =>
    [...text.matchAll(/(?:`|^)make((?: [a-z-]+)+)/gm)].flatMap(([, all]) => all.match(/\S+/g));
  assertAllExist(targets, (target) => rules.includes(`\n${target}:`));
});

test('the table of suites lists all that `make test` runs', () => {
  const { prose } = page('docs/architecture.md');
  const suites = /^SUITES :?= (.+)/m.exec(rules)[1].split(' ');
  assert.deepEqual(
    suites.filter((suite) => !prose.includes(`\`make ${suite}\``)),
    [],
  );
});

test('every C name is in the public header', () => {
  const names = (text) => text.match(/\b(myr|MYR)_\w*[a-zA-Z0-9]\b/g) ?? [];
  const declared = new Set(names(read('src/include/myriad.h')));
  assertAllExist(
    ({ prose }) => names(prose),
    (name) => declared.has(name),
  );
});
