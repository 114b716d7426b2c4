// The API reference against the published types.
//
// A heading names the exports that it covers, in code. The first column of each table under it lists their members.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { API, SignatureKind, SymbolFlags } from 'typescript/sync';
import { repository } from '../../tools/serve.mjs';
import { codeSpans, page } from './manual.mjs';

const compiler = new API({ cwd: repository });
after(() => compiler.close());
const config = join(repository, 'tests/docs/tsconfig.json');
const { checker, program } = compiler.createSnapshot({ openProjects: [config] }).getConfiguredProject(config);

function exportsOf(path) {
  const module = checker.getSymbolAtLocation(program.getSourceFile(join(repository, path)));
  return new Map(checker.getExportsOfModule(module).map((symbol) => [symbol.name, checker.getAliasedSymbol(symbol)]));
}

const root = exportsOf('dist/index.d.ts');
const three = exportsOf('dist/three/index.d.ts');

/** `Renderer`, or `Renderer.info` for the type of a member. */
function typeAt(path, entry = root) {
  const [name, member] = path.split('.');
  assert.ok(entry.has(name), `${name} is not exported`);
  const type = checker.getDeclaredTypeOfSymbol(entry.get(name));
  return member ? checker.getNonNullableType(checker.getTypeOfSymbol(checker.getPropertyOfType(type, member))) : type;
}

/** Maps each public member's name to its symbol. A static one is `Class.name`. */
function membersOf(path, entry = root) {
  const named = (type, prefix = '') =>
    checker
      .getPropertiesOfType(type)
      .filter(({ name }) => name !== 'prototype' && !name.startsWith('#') && !name.includes('#private'))
      .filter(({ name }) => name !== 'dispatchEvent') // protected
      .map((symbol) => [prefix + symbol.name.replace(/^__@(\w+)@\d+$/, '[Symbol.$1]'), symbol]);
  const isClass = entry.get(path)?.flags & SymbolFlags.Class;
  const statics = isClass ? named(checker.getTypeOfSymbol(entry.get(path)), `${path}.`) : [];
  return new Map([...named(typeAt(path, entry)), ...statics]);
}

/** Those of the last overload; undefined for a property. */
function parametersOf(symbol) {
  const signatures = checker.getSignaturesOfType(checker.getTypeOfSymbol(symbol), SignatureKind.Call);
  return signatures
    .at(-1)
    ?.getParameters()
    .map(({ name }) => name);
}

/** What the rows list, as `{ name, parameters }`, leaving out constructors, events and what follows an arrow. */
function listedIn(rows) {
  return rows
    .flatMap(({ cell }) => codeSpans(cell.replace(/→[^,]*?(`[^`]*`)?(, (?=`)|$)/g, ' ')))
    .filter((span) => !/^(new |')/.test(span))
    .map((span) => {
      const [, name, list] = /^(?:await )?([^(]+)(?:\((.*)\))?$/.exec(span);
      return { name, parameters: list === undefined ? undefined : (list.match(/(?<=^|, )[a-zA-Z]\w*/g) ?? []) };
    });
}

const { sections } = page('docs/api.md');
const rowsUnder = (title, among = sections) => among.find(({ heading }) => heading === title).rows;
const names = (listed) => listed.map(({ name }) => name).sort();

const threeRows = rowsUnder('In `myriad-mesh/three`');
const added = names(listedIn(threeRows.filter(({ header }) => header === 'Added')));
const shapes = names(listedIn(rowsUnder('Values')));

const documented = new Map();
for (const { heading, rows } of sections.filter((section) => section.rows !== threeRows)) {
  for (const path of codeSpans(heading)) documented.set(path, [...(documented.get(path) ?? []), ...listedIn(rows)]);
}
// Its own page abbreviates the parameters.
const gpuMembers = listedIn(rowsUnder('Members', page('docs/gpu-instances.md').sections));
documented
  .get('GPUDynamicInstances')
  .push(
    ...gpuMembers.filter(({ name }) => name !== 'addEventListener').map((item) => ({ ...item, abbreviated: true })),
  );

test('the reference covers the exports of the root entry, and no others', () => {
  const covered = [...shapes, ...documented.keys()].filter((path) => !path.includes('.'));
  assert.deepEqual(covered.sort(), [...root.keys()].sort());
});

for (const [path, listed] of documented) {
  if (root.get(path)?.flags & SymbolFlags.Function) continue;
  test(`${path} has the members that are documented, with those parameters`, () => {
    const members = membersOf(path);
    assert.deepEqual(names(listed), [...members.keys()].sort());
    for (const { name, parameters } of listed.filter(({ abbreviated }) => !abbreviated))
      assert.deepEqual(parameters, parametersOf(members.get(name)), `the parameters of ${name}`);
  });
}

test('what only myriad-mesh/three has is documented, and the webgpu entry exports the same', () => {
  const listed = (title) => names(listedIn(threeRows.filter(({ header }) => header === title)));
  const further = (type) => [...membersOf(type, three).keys()].filter((name) => !membersOf(type).has(name)).sort();
  assert.deepEqual(listed('Further option of a level'), further('LevelOptions'));
  assert.deepEqual(listed('Further option of a model'), further('ModelOptions'));
  assert.deepEqual(listed('Further field of bulk data'), further('BatchedInstanceData'));
  assert.deepEqual(listed('Option of `playInstance`'), [...membersOf('PlayOptions', three).keys()].sort());
  const ofMesh = membersOf('ChunkedInstancedMesh', three);
  const own = [...membersOf('Subset', three).keys()].filter((name) => !ofMesh.has(name) && !name.includes('.'));
  assert.deepEqual(listed('Member of a subset'), [...own, 'dispose', 'handles', 'material'].sort());
  assert.deepEqual([...exportsOf('dist/three/webgpu.d.ts').keys()].sort(), [...three.keys()].sort());
});

test('myriad-mesh/three differs from the root entry as documented', () => {
  const extra = [...three.keys()].filter((name) => !root.has(name));
  for (const name of ['DynamicInstancedMesh', 'ChunkedInstancedMesh', 'BatchedInstancedMesh']) {
    const [ours, theirs] = [membersOf(name), membersOf(name, three)];
    const fromThree = (symbol) => symbol.declarations.some(({ path }) => path.includes('/@types/three/'));
    const inherited = checker
      .getBaseTypes(typeAt(name, three))
      .flatMap((base) => checker.getPropertiesOfType(base))
      .filter(fromThree)
      .map((symbol) => symbol.name);
    for (const [member, symbol] of theirs)
      if (!ours.has(member) && !inherited.includes(member) && !fromThree(symbol)) extra.push(member);
    assert.deepEqual(
      [...ours.keys()].filter((member) => !theirs.has(member)),
      [],
      name,
    );
  }
  assert.deepEqual(added, [...new Set(extra)].sort());
});
