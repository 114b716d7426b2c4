// Lays out the results. A table is `{ title, header, rows, notes }`, all of strings, and its `section` of the manual.
import {
  COMPARISONS,
  CROWD_PEERS,
  CROWD_QUANTITY_ROWS,
  CROWD_TIMED_ROWS,
  ENTRIES,
  EVERYDAY_ROWS,
  GUEST_ROWS,
  IN_A_MODEL,
  OTHERS,
  PEERS,
  QUANTITY_ROWS,
  SCENE_PEERS,
  SCENE_QUANTITY_ROWS,
  SCENE_SCALING_ROWS,
  SCENE_STREAM_ROWS,
  SCENE_TIMED_ROWS,
  SHAPE_ROWS,
  SHAPE_WORKLOADS,
  SIMULATION_ROWS,
  STREAMED_TURNOVERS,
  TIMED_ROWS,
  VARIANTS,
} from './rows.mjs';
import { sizesOf } from './suite.mjs';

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

/** In bold where the peer wins. */
const showRatio = (ratio) => (ratio === undefined ? NONE : ratio < 1 ? `**${times(ratio)}**` : times(ratio));

function fastestPeer(results, row, size, figure = 'time') {
  const peers = row.others.filter((side) => PEERS.includes(side)).map((side) => results.of(row, size, side));
  return peers.filter(Boolean).sort((a, b) => a[figure] - b[figure])[0];
}

/** The fastest peer's time over ours, or undefined if ours or every peer was left out. */
export function ratioOf(results, row, size, side = row.ours) {
  const [ours, peer] = [results.of(row, size, side), fastestPeer(results, row, size)];
  return ours && peer ? peer.time / ours.time : undefined;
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
  sides.map((side) => {
    const value =
      side === row.ours || row.others.includes(side) ? results.of(row, size, side)?.[row.figure] : undefined;
    return row.counted && value !== undefined ? whole(value) : show(row.figure, value);
  });

const wasRun = (results, row, size) => [row.ours, ...row.others].some((side) => results.of(row, size, side));

function everydayTable(results, chosen, size) {
  const rows = EVERYDAY_ROWS.filter((row) => chosen.includes(row) && wasRun(results, row, size));
  return {
    title: `Everyday code at ${whole(size)} instances`,
    header: ['Workload', 'Ours', 'Stock', 'Ratio', ...Object.values(VARIANTS)],
    rows: rows.map((row) => [
      row.title,
      ...[row.ours, 'wrapper'].map((side) => show('time', results.of(row, size, side)?.time)),
      ...[row.ours, ...Object.keys(VARIANTS)].map((side) => showRatio(ratioOf(results, row, size, side))),
    ]),
  };
}

function comparisonTable(results, chosen) {
  const rows = COMPARISONS.filter(([row]) => chosen.includes(row)).flatMap((pair) => {
    const measured = pair.map((row) => results.of(row, sizesOf(row, results.sizes)[0], row.ours));
    if (!measured.every(Boolean)) return [];
    const cells = pair.flatMap(({ title }, i) => [title, whole(measured[i].size), duration(measured[i].time)]);
    return [[...cells, times(measured[0].time / measured[1].time)]];
  });
  const header = ['Workload', 'Instances', 'Time', 'Beside', 'Instances', 'Time', 'Times as long'];
  return { title: 'The cost of small changes', header, rows };
}

function timedTable(results, chosen, size) {
  const rows = TIMED_ROWS.filter((row) => chosen.includes(row) && wasRun(results, row, size));
  return {
    title: `Large meshes at ${whole(size)} instances`,
    header: ['Workload', 'Ours', ...Object.values(OTHERS), 'Ratio'],
    rows: rows.map((row) => [
      row.title,
      ...figures(results, row, size, [row.ours, ...Object.keys(OTHERS)]),
      showRatio(ratioOf(results, row, size)),
    ]),
    notes: rows.filter((row) => results.of(row, size, row.ours)).flatMap((row) => timedNotes(results, row, size)),
  };
}

function quantityTable(results, chosen) {
  const rows = QUANTITY_ROWS.filter((row) => chosen.includes(row)).flatMap((row) =>
    sizesOf(row, results.sizes)
      .filter((size) => wasRun(results, row, size))
      .map((size) => [row.title, whole(size), ...figures(results, row, size, [row.ours, ...PEERS])]),
  );
  for (const [i, size] of (results.entryBytes ?? []).entries()) {
    const { names, from } = ENTRIES[i];
    const title = `Download of ${names === '*' ? 'all of' : `\`${names}\` from`} \`${from}\``;
    rows.push([title, NONE, bytes(size), ...PEERS.map(() => NONE)]);
  }
  const header = ['Quantity', 'Instances', 'Ours', ...PEERS.map((side) => OTHERS[side])];
  return { title: 'Uploads, memory and size', header, rows };
}

