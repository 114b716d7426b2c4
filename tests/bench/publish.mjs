// Writes a full run into docs/benchmarks.md, between its markers, and the chart beside it.
import { readFile, writeFile } from 'node:fs/promises';
import { cpus, totalmem, type } from 'node:os';
import { join } from 'node:path';
import { chartOf } from './chart.mjs';
import { toMarkdown } from './tables.mjs';

const RESULTS = /(?<=<!-- results -->\n).*(?=<!-- end of results -->)/s;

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

export async function publish(folder, results, tables, chromium) {
  const page = join(folder, 'benchmarks.md');
  const old = await readFile(page, 'utf8');
  if (!RESULTS.test(old)) throw new Error(`${page} has lost the markers around its results.`);
  const chart = '![Ratios to the fastest peer; the table of large meshes has the same figures](benchmarks.svg)';
  const section = [await describeRun(chromium), chart, ...tables.map(toMarkdown)].join('\n\n');
  await writeFile(
    page,
    old.replace(RESULTS, () => `\n${section}\n\n`),
  );
  await writeFile(join(folder, 'benchmarks.svg'), chartOf(results, results.sizes.at(-1)));
}
