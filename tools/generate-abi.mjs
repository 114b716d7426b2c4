// Writes the constants, struct layouts and function types that the bindings share with C, as the compiler sees
// them, and for each engine the list of functions to export. Only what the bindings name is included.
//
// usage: generate-abi.mjs ABI_FILE EXPORTS_FOLDER COMPILER [FLAG...]
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { enumConstants } from './enum-constants.mjs';
import { writeIfChanged } from './write-if-changed.mjs';

const [abiFile, exportsFolder, compiler, ...flags] = process.argv.slice(2);

const headers = readdirSync('src/bridge')
  .filter((file) => file.endsWith('.h'))
  .sort();

function dump(option) {
  const command = [...flags, '-fsyntax-only', '-Xclang', option, '-x', 'c', '-'];
  return execFileSync(compiler, command, {
    input: headers.map((file) => `#include "bridge/${file}"\n`).join(''),
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
}

/** The C names in an entry and in all that it imports at run time. */
function namesUsedBy(entry) {
  const files = new Set([entry]);
  const names = new Set();
  for (const file of files) {
    const text = readFileSync(file, 'utf8');
    for (const name of text.match(/myr_\w+/gi) ?? []) names.add(name);
    for (const [, path] of text.matchAll(/^(?:import|export) (?!type )[^;]* from '(\.[^']+)\.js';/gm))
      if (!path.includes('/generated/')) files.add(join(dirname(file), `${path}.ts`));
  }
  return names;
}

function* layouts(text) {
  for (const [, name, body, size] of text.matchAll(/^ +0 \| struct (myr_\w+)\n(.*?)\| \[sizeof=(\d+)/gms)) {
    const fields = [...body.matchAll(/^ +(\d+) \| {3}\S.*?(\w+)$/gm)].map(([, offset, field]) => `${field}: ${offset}`);
    yield [name, `{ sizeof: ${size}, ${fields.join(', ')} }`];
  }
}

// A struct is returned through a pointer that comes first.
function signature({ name, type, inner = [] }, structs) {
  const returned = type.qualType.split('(')[0].trim();
  const parameters = inner
    .filter(({ kind }) => kind === 'ParmVarDecl')
    .map(({ name, type }) => `${name}: ${/^_?bool$/i.test(type.qualType) ? 'boolean' : 'number'}`);
  if (structs.has(returned)) parameters.unshift('result: number');
  return `  _${name}(${parameters.join(', ')}): ${returned === 'void' || structs.has(returned) ? 'void' : 'number'};`;
}

const root = namesUsedBy('bindings/index.ts');
const three = namesUsedBy('bindings/three/index.ts');
const declarations = JSON.parse(dump('-ast-dump=json')).inner;
const structs = new Map(layouts(dump('-fdump-record-layouts-complete')));
const functions = declarations.filter(({ kind }) => kind === 'FunctionDecl');
const isUsed = ([name]) => root.has(name) || three.has(name);

function typesOf(heading, includes) {
  const chosen = functions.filter(({ name }) => includes(name));
  return [`export interface ${heading} {`, ...chosen.map((declaration) => signature(declaration, structs)), '}'];
}

const lines = [
  '// Generated from the C headers by tools/generate-abi.mjs.',
  ...[...enumConstants(declarations)].filter(isUsed).map(([name, value]) => `export const ${name} = ${value};`),
  ...[...structs].filter(isUsed).map(([name, layout]) => `export const ${name} = ${layout} as const;`),
  ...typesOf('SharedFunctions', (name) => root.has(name) && three.has(name)),
  ...typesOf('RootFunctions extends SharedFunctions', (name) => root.has(name) && !three.has(name)),
  ...typesOf('ThreeFunctions extends SharedFunctions', (name) => three.has(name) && !root.has(name)),
];
writeIfChanged(abiFile, `${lines.join('\n')}\n`);
for (const [engine, used] of Object.entries({ root, three })) {
  const exported = functions.filter(({ name }) => used.has(name)).map(({ name }) => `_${name}\n`);
  writeIfChanged(join(exportsFolder, `${engine}-exports.txt`), exported.join(''));
}
