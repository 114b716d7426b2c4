// What is measured, against whom, and what it must reach.

export const SIZES = [100_000, 1_000_000];

/** The columns beside ours. `loop` and `floor` are shown, but are not peers. */
export const OTHERS = {
  wrapper: 'Wrapper',
  batched: 'BatchedMesh',
  im2: 'IM2',
  bvh: 'IM2 + BVH',
  babylon: 'Babylon.js',
  loop: 'JS loop',
  floor: 'Floor',
};
export const PEERS = ['wrapper', 'batched', 'im2', 'bvh', 'babylon'];

/** How far answers may differ, as a share. Spheres and boxes bound differently, and so do ways to merge spheres. */
export const TOLERANCES = {
  sphere: 0.25,
  frame: 0.05,
  cameraUpload: 0.05,
  garbage: 0.1,
  cull: 0,
  rewriteCull: 0,
  uploads: 0,
  simulate: 1e-3,
};
export const ROUNDING = 1e-5;

const EDITING = ['wrapper', 'batched', 'im2', 'babylon'];
const REMOVING = ['wrapper', 'batched', 'im2'];
const CULLING = ['batched', 'im2', 'bvh'];
const YARDSTICKS = ['loop', 'floor'];

/**
 * `must` and `aim` are ratios to the fastest peer. `bulk` rows must also beat the JavaScript loop. `singly` names the
 * row that does the same work by single calls. `linear` rows count toward the scaling figure.
 */
export const TIMED_ROWS = [
  {
    id: 'grow',
    title: 'Grow from 64 by single adds',
    others: [...EDITING, ...YARDSTICKS],
    must: 1.5,
    aim: 3,
    linear: true,
    allocates: true,
  },
  {
    id: 'grow-bulk',
    workload: 'growBulk',
    title: 'Grow from 64 by one bulk add',
    others: [...EDITING, ...YARDSTICKS],
    must: 6,
    aim: 15,
    linear: true,
    bulk: true,
    singly: 'grow',
    allocates: true,
  },
  {
    id: 'churn',
    title: 'Remove and add 10%, single calls',
    others: [...REMOVING, ...YARDSTICKS],
    must: 1,
    aim: 2,
    linear: true,
  },
  {
    id: 'churn-bulk',
    workload: 'churnBulk',
    title: 'Remove and add 10%, in bulk',
    others: [...REMOVING, ...YARDSTICKS],
    must: 2.5,
    aim: 5,
    linear: true,
    bulk: true,
    singly: 'churn',
  },
  {
    id: 'rewrite',
    title: 'Rewrite all from position, quaternion, scale',
    others: [...EDITING, ...YARDSTICKS],
    must: 3,
    aim: 5,
    linear: true,
    bulk: true,
  },
  {
    id: 'sphere',
    title: 'Bounding sphere after all moved',
    others: [...EDITING, ...YARDSTICKS],
    must: 8,
    aim: 20,
    linear: true,
    bulk: true,
  },
  {
    id: 'cull',
    title: 'Cull, instances at rest',
    others: [...CULLING, ...YARDSTICKS],
    must: 10,
    aim: 50,
    linear: true,
    bulk: true,
  },
  {
    id: 'rewrite-cull',
    workload: 'rewriteCull',
    title: 'Rewrite all, then cull',
    others: ['batched', 'im2', ...YARDSTICKS],
    must: 4,
    aim: 8,
    linear: true,
    bulk: true,
  },
  {
    id: 'frame',
    title: 'Culled, sorted frame, our WebGL2',
    others: [...CULLING, 'floor'],
    must: 10,
    aim: 30,
    linear: true,
  },
  {
    id: 'frame-webgpu',
    workload: 'frame',
    ours: 'webgpu',
    title: 'Culled, sorted frame, our WebGPU',
    others: [...CULLING, 'floor'],
    must: 10,
    aim: 30,
    linear: true,
  },
  {
    id: 'frame-three',
    workload: 'frame',
    ours: 'three',
    title: 'Culled, sorted frame, three.js',
    others: [...CULLING, 'floor'],
    must: 4,
    aim: 10,
    linear: true,
  },
  { id: 'ray', title: 'A ray, instances at rest', others: PEERS, must: 1.5, aim: 5 },
  { id: 'index', title: 'Build the index', others: ['bvh', 'floor'], must: 30, aim: 100, linear: true },
  {
    id: 'move-ray',
    workload: 'moveRay',
    title: 'Move 1%, then a ray',
    others: [...PEERS, 'floor'],
    must: 20,
    aim: 100,
    linear: true,
  },
  {
    id: 'set-matrix',
    workload: 'setMatrix',
    ours: 'three',
    title: '`setMatrixAt` on every instance, three.js',
    others: ['wrapper'],
    must: 0.8,
    aim: 1,
    linear: true,
  },
].map((row) => ({ workload: row.id, ours: 'myriad', figure: 'time', ...row }));

