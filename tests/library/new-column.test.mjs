// Adds a column to a copy of the sources, as docs/architecture.md says to, and uses it from C and JavaScript.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { repository } from '../../tools/serve.mjs';
import { CORE_FOLDERS, compileFlags, sourcesIn } from '../support/c-build.mjs';
import { emptyFolder, run } from '../support/programs.mjs';

function addLineAfter(path, pattern, line) {
  const text = readFileSync(path, 'utf8');
  assert.match(text, pattern);
  writeFileSync(path, text.replace(pattern, `$&\n${line}`));
}

/** Returns the folder of the copy. */
function copyWithHeat() {
  const copy = emptyFolder();
  const src = join(copy, 'src');
  for (const path of ['src', 'bindings', 'tools', 'Makefile', 'package.json', 'tsconfig.json'])
    cpSync(join(repository, path), join(copy, path), { recursive: true });
  for (const path of ['node_modules', 'tests', 'examples']) symlinkSync(join(repository, path), join(copy, path));
  addLineAfter(join(src, 'pool/columns.h'), /^ +MYR_COLUMN_\w+,.*(?=\n +MYR_COLUMN_COUNT,)/m, 'MYR_COLUMN_HEAT,');
  addLineAfter(
    join(src, 'pool/columns.c'),
    /^static const myr_column table.*/m,
    '[MYR_COLUMN_HEAT] = {"heat", "heats", 2, ones, UPLOADED, 0x8000, 0, 0},',
  );
  return copy;
}

test('in C, a new column is a number and a row in the table', async () => {
  const src = join(copyWithHeat(), 'src');
  const sources = [
    ...sourcesIn([...CORE_FOLDERS, 'gpu', 'render'], src),
    ...sourcesIn(['tests/native/support'], repository),
    join(repository, 'tests/library/new_column.c'),
  ];
  await run('clang', [...compileFlags(src), '-fsanitize=address', ...sources, '-lm', '-o', 'tests'], src);
  assert.match(await run('./tests', [], src), /^5 passed, 0 failed$/m);
});

test('the bulk calls, records and snapshots of both entries take it with no change to the bindings', async () => {
  const copy = copyWithHeat();
  await run('make', ['-j2', 'engine'], copy, { ...process.env, MAKEFLAGS: '' });
  await run(process.execPath, ['tools/build-package.mjs'], copy);
  for (const entry of ['dist/index.js', 'dist/three/index.js']) {
    const { DynamicInstancedMesh } = await import(join(copy, entry));
    const [mesh, loaded] = [new DynamicInstancedMesh(), new DynamicInstancedMesh()];
    const handles = [...mesh.addInstances({ heats: [2, 3, 4, 5] }), mesh.addInstance()];
    mesh.restoreInstance({ ...mesh.takeInstance(handles[0]), heat: [6, 7] });
    loaded.deserialize(mesh.clone().serialize());
    assert.deepEqual(
      handles.flatMap((handle) => loaded.takeInstance(handle).heat),
      [6, 7, 4, 5, 1, 1],
    );
  }
});
