// Writes a run into docs/benchmarks.md, between its markers, and the chart beside it.
import { readFile, writeFile } from 'node:fs/promises';
import { cpus, totalmem, type } from 'node:os';
import { join } from 'node:path';
import { chartOf } from './chart.mjs';
import { toMarkdown } from './tables.mjs';

const CHART = '![Ratios to the fastest peer; the table of large meshes has the same figures](benchmarks.svg)';

async function versionOf(folder) {
  return JSON.parse(await readFile(new URL(`${folder}/package.json`, import.meta.url))).version;
}

async function describeRun(chromium) {
  const machine = `${cpus()[0].model.trim()}, ${cpus().length} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, ${type()}`;
  const rendering = process.env.MYRIAD_GPU === 'hardware' ? 'its own GPU' : 'software rendering';
  const folders = ['../../node_modules/three', 'node_modules/@three.ez/instanced-mesh', 'node_modules/@babylonjs/core'];
  const [three, im2, babylon] = await Promise.all(folders.map(versionOf));
  return [
    `Measured by \`make bench\` on ${machine}, in Chromium ${chromium} with ${rendering}.`,
    `Versions: three.js ${three}, InstancedMesh2 ${im2}, Babylon.js ${babylon}.`,
  ].join('\n');
}

/** A section is left as it is if none of `tables` belongs in it. */
export async function publish(folder, results, tables, chromium) {
  const path = join(folder, 'benchmarks.md');
  const run = await describeRun(chromium);
  const sections = new Set(tables.map(({ section }) => section));
  let page = await readFile(path, 'utf8');
  for (const section of sections) {
    const own = tables.filter((table) => table.section === section);
    const markers = new RegExp(`(?<=<!-- ${section} -->\n).*(?=<!-- end of ${section} -->)`, 's');
    if (!markers.test(page)) throw new Error(`${path} has lost the markers around its ${section}.`);
    const preface = section === 'results' ? [run, CHART] : [run];
    page = page.replace(markers, () => `\n${[...preface, ...own.map(toMarkdown)].join('\n\n')}\n\n`);
  }
  await writeFile(path, page);
  if (sections.has('results')) await writeFile(join(folder, 'benchmarks.svg'), chartOf(results, results.sizes.at(-1)));
}
