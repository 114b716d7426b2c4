// What is measured, and against whom.

export const SIZES = [100_000, 1_000_000];
const EVERYDAY_SIZES = [1000, 20_000, 100_000];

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
  stillMeshes: 0.05,
  sceneFrame: 0.05,
  sceneLoad: 0.05,
  sceneUploads: 0.05,
  sceneStream: 0.05,
  crowdFrame: 0.05,
};
export const ROUNDING = 1e-5;

const EDITING = ['wrapper', 'batched', 'im2', 'babylon'];
const REMOVING = ['wrapper', 'batched', 'im2'];
const CULLING = ['batched', 'im2', 'bvh'];
const YARDSTICKS = ['loop', 'floor'];

/** `singly` names the row that does the same work by single calls. `linear` rows are in the table of scaling. */
export const TIMED_ROWS = [
  {
    id: 'grow',
    title: 'Grow from 64 by single adds',
    others: [...EDITING, ...YARDSTICKS],
    linear: true,
    allocates: true,
  },
  {
    id: 'grow-bulk',
    workload: 'growBulk',
    title: 'Grow from 64 by one bulk add',
    others: [...EDITING, ...YARDSTICKS],
    linear: true,
    singly: 'grow',
    allocates: true,
  },
  {
    id: 'churn',
    title: 'Remove and add 10%, single calls',
    others: [...REMOVING, ...YARDSTICKS],
    linear: true,
  },
  {
    id: 'churn-bulk',
    workload: 'churnBulk',
    title: 'Remove and add 10%, in bulk',
    others: [...REMOVING, ...YARDSTICKS],
    linear: true,
    singly: 'churn',
  },
  {
    id: 'rewrite',
    title: 'Rewrite all from position, quaternion, scale',
    others: [...EDITING, ...YARDSTICKS],
    linear: true,
  },
  {
    id: 'sphere',
    title: 'Bounding sphere after all moved',
    others: [...EDITING, ...YARDSTICKS],
    linear: true,
  },
  {
    id: 'cull',
    title: 'Cull, instances at rest',
    others: [...CULLING, ...YARDSTICKS],
    linear: true,
  },
  {
    id: 'rewrite-cull',
    workload: 'rewriteCull',
    title: 'Rewrite all, then cull',
    others: ['batched', 'im2', ...YARDSTICKS],
    linear: true,
  },
  {
    id: 'frame',
    title: 'Culled, sorted frame, our WebGL2',
    others: [...CULLING, 'floor'],
    linear: true,
  },
  {
    id: 'frame-webgpu',
    workload: 'frame',
    ours: 'webgpu',
    title: 'Culled, sorted frame, our WebGPU',
    others: [...CULLING, 'floor'],
    linear: true,
  },
  {
    id: 'frame-three',
    workload: 'frame',
    ours: 'three',
    title: 'Culled, sorted frame, three.js',
    others: [...CULLING, 'floor'],
    linear: true,
  },
  { id: 'ray', title: 'A ray, instances at rest', others: PEERS },
  { id: 'index', title: 'Build the index', others: ['bvh', 'floor'], linear: true },
  {
    id: 'move-ray',
    workload: 'moveRay',
    title: 'Move 1%, then a ray',
    others: [...PEERS, 'floor'],
    linear: true,
  },
].map((row) => ({ workload: row.id, ours: 'myriad', figure: 'time', ...row }));

/** The further sides of ours that an everyday row may have. */
export const VARIANTS = { handles: 'By handle', myriad: 'Root entry' };

/** `own` for a run of the usual sizes, and otherwise those that it was given. */
const usually = (own) => (sizes) => (sizes === SIZES ? own : sizes);

