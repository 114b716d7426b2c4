// Each release's C header against today's, as the compiler reads them.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { enumConstants } from '../../tools/enum-constants.mjs';
import { repository } from '../../tools/serve.mjs';
import { RELEASES } from './releases.mjs';

/** A line for each function, type, constant and field. A field has its position, which initialisers go by. */
function declarationsOf(header) {
  const flags = ['-std=c11', '-fsyntax-only', '-Xclang', '-ast-dump=json', '-x', 'c', header];
  const { inner } = JSON.parse(execFileSync(join(repository, 'build/toolchain/emcc'), flags, { maxBuffer: 2 ** 28 }));
  const lines = inner.flatMap(({ kind, name, type, inner: members = [] }) => {
    if (kind === 'FunctionDecl' || kind === 'TypedefDecl') return `${name}: ${type.qualType}`;
    const fields = kind === 'RecordDecl' ? members.filter((member) => member.kind === 'FieldDecl') : [];
    return fields.map((field, position) => `${name}.${field.name}: ${field.type.qualType}, at ${position}`);
  });
  for (const [name, value] of enumConstants(inner)) lines.push(`${name} = ${value}`);
  return lines.filter((line) => /^myr_/i.test(line));
}

const current = declarationsOf(join(repository, 'src/include/myriad.h'));

for (const release of RELEASES) {
  test(`myriad.h still declares all that it did in ${release.name}`, () => {
    const released = declarationsOf(release.path('myriad.h'));
    assert.ok(released.includes('myr_pool_destroy: void (myr_pool *)') && released.includes('MYR_MAX_LEVELS = 16'));
    assert.deepEqual(
      released.filter((line) => !current.includes(line)),
      [],
    );
  });
}
