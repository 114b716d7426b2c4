// Judges results against their targets. A table is `{ title, header, rows, notes }`, all of strings.
import {
  ENTRIES,
  LIMITS,
  OTHERS,
  PEERS,
  QUANTITY_ROWS,
  SHAPE_ROWS,
  SHAPE_WORKLOADS,
  SIMULATION_ROWS,
  SIZES,
  TIMED_ROWS,
} from './rows.mjs';
import { sizesOf } from './suite.mjs';

const MISS = '**MISS**';
const NONE = '–';

const rounded = (value) => value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
export const whole = (value) => Math.round(value).toLocaleString('en-US');
export const times = (ratio) => `${rounded(ratio)}×`;
export const duration = (ms) => (ms < 0.1 ? `${rounded(ms * 1000)} µs` : `${rounded(ms)} ms`);

function bytes(count) {
  if (count >= 1e6) return `${rounded(count / 1e6)} MB`;
  if (count >= 20_000) return `${(count / 1000).toFixed(1)} kB`;
  return `${count < 1000 ? rounded(count) : whole(count)} B`;
}

const show = (figure, value) => (value === undefined ? NONE : (figure === 'time' ? duration : bytes)(value));
const verdict = (met) => (met ? 'met' : MISS);

/** Below the full size, a ratio above 2 is halved. */
const target = (ratio, size) => (size < SIZES.at(-1) && ratio > 2 ? ratio / 2 : ratio);

function fastestPeer(results, row, size, figure = 'time') {
  const peers = row.others.filter((side) => PEERS.includes(side)).map((side) => results.of(row, size, side));
  return peers.filter(Boolean).sort((a, b) => a[figure] - b[figure])[0];
}

/** How a timed row stands at one size, or undefined if ours or every peer was left out. */
export function standing(results, row, size) {
  const [ours, peer] = [results.of(row, size, row.ours), fastestPeer(results, row, size)];
  if (!ours || !peer) return undefined;
  const [ratio, must, aim] = [peer.time / ours.time, target(row.must, size), target(row.aim, size)];
  const behindLoop = Boolean(row.bulk) && results.of(row, size, 'loop')?.time < ours.time;
  return { ratio, must, aim, behindLoop, met: ratio >= must && !behindLoop };
}

function judgement({ ratio, must, aim, behindLoop }) {
  const faults = [ratio < 1 && 'slower than a peer', behindLoop && 'slower than the loop'].filter(Boolean);
  if (ratio < must || behindLoop) return [MISS, ...faults].join(', ');
  return [ratio >= aim ? 'aim met' : 'met', ...faults].join(', ');
}

function timedNotes(results, row, size) {
  const ours = results.of(row, size, row.ours);
  const singly =
    row.singly &&
    fastestPeer(
      results,
      TIMED_ROWS.find(({ id }) => id === row.singly),
      size,
    );
  const cold = row.allocates && fastestPeer(results, row, size, 'first');
  const notes = [
    singly && `${times(singly.time / ours.time)} against the fastest peer's single calls`,
    cold && `the first run, on fresh memory, took ${duration(ours.first)}, which is ${times(cold.first / ours.first)}`,
  ].filter(Boolean);
  return notes.length > 0 ? [`${row.title}: ${notes.join('; ')}.`] : [];
}

const figures = (results, row, size, sides) =>
  sides.map((side) =>
    show(
      row.figure,
      side === row.ours || row.others.includes(side) ? results.of(row, size, side)?.[row.figure] : undefined,
    ),
  );

const wasRun = (results, row, size) => [row.ours, ...row.others].some((side) => results.of(row, size, side));

function timedTable(results, chosen, size) {
  const rows = TIMED_ROWS.filter((row) => chosen.includes(row) && wasRun(results, row, size));
  return {
    title: `Time at ${whole(size)} instances`,
    header: ['Workload', 'Ours', ...Object.values(OTHERS), 'Ratio', 'Must', 'Aim', 'Result'],
    rows: rows.map((row) => {
      const stands = standing(results, row, size);
      return [
        row.title,
        ...figures(results, row, size, [row.ours, ...Object.keys(OTHERS)]),
        stands ? times(stands.ratio) : NONE,
        times(target(row.must, size)),
        times(target(row.aim, size)),
        stands ? judgement(stands) : NONE,
      ];
    }),
    notes: rows.filter((row) => results.of(row, size, row.ours)).flatMap((row) => timedNotes(results, row, size)),
  };
}

function quantityTarget(results, row, size) {
  const ours = results.of(row, size, row.ours)?.[row.figure];
  if (row.against) {
    const [must, peer] = [target(row.must, size), results.of(row, size, row.against)?.[row.figure]];
    return [`1/${must} of ${OTHERS[row.against]}`, ours === undefined || !peer ? NONE : verdict(ours * must < peer)];
  }
  if (row.limit === undefined) return [NONE, NONE];
  return [show(row.figure, row.limit), ours === undefined ? NONE : verdict(ours <= row.limit)];
}