export const EVERYDAY_ROWS = [
  ['set-in-order', 'setInOrder', '`setMatrixAt` in order', 'handles', 'myriad'],
  ['set-to-count', 'setToCount', "The same, reading `count` in the loop's condition", 'handles', 'myriad'],
  ['get-and-set', 'getAndSet', '`getMatrixAt`, then `setMatrixAt`', 'handles', 'myriad'],
  ['set-shuffled', 'setShuffled', '`setMatrixAt` in random order', 'handles', 'myriad'],
  ['set-with-color', 'setWithColor', '`setMatrixAt` and `setColorAt`', 'handles', 'myriad'],
  ['set-and-flag', 'setAndFlag', '`setMatrixAt`, with `needsUpdate` after each', 'myriad'],
  ['write-directly', 'writeDirectly', 'Direct writes, with `needsUpdate` after each', 'myriad'],
  ['write-assigned', 'writeAssigned', 'The same on an assigned attribute', 'myriad'],
  ['make-meshes', 'makeMeshes', 'Making meshes of 40 instances'],
  ['still-meshes', 'stillMeshes', 'A still frame of meshes of 20 instances'],
  ['moving-frame', 'movingFrame', 'A frame that moves every instance'],
  ['animated-geometry', 'animatedGeometry', "A frame that moves the geometry's 4,225 vertices"],
].map(([id, workload, title, ...variants]) => ({
  id,
  workload,
  title,
  ours: 'three',
  others: ['wrapper', ...variants],
  sizes: usually(EVERYDAY_SIZES),
}));

const largest = (sizes) => [Math.max(...sizes)];
const hundredth = (sizes) => [Math.ceil(Math.max(...sizes) / 100)];
const thousandGroups = usually([20_000]);

/** Two measurements each, the second of which is the yardstick. All are of `myriad-mesh/three` unless they say. */
export const COMPARISONS = [
  [
    { id: 'edit', workload: 'editedFrame', title: 'One edit and a frame' },
    { title: 'The same in a small mesh', sizes: hundredth },
  ],
  [
    { id: 'select', workload: 'changedSelection', title: 'Another 10 in a subset, and a frame' },
    { title: 'The same in a small mesh', sizes: hundredth },
  ],
  [
    { id: 'edit-culled', workload: 'editedCulledFrame', title: 'One edit and a culled frame, camera turning' },
    { workload: 'culledFrame', title: 'The frame alone' },
  ],
  [
    {
      id: 'groups',
      workload: 'stillMeshes',
      ours: 'groups',
      title: 'A still frame of a chunked mesh with groups of 20',
      sizes: thousandGroups,
    },
    { ours: 'wrapper', title: 'A stock mesh for each group' },
  ],
  [
    {
      id: 'edit-groups',
      workload: 'editedGroups',
      ours: 'groups',
      title: 'One edit and a frame of that chunked mesh',
      sizes: thousandGroups,
    },
    { workload: 'stillMeshes', title: 'The frame alone' },
  ],
  [
    { id: 'remove', workload: 'removeDense', title: '`removeInstance` of 10%, at a threshold of 0' },
    { workload: 'removeSparse', title: 'At a threshold of 0.3' },
  ],
  [
    { id: 'clear', workload: 'clearFew', title: 'Adding and clearing 10, in a mesh that held many' },
    { title: 'The same in a small mesh', sizes: hundredth },
  ],
].map(([first, second]) => {
  const row = { ours: 'three', others: [], sizes: largest, ...first };
  return [row, { ...row, ...second }];
});

const RENDERERS = { myriad: 'WebGL2', webgpu: 'WebGPU', three: 'three.js' };

/** The row once for each of our renderers. */
const inEachRenderer = (row) =>
  Object.entries(RENDERERS).map(([ours, name]) => ({ ...row, ours, title: `${row.title}, ${name}` }));

const upload = (figure, title) => inEachRenderer({ id: 'upload', workload: 'uploads', figure, title, others: EDITING });

const ofSmallMeshes = (id, workload, title, size) => ({
  id,
  workload,
  title,
  ours: 'three',
  figure: 'bytes',
  others: ['wrapper'],
  sizes: (sizes) => [Math.min(...sizes, size)],
  flags: true,
});

/**
 * `sizes` maps the run's sizes to the row's. `pages` takes the median of that many fresh pages. `flags` rows need
 * Chromium's own flags.
 */
