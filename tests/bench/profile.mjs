import { mkdir, writeFile } from 'node:fs/promises';

const FUNCTIONS_SHOWN = 12;

/** Saves a profile for Chromium's DevTools to open, and returns its path and the functions that took the longest. */
export async function saveProfile({ workload, shape = 'cube', api, side, size }, profile) {
  const path = `build/bench/${[workload, shape, api, side, size].filter(Boolean).join('-')}.cpuprofile`;
  await mkdir('build/bench', { recursive: true });
  await writeFile(path, JSON.stringify(profile));

  const hits = new Map();
  for (const { callFrame, hitCount = 0 } of profile.nodes) {
    const name = callFrame.functionName || '(anonymous)';
    hits.set(name, (hits.get(name) ?? 0) + hitCount);
  }
  const busiest = [...hits].sort((a, b) => b[1] - a[1]).slice(0, FUNCTIONS_SHOWN);
  const share = (count) => `${((100 * count) / profile.samples.length).toFixed(1)}%`.padStart(8);
  return [path, ...busiest.map(([name, count]) => `${share(count)}  ${name}`)].join('\n');
}