function scalingTable(results, chosen) {
  const [small, large] = results.sizes;
  const line = (row, figure, title = row.title) => {
    const [before, after] = [small, large].map((size) => results.of(row, size, row.ours)?.[figure]);
    if (!before || !after || large !== small * 10) return [];
    return [[title, show(figure, before), show(figure, after), times(after / before)]];
  };
  const rows = [
    ...chosen.filter((row) => row.linear).flatMap((row) => line(row, 'time')),
    ...chosen.filter(({ id }) => id === 'memory').flatMap((row) => line(row, 'total', 'Memory')),
  ];
  return {
    title: 'Ten times the instances',
    header: ['Ours', ...results.sizes.map(whole), 'Growth'],
    rows,
  };
}

function simulationTable(results, chosen) {
  const sizes = sizesOf(SIMULATION_ROWS[0], results.sizes);
  const rows = SIMULATION_ROWS.filter((row) => chosen.includes(row)).flatMap((row) => {
    const [small, large] = sizes.map((size) => results.of(row, size, row.ours));
    if (!small || !large) return [];
    return [
      [row.title, duration(small.time), duration(large.time), times(large.time / small.time), bytes(large.bytes)],
    ];
  });
  const header = ['Path', ...sizes.map(whole), 'Growth', `Upload at ${whole(sizes[1])}`];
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

/** The chosen among `rows` that were run, each with its one size. */
const sceneRuns = (results, chosen, rows) =>
  rows
    .map((row) => [row, sizesOf(row, results.sizes)[0]])
    .filter(([row, size]) => chosen.includes(row) && wasRun(results, row, size));

/** Where stock meshes are the fastest peer, the ratio to the libraries that do the work themselves. */
function sceneNotes(results, row, size) {
  const ratio = ratioOf(results, { ...row, others: row.others.filter((side) => side !== 'wrapper') }, size);
  if (!ratio || fastestPeer(results, row, size).side !== 'wrapper') return [];
  return [`${row.title}: ${times(ratio)} against the fastest peer other than stock meshes.`];
}

/** `peers` has the heading of each column beside ours. */
const sceneTimeTable = (title, timedRows, peers) => (results, chosen) => {
  const runs = sceneRuns(results, chosen, timedRows);
  const rows = runs.map(([row, size]) => [
    row.title,
    whole(size),
    ...figures(results, row, size, [row.ours, ...Object.keys(peers)]),
    showRatio(ratioOf(results, row, size)),
  ]);
  const header = ['Workload', 'Instances', 'Ours', ...Object.values(peers), 'Ratio'];
  return { title, header, rows, notes: runs.flatMap(([row, size]) => sceneNotes(results, row, size)) };
};

const sceneQuantityTable = (title, quantityRows, peers) => (results, chosen) => {
  const rows = sceneRuns(results, chosen, quantityRows).map(([row, size]) => [
    row.title,
    ...figures(results, row, size, [row.ours, ...Object.keys(peers)]),
  ]);
  return { title, header: ['Quantity', 'Ours', ...Object.values(peers)], rows };
};

function sceneScalingTable(results, chosen) {
  const sizes = sizesOf(SCENE_SCALING_ROWS[0], results.sizes);
  const rows = SCENE_SCALING_ROWS.filter((row) => chosen.includes(row)).flatMap((row) => {
    const measured = sizes.map((size) => results.of(row, size, row.ours)?.time);
    if (measured.includes(undefined)) return [];
    const growth = (i) => (i > 0 ? ` (${times(measured[i] / measured[i - 1])})` : '');
    return [[row.title, ...measured.map((time, i) => duration(time) + growth(i))]];
  });
  return {
    title: 'Ten times the models',
    header: ['Ours', ...sizes.map((size) => `${whole(Math.ceil(size / IN_A_MODEL))} models`)],
    rows,
    notes: [`Every model has ${IN_A_MODEL} instances. In brackets: the time over that to its left.`],
  };
}

function sceneStreamTable(results, chosen) {
  const runs = sceneRuns(results, chosen, SCENE_STREAM_ROWS);
  const rows = runs.flatMap(([row, size]) =>
    Object.entries({ heap: 'heap', gpu: 'GPU' }).map(([kind, name]) => [
      `${row.title}: ${name}`,
      ...results.of(row, size, row.ours).memory.map((each) => bytes(each[kind])),
    ]),
  );
  const models = Math.ceil(sizesOf(SCENE_STREAM_ROWS[0], results.sizes)[0] / IN_A_MODEL);
  const header = STREAMED_TURNOVERS.map((count) => (count ? `${whole(count * models)} replaced` : 'Loaded'));
  return { title: 'Memory while models come and go', header: ['Ours', ...header], rows };
}

function guestTable(results, chosen) {
  const rows = sceneRuns(results, chosen, GUEST_ROWS).map(([row, size]) => {
    const [guest, owner] = [row.ours, ...row.others].map((side) => results.of(row, size, side));
    return [
      row.title,
      whole(size),
      show('time', owner?.time),
      show('time', guest?.time),
      guest && owner ? times(guest.time / owner.time) : NONE,
      guest && row.readsState ? whole(guest.reads) : NONE,
    ];
  });
  const header = ['Frame', 'Instances', 'Owner', 'Guest', 'Times as long', "The guest's reads of state"];
  return { title: "A guest's frame beside an owner's", header, rows };
}

/** The sections of the manual that follow the results, and can each be published alone. */
const SECTIONS = {
  'whole scenes': [
    sceneTimeTable('Times of whole scenes', SCENE_TIMED_ROWS, SCENE_PEERS),
    sceneQuantityTable('Draws and uploads of whole scenes', SCENE_QUANTITY_ROWS, SCENE_PEERS),
    sceneScalingTable,
    sceneStreamTable,
  ],
  crowd: [
    sceneTimeTable('Times of the crowd', CROWD_TIMED_ROWS, CROWD_PEERS),
    sceneQuantityTable('Draws and uploads of the crowd', CROWD_QUANTITY_ROWS, CROWD_PEERS),
  ],
  guest: [guestTable],
};

/** The tables that have anything to show of the `chosen` rows. */
export function tablesOf(results, chosen) {
  const general = [
    ...sizesOf(EVERYDAY_ROWS[0], results.sizes).map((size) => everydayTable(results, chosen, size)),
    comparisonTable(results, chosen),
    ...results.sizes.toReversed().map((size) => timedTable(results, chosen, size)),
    ...[quantityTable, scalingTable, simulationTable, shapeTable].map((table) => table(results, chosen)),
  ];
  return [
    ...general.map((table) => ({ ...table, section: 'results' })),
    ...Object.entries(SECTIONS).flatMap(([section, tables]) =>
      tables.map((table) => ({ ...table(results, chosen), section })),
    ),
  ].filter(({ rows }) => rows.length > 0);
}

/** Padded, so that it reads in a terminal too. */
export function toMarkdown({ title, header, rows, notes = [] }) {
  const widths = header.map((_, i) => Math.max(...[header, ...rows].map((row) => row[i]?.length ?? 0)));
  const line = (cells) => `| ${cells.map((cell, i) => cell.padEnd(widths[i])).join(' | ')} |`;
  const table = [header, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
  return [`### ${title}`, table, notes.map((note) => `- ${note}`).join('\n')].filter(Boolean).join('\n\n');
}