export const QUANTITY_ROWS = [
  ...upload('idle', 'Upload on an idle frame'),
  ...upload('one', 'Upload after moving 1'),
  ...upload('hundred', 'Upload after moving 100 scattered'),
  ...upload('growing', 'Upload on a frame that grows by 100'),
  ...inEachRenderer({
    id: 'upload-camera',
    workload: 'cameraUpload',
    figure: 'bytes',
    title: 'Upload a visible instance when the camera moves',
    others: ['batched', 'im2'],
  }),
  {
    id: 'slowest-add',
    workload: 'slowestAdd',
    ours: 'chunked',
    figure: 'time',
    title: 'Slowest single add, chunked',
    others: EDITING,
  },
  {
    id: 'memory',
    workload: 'memory',
    ours: 'myriad',
    figure: 'bytes',
    title: 'Memory a slot, matrices only, index built',
    others: PEERS,
    flags: true,
  },
  ofSmallMeshes('mesh-memory', 'meshMemory', 'Memory of each drawn mesh of 10, three.js', 10_000),
  ofSmallMeshes('still-garbage', 'stillGarbage', 'Garbage of a still frame of meshes of 10, three.js', 1000),
  ...inEachRenderer({
    id: 'garbage',
    workload: 'garbage',
    figure: 'bytes',
    title: 'Garbage of a steady culled, sorted frame',
    others: ['batched', 'im2'],
    sizes: (sizes) => [Math.min(...sizes, 10_000)],
    flags: true,
  }),
  {
    id: 'first-use',
    workload: 'firstUse',
    ours: 'myriad',
    figure: 'time',
    title: 'From first use to the first instance added',
    others: [],
    sizes: () => [1],
    pages: 5,
  },
];