function quantityTable(results, chosen) {
  const rows = QUANTITY_ROWS.filter((row) => chosen.includes(row)).flatMap((row) =>
    sizesOf(row, results.sizes)
      .filter((size) => wasRun(results, row, size))
      .map((size) => [
        row.title,
        whole(size),
        ...figures(results, row, size, [row.ours, ...PEERS]),
        ...quantityTarget(results, row, size),
      ]),
  );
  for (const [i, size] of (results.entryBytes ?? []).entries()) {
    const { names, from, budget } = ENTRIES[i];
    const title = `Download of ${names === '*' ? 'all of' : `\`${names}\` from`} \`${from}\``;
    rows.push([title, NONE, bytes(size), ...PEERS.map(() => NONE), bytes(budget), verdict(size <= budget)]);
  }
  const header = ['Quantity', 'Instances', 'Ours', ...PEERS.map((side) => OTHERS[side]), 'At most', 'Result'];
  return { title: 'Uploads, memory and size', header, rows };
}

function scalingTable(results, chosen) {
  const [small, large] = results.sizes;
  const line = (row, figure, limit, title = row.title) => {
    const [before, after] = [small, large].map((size) => results.of(row, size, row.ours)?.[figure]);
    if (!before || !after || large !== small * 10) return [];
    // Judged as shown, since the fixed cost of a mesh varies by a few bytes.
    const growth = Number((after / before).toPrecision(3));
    return [[title, show(figure, before), show(figure, after), times(growth), times(limit), verdict(growth <= limit)]];
  };
  const rows = [
    ...chosen.filter((row) => row.linear).flatMap((row) => line(row, 'time', LIMITS.tenfoldTime)),
    ...chosen.filter(({ id }) => id === 'memory').flatMap((row) => line(row, 'total', LIMITS.tenfoldMemory, 'Memory')),
  ];
  return {
    title: 'Ten times the instances',
    header: ['Ours', ...results.sizes.map(whole), 'Growth', 'At most', 'Result'],
    rows,
  };
}

function simulationTable(results, chosen) {
  const sizes = sizesOf(SIMULATION_ROWS[0], results.sizes);
  const rows = SIMULATION_ROWS.filter((row) => chosen.includes(row)).flatMap((row) => {
    const [small, large] = sizes.map((size) => results.of(row, size, row.ours));
    if (!small || !large) return [];
    const slowdown = large.time / small.time;
    const judged = row.byteLimit
      ? [
          `${times(row.slowdownLimit)}; under ${bytes(row.byteLimit)}`,
          verdict(slowdown <= row.slowdownLimit && large.bytes < row.byteLimit),
        ]
      : [NONE, NONE];
    return [[row.title, duration(small.time), duration(large.time), times(slowdown), bytes(large.bytes), ...judged]];
  });
  const header = ['Path', ...sizes.map(whole), 'Growth', `Upload at ${whole(sizes[1])}`, 'At most', 'Result'];
  return { title: 'A simulation step and its frame, on WebGPU', header, rows };
}

function shapeTable(results, chosen) {
  const resultOf = (row) => results.of(row, sizesOf(row, results.sizes)[0], row.ours);
  const measured = SHAPE_ROWS.filter((row) => chosen.includes(row) && resultOf(row));
  const cell = (row) => {
    const cube = resultOf(SHAPE_ROWS.find(({ workload }) => workload === row.workload));
    const { time, size } = resultOf(row);
    if (!cube || cube === resultOf(row)) return duration(time);
    return `${duration(time)} (${times(time / size / (cube.time / cube.size))})`;
  };
  const rows = [...new Set(measured.map(({ title }) => title))].map((title) => {
    const line = measured.filter((row) => row.title === title);
    return [title, whole(resultOf(line[0]).size), ...line.map(cell)];
  });
  const notes = ['In brackets: the time an instance, over that in the uniform cube.'];
  return {
    title: 'Other shapes, ours alone',
    header: ['Shape', 'Instances', ...Object.values(SHAPE_WORKLOADS)],
    rows,
    notes,
  };
}

/** The tables that have anything to show of the `chosen` rows. */
export function tablesOf(results, chosen) {
  return [
    ...results.sizes.toReversed().map((size) => timedTable(results, chosen, size)),
    ...[quantityTable, scalingTable, simulationTable, shapeTable].map((table) => table(results, chosen)),
  ].filter(({ rows }) => rows.length > 0);
}

/** Padded, so that it reads in a terminal too. */
export function toMarkdown({ title, header, rows, notes = [] }) {
  const widths = header.map((_, i) => Math.max(...[header, ...rows].map((row) => row[i]?.length ?? 0)));
  const line = (cells) => `| ${cells.map((cell, i) => cell.padEnd(widths[i])).join(' | ')} |`;
  const table = [header, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
  return [`### ${title}`, table, notes.map((note) => `- ${note}`).join('\n')].filter(Boolean).join('\n\n');
}
