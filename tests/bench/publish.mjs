// Writes a run into docs/benchmarks.md, between its markers, and the chart beside it.
import { readFile, writeFile } from 'node:fs/promises';
import { cpus, totalmem, type } from 'node:os';
import { join } from 'node:path';
import { chartOf } from './chart.mjs';
import { toMarkdown } from './tables.mjs';

const RESULTS = /(?<=<!-- results -->\n).*(?=<!-- end of results -->)/s;
const SCENE_RESULTS = /(?<=<!-- whole scenes -->\n).*(?=<!-- end of whole scenes -->)/s;

async function versionOf(folder) {
  return JSON.parse(await readFile(new URL(`${folder}/package.json`, import.meta.url))).version;
}

async function describeRun(chromium) {
  const machine = `${cpus()[0].model.trim()}, ${cpus().length} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, ${type()}`;
  const rendering = process.env.MYRIAD_GPU === 'hardware' ? 'its own GPU' : 'software rendering';
  return [
    `Measured by \`make bench\` on ${machine}, in Chromium ${chromium} with ${rendering}.`,
    `Peers: three.js ${await versionOf('../../node_modules/three')},`,
    `InstancedMesh2 ${await versionOf('node_modules/@three.ez/instanced-mesh')},`,
    `Babylon.js ${await versionOf('node_modules/@babylonjs/core')}.`,
  ].join('\n');
}

/** Whole scenes have a section of their own. A section is left as it is if none of `tables` belongs in it. */
export async function publish(folder, results, tables, chromium) {
  const path = join(folder, 'benchmarks.md');
  const run = await describeRun(chromium);
  let page = await readFile(path, 'utf8');
  function replace(markers, own, ...preface) {
    if (!markers.test(page)) throw new Error(`${path} has lost the markers around its results.`);
    if (own.length > 0)
      page = page.replace(markers, () => `\n${[...preface, ...own.map(toMarkdown)].join('\n\n')}\n\n`);
  }
  const [ofScenes, others] = [tables.filter((table) => table.ofScenes), tables.filter((table) => !table.ofScenes)];
  const chart = '![Ratios to the fastest peer; the table of large meshes has the same figures](benchmarks.svg)';
  replace(RESULTS, others, run, chart);
  replace(SCENE_RESULTS, ofScenes, run);
  await writeFile(path, page);
  if (others.length > 0) await writeFile(join(folder, 'benchmarks.svg'), chartOf(results, results.sizes.at(-1)));
}