/** A step and a frame of GPUDynamicInstances, beside the same on the CPU path. */
export const SIMULATION_ROWS = [
  { ours: 'particles', title: '`GPUDynamicInstances`' },
  { ours: 'webgpu', title: '`DynamicInstancedMesh`' },
].map((row) => ({
  id: 'gpu-step',
  workload: 'simulate',
  others: [],
  sizes: (sizes) => [...hundredth(sizes), ...largest(sizes)],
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

export const IN_A_MODEL = 50;
/** After how many times the building's number of models have come and gone its memory is measured. */
export const STREAMED_TURNOVERS = [0, 1, 5, 10];

/** The columns beside ours in whole scenes. All are peers. */
export const SCENE_PEERS = { wrapper: 'Stock', batched: 'BatchedMesh', im2: 'IM2', bvh: 'IM2 + BVH' };

const atMost = (limit) => (sizes) => [sizes === SIZES ? limit : Math.min(limit, Math.max(...sizes))];
const BUILDING = { shape: 'building', sizes: atMost(2000 * IN_A_MODEL), others: ['wrapper', 'batched', 'im2'] };
const FOREST = { shape: 'forest', sizes: atMost(200_000), others: Object.keys(SCENE_PEERS) };

const onWebGL = (row) => ({ ours: 'three', ...row, api: 'webgl2', title: `${row.title}, \`WebGLRenderer\`` });

/** InstancedMesh2 does not run there. */
const onWebGPU = (row) => ({
  ours: 'three',
  ...row,
  api: 'webgpu',
  title: `${row.title}, \`WebGPURenderer\``,
  others: row.others.filter((side) => side === 'wrapper' || side === 'batched'),
});

const onBoth = (row) => [onWebGL(row), onWebGPU(row)];

const BUILDING_FRAME = { ...BUILDING, id: 'building', workload: 'sceneFrame', title: 'A frame of the building' };
const SMALL_BUILDING_FRAME = {
  ...BUILDING_FRAME,
  id: 'small-building',
  title: 'A frame of a small building',
  sizes: atMost(100 * IN_A_MODEL),
};
const BUILDING_LOAD = { ...BUILDING, id: 'building-load', workload: 'sceneLoad', title: 'Loading the building' };
const FOREST_FRAME = { ...FOREST, id: 'forest', workload: 'sceneFrame', title: 'A frame of the forest' };

export const SCENE_TIMED_ROWS = [SMALL_BUILDING_FRAME, BUILDING_FRAME, BUILDING_LOAD, FOREST_FRAME]
  .flatMap(onBoth)
  .map((row) => ({ ...row, figure: 'time' }));

const sceneUpload = (scene, figure, title) =>
  onBoth({ ...scene, id: 'scene-uploads', workload: 'sceneUploads', figure, title });

/** `counted` figures are numbers of things, and the others bytes. */
export const SCENE_QUANTITY_ROWS = [
  ...[
    ...onBoth({ ...BUILDING_FRAME, figure: 'calls', title: 'Building: draw calls' }),
    onWebGL({ ...BUILDING_FRAME, figure: 'triangles', title: 'Building: triangles' }),
    ...onBoth({ ...FOREST_FRAME, figure: 'calls', title: 'Forest: draw calls' }),
    onWebGL({ ...FOREST_FRAME, figure: 'triangles', title: 'Forest: triangles in view' }),
    ...onBoth({ ...FOREST_FRAME, figure: 'shadowTriangles', title: 'Forest: shadow triangles' }),
  ].map((row) => ({ ...row, counted: true })),
  ...sceneUpload(BUILDING, 'movedEach', 'Building: upload a drawn part when the camera moves'),
  ...sceneUpload(FOREST, 'movedEach', 'Forest: upload a drawn part when the camera moves'),
  ...sceneUpload(BUILDING, 'added', 'Building: upload on a frame that adds a model'),
  ...sceneUpload(BUILDING, 'mostAdded', 'The most in 20 such frames'),
];

/** Ours alone, with a tenth of the building's models, all of them, and in a usual run ten times as many. */
export const SCENE_SCALING_ROWS = [BUILDING_FRAME, BUILDING_LOAD].flatMap(onBoth).map((row) => ({
  ...row,
  id: 'scene-scaling',
  others: [],
  sizes(sizes) {
    const [size] = BUILDING.sizes(sizes);
    return [Math.ceil(size / 10), size, ...(sizes === SIZES ? [size * 10] : [])];
  },
}));

export const SCENE_STREAM_ROWS = onBoth({
  ...BUILDING,
  id: 'scene-stream',
  workload: 'sceneStream',
  title: 'Building',
  others: [],
  flags: true,
});

export const SCENE_ROWS = [...SCENE_TIMED_ROWS, ...SCENE_QUANTITY_ROWS, ...SCENE_SCALING_ROWS, ...SCENE_STREAM_ROWS];

/** The columns beside ours in the crowd. All are peers. */
export const CROWD_PEERS = { wrapper: 'SkinnedMesh', im2: 'IM2', bvh: 'IM2 + BVH' };

const CROWD = {
  id: 'crowd',
  workload: 'crowdFrame',
  shape: 'crowd',
  sizes: atMost(5000),
  others: Object.keys(CROWD_PEERS),
};

export const CROWD_TIMED_ROWS = onBoth({ ...CROWD, figure: 'time', title: 'A frame of the crowd' });

export const CROWD_QUANTITY_ROWS = [
  { figure: 'still', title: 'Upload a frame under a still camera' },
  { figure: 'moved', title: 'Upload a frame when the camera moves' },
  { figure: 'calls', title: 'Draw calls', counted: true },
  { figure: 'characters', title: 'Characters drawn', counted: true },
].flatMap((row) => onBoth({ ...CROWD, ...row }));

/** Ours as a guest, beside the one other side, which is ours as an owner. Only WebGL2 has state to read. */
export const GUEST_ROWS = [
  { ours: 'guest', others: ['myriad'], backend: 'WebGL2', readsState: true },
  { ours: 'webgpu-guest', others: ['webgpu'], backend: 'WebGPU' },
].flatMap(({ backend, ...sides }) =>
  Object.entries({ opaqueFrame: 'Opaque, still', blendedFrame: 'Blended, culled, camera moving' }).map(
    ([workload, title]) => ({ id: 'guest', workload, title: `${title}, ${backend}`, sizes: atMost(5000), ...sides }),
  ),
);

export const ROWS = [
  ...EVERYDAY_ROWS,
  ...COMPARISONS.flat(),
  ...TIMED_ROWS,
  ...QUANTITY_ROWS,
  ...SIMULATION_ROWS,
  ...SHAPE_ROWS,
  ...SCENE_ROWS,
  ...CROWD_TIMED_ROWS,
  ...CROWD_QUANTITY_ROWS,
  ...GUEST_ROWS,
];

/** What users import, and its budget in bytes. One that misses it has a ceiling, so that further growth is noticed. */
export const ENTRIES = [
  { names: '{ DynamicInstancedMesh }', from: 'myriad-mesh/three', budget: 70_000, ceiling: 134_000 },
  { names: '*', from: 'myriad-mesh/three', budget: 90_000, ceiling: 162_000 },
  { names: '*', from: 'myriad-mesh', budget: 135_000, ceiling: 175_000 },
];
