// The table of packages in docs/compatibility.md agrees with what the tests install and import.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { test } from 'node:test';
import { marked } from 'marked';
import { repository } from '../../tools/serve.mjs';
import { codeSpans, read } from './manual.mjs';

/** The packages that a folder asks for itself, as `{ name, version, bin }`. An alias has the name of its target. */
function pinnedIn(folder) {
  const { packages } = JSON.parse(read(`${folder}/package-lock.json`));
  const { dependencies, devDependencies } = packages[''];
  const names = Object.keys({ ...dependencies, ...devDependencies });
  return names.map((name) => ({ name, ...packages[`node_modules/${name}`] }));
}

/** The texts of a script and of all that it names, directly or not. A page imports from the `page` folder beside a test. */
function sourcesOf(path, sources = new Map()) {
  sources.set(path, read(path));
  const folder = posix.dirname(path);
  for (const [, named] of sources.get(path).matchAll(/'([\w./-]+\.(?:mjs|jsx))'/g)) {
    const found = [folder, `${folder}/page`, '.']
      .map((base) => posix.join(base, named))
      .find((each) => each.startsWith('tests/') && existsSync(join(repository, each)));
    if (found && !sources.has(found)) sourcesOf(found, sources);
  }
  return [...sources.values()];
}

const companions = ['tests/three/packages', 'tests/maplibre'].flatMap(pinnedIn);
const pinned = [...companions, ...['.', 'tests/package'].flatMap(pinnedIn)];

const table = marked.lexer(read('docs/compatibility.md')).find(({ type }) => type === 'table');
const rows = table.rows.map(([first, versions, , , tests]) => {
  const [specifier] = codeSpans(first.text);
  return {
    specifier,
    name: /^(@[^/]+\/)?[^/]+/.exec(specifier)[0],
    versions: versions.text.split(', '),
    files: tests.tokens.filter(({ type }) => type === 'link').map(({ href }) => posix.join('docs', href)),
  };
});

for (const { specifier, name, versions, files } of rows) {
  const installed = pinned.filter((each) => each.name === name);

  test(`the versions given for ${specifier} are pinned`, () => {
    assert.deepEqual(
      versions.filter((version) => !installed.some((each) => each.version === version)),
      [],
    );
  });

  test(`each test linked for ${specifier} imports or runs it`, () => {
    const words = [specifier, ...installed.flatMap(({ bin = {} }) => Object.keys(bin))];
    const use = new RegExp(`('|node_modules/)(${words.join('|')})['/]`);
    assert.ok(files.length > 0);
    assert.deepEqual(
      files.filter((file) => !sourcesOf(file).some((text) => use.test(text))),
      [],
    );
  });
}

test('each package that is installed to be tried with the library has a row', () => {
  assert.deepEqual(
    companions.map(({ name }) => name).filter((name) => !rows.some((row) => row.name === name)),
    [],
  );
});
