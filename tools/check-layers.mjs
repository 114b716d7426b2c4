// Checks that each folder of the C uses only the folders before it, and that no files need each other in a circle.
// A .c file and its header count as one. A file needs those that it includes, and those whose functions or data it names.
//
// usage: check-layers.mjs SOURCE_FOLDER
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';

const FOLDERS = ['include', 'base', 'kernels', 'pool', 'spatial', 'gpu', 'render', 'simulation', 'bridge'];
/** The backends know nothing of meshes. */
const USES_ONLY = { gpu: ['include', 'base', 'gpu'] };

const COMMENT_OR_STRING = /\/\*.*?\*\/|\/\/[^\n]*|"(?:\\.|[^"\\\n])*"/gs;
const DECLARATION = /^\w[^;{}=]*\);$|^extern [^;{]*;$/gm;
/** Of a function or of data, at the start of a line as clang-format puts it. */
const DEFINITION = /^(?!static |typedef |enum )\w[\w *]*?\b(\w+)(?:\([^;{}]*\) \{$|(?:\[\w*\])* =)/gm;

const unitOf = (path) => path.replace(/\.[ch]$/, '');
const folderOf = (unit) => unit.split('/')[0];
const captures = (text, pattern) => [...text.matchAll(pattern)].map(([, captured]) => captured);

function readFiles(root) {
  const paths = readdirSync(root, { recursive: true }).filter((path) => /\.[ch]$/.test(path));
  return paths.sort().map((path) => {
    const text = readFileSync(join(root, path), 'utf8');
    const code = text.replace(COMMENT_OR_STRING, '').replace(DECLARATION, '');
    return { path: path.replaceAll(sep, '/'), includes: captures(text, /^\s*#\s*include\s*["<](.+?)[">]/gm), code };
  });
}

/** For each unit, the others that it needs, each with a reason. */
function needsOf(files) {
  const paths = new Set(files.map(({ path }) => path));
  const homes = new Map(files.flatMap(({ path, code }) => captures(code, DEFINITION).map((name) => [name, path])));
  const needs = new Map(files.map(({ path }) => [unitOf(path), new Map()]));
  for (const { path, includes, code } of files) {
    const add = (other, reason) => {
      if (other && unitOf(other) !== unitOf(path)) needs.get(unitOf(path)).set(unitOf(other), `${path} ${reason}`);
    };
    for (const name of captures(code, /\b(\w+)\b/g)) add(homes.get(name), `uses ${name}`);
    for (const name of includes) {
      const places = [posix.join(posix.dirname(path), name), name, `include/${name}`];
      add(
        places.find((place) => paths.has(place)),
        `includes ${name}`,
      );
    }
  }
  return needs;
}

function* layerFaults(needs) {
  for (const [unit, others] of needs) {
    const folder = folderOf(unit);
    if (!FOLDERS.includes(folder)) {
      yield `${unit} is in no known folder; add it to FOLDERS.`;
      continue;
    }
    const allowed = USES_ONLY[folder] ?? FOLDERS.slice(0, FOLDERS.indexOf(folder) + 1);
    for (const [other, reason] of others) {
      if (!allowed.includes(folderOf(other))) yield `${reason}, but ${folder} may not use ${folderOf(other)}.`;
    }
  }
}

function* circles(needs) {
  const done = new Set();
  function* visit(unit, trail) {
    if (trail.includes(unit)) {
      const circle = [...trail.slice(trail.indexOf(unit)), unit];
      yield `A circle: ${circle
        .slice(1)
        .map((next, i) => needs.get(circle[i]).get(next))
        .join(', and ')}.`;
    } else if (!done.has(unit)) {
      for (const other of needs.get(unit).keys()) yield* visit(other, [...trail, unit]);
      done.add(unit);
    }
  }
  for (const unit of needs.keys()) yield* visit(unit, []);
}

const needs = needsOf(readFiles(process.argv[2]));
for (const fault of [...layerFaults(needs), ...circles(needs)]) {
  console.error(fault);
  process.exitCode = 1;
}
