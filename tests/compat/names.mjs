// The names that the built package offers, in its types and at run time.
//
// usage: names.mjs >release-N/names.json
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as THREE from 'three';
import { API, SymbolFlags } from 'typescript/sync';
import { repository } from '../../tools/serve.mjs';

const ENTRIES = { 'myriad-mesh': 'dist/index.d.ts', 'myriad-mesh/three': 'dist/three/index.d.ts' };
const FOREIGN_PROTOTYPES = [Object.prototype, THREE.InstancedMesh.prototype, THREE.Group.prototype];

/** Members that only three.js or the language declares are left out: they come and go with those. */
function typedNames({ checker, program }, file) {
  const members = (type) =>
    checker
      .getPropertiesOfType(type)
      .filter(({ name, declarations }) => !name.includes('#') && declarations.some(isOurs))
      .map(({ name }) => name.replace(/^__@(\w+)@\d+$/, '[Symbol.$1]'));
  const isOurs = ({ path }) => !path.includes('/node_modules/') && path.includes('/dist/');
  const module = checker.getSymbolAtLocation(program.getSourceFile(join(repository, file)));
  return checker.getExportsOfModule(module).flatMap((exported) => {
    const { name } = exported;
    const symbol = checker.getAliasedSymbol(exported);
    if (symbol.flags & SymbolFlags.Function) return [name];
    const statics = symbol.flags & SymbolFlags.Class ? members(checker.getTypeOfSymbol(symbol)) : [];
    return [
      name,
      ...statics.map((member) => `${name}.${member}`),
      ...members(checker.getDeclaredTypeOfSymbol(symbol)).map((member) => `${name}#${member}`),
    ];
  });
}

function runtimeNames(module) {
  return Object.entries(module).flatMap(([name, { prototype }]) => {
    const names = [name];
    for (let at = prototype; at && !FOREIGN_PROTOTYPES.includes(at); at = Object.getPrototypeOf(at)) {
      for (const key of Object.getOwnPropertyNames(at)) names.push(`${name}#${key}`);
      if (Object.hasOwn(at, Symbol.dispose)) names.push(`${name}#[Symbol.dispose]`);
    }
    // What every three.js mesh has may be a plain property or an accessor.
    const isStock = (member) => prototype instanceof THREE.Object3D && member.split('#')[1] in new THREE.Mesh();
    return names.filter((member) => !isStock(member));
  });
}

export async function offeredNames() {
  const compiler = new API({ cwd: repository });
  const config = join(repository, 'tests/compat/tsconfig.json');
  const sorted = (names) => [...new Set(names)].sort();
  const offered = {};
  try {
    const project = compiler.createSnapshot({ openProjects: [config] }).getConfiguredProject(config);
    for (const [entry, file] of Object.entries(ENTRIES))
      offered[entry] = { types: sorted(typedNames(project, file)), values: sorted(runtimeNames(await import(entry))) };
  } finally {
    compiler.close();
  }
  return offered;
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) console.log(JSON.stringify(await offeredNames(), null, 2));