const RENDERERS = { myriad: 'WebGL2', webgpu: 'WebGPU', three: 'three.js' };

/** The row once for each of our renderers. Each takes `row.limit` unless `limits` has another. */
const inEachRenderer = (row, limits = {}) =>
  Object.entries(RENDERERS).map(([ours, name]) => ({
    ...row,
    ours,
    title: `${row.title}, ${name}`,
    limit: ours in limits ? limits[ours] : row.limit,
  }));

const upload = (figure, title, limit, limits) =>
  inEachRenderer({ id: 'upload', workload: 'uploads', figure, title, others: EDITING, limit }, limits);

/**
 * `limit` is the most that ours may take; `must` is a ratio to the peer named in `against`. `sizes` maps the run's
 * sizes to the row's. `pages` takes the median of that many fresh pages. `flags` rows need Chromium's own flags.
 */
export const QUANTITY_ROWS = [
  ...upload('idle', 'Upload on an idle frame', 0),
  ...upload('one', 'Upload after moving 1', 64),
  ...upload('hundred', 'Upload after moving 100 scattered', 12_800),
  ...upload('growing', 'Upload on a frame that grows by 100', 6400, { three: undefined }),
  ...inEachRenderer(
    {
      id: 'upload-camera',
      workload: 'cameraUpload',
      figure: 'bytes',
      title: 'Upload a visible instance when the camera moves',
      others: ['batched', 'im2'],
      limit: 8,
    },
    { three: undefined },
  ),
  {
    id: 'slowest-add',
    workload: 'slowestAdd',
    ours: 'chunked',
    figure: 'time',
    title: 'Slowest single add, chunked',
    others: EDITING,
    against: 'wrapper',
    must: 20,
  },
  {
    id: 'memory',
    workload: 'memory',
    ours: 'myriad',
    figure: 'bytes',
    title: 'Memory a slot, matrices only, index built',
    others: PEERS,
    limit: 110,
    flags: true,
  },
  ...inEachRenderer(
    {
      id: 'garbage',
      workload: 'garbage',
      figure: 'bytes',
      title: 'Garbage of a steady culled, sorted frame',
      others: ['batched', 'im2'],
      limit: 0,
      sizes: (sizes) => [Math.min(...sizes, 10_000)],
      flags: true,
    },
    { webgpu: undefined, three: undefined },
  ),
  {
    id: 'first-use',
    workload: 'firstUse',
    ours: 'myriad',
    figure: 'time',
    title: 'From first use to the first instance added',
    others: [],
    limit: 30,
    sizes: () => [1],
    pages: 5,
  },
];

/** A step and a frame of GPUDynamicInstances, beside the same on the CPU path. */
export const SIMULATION_ROWS = [
  { ours: 'particles', title: '`GPUDynamicInstances`', byteLimit: 1000, slowdownLimit: 2 },
  { ours: 'webgpu', title: '`DynamicInstancedMesh`' },
].map((row) => ({
  id: 'gpu-step',
  workload: 'simulate',
  others: [],
  sizes: (sizes) => [Math.ceil(Math.max(...sizes) / 100), Math.max(...sizes)],
  ...row,
}));

export const SHAPE_WORKLOADS = {
  growBulk: 'Bulk add',
  rewrite: 'Rewrite',
  sphere: 'Sphere',
  cull: 'Cull',
  frame: 'Frame',
  ray: 'Ray',
};

/** Ours alone, in search of cliffs. `scale` multiplies the run's largest size. The first is the yardstick. */
export const SHAPE_ROWS = [
  { title: 'Uniform cube', scale: 1 },
  { title: 'Clustered points', shape: 'clustered', scale: 1 },
  { title: 'Flat terrain', shape: 'terrain', scale: 1 },
  { title: 'Everything visible', shape: 'visible', scale: 1 },
  { title: 'Meshes of 50 instances', ours: 'many', scale: 0.1 },
  { title: 'Four times the instances', scale: 4 },
].flatMap((shape) =>
  Object.keys(SHAPE_WORKLOADS).map((workload) => ({
    id: 'shapes',
    workload,
    ours: 'myriad',
    others: [],
    sizes: (sizes) => [Math.ceil(Math.max(...sizes) * shape.scale)],
    ...shape,
  })),
);

export const ROWS = [...TIMED_ROWS, ...QUANTITY_ROWS, ...SIMULATION_ROWS, ...SHAPE_ROWS];

export const LIMITS = { tenfoldTime: 15, tenfoldMemory: 10 };

/** What users import, and its budget in bytes. One that misses it has a ceiling, so that further growth is noticed. */
export const ENTRIES = [
  { names: '{ DynamicInstancedMesh }', from: 'myriad-mesh/three', budget: 70_000, ceiling: 83_000 },
  { names: '*', from: 'myriad-mesh/three', budget: 90_000 },
  { names: '*', from: 'myriad-mesh', budget: 135_000 },
];
