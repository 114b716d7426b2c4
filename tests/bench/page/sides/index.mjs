/**
 * A side is `{ create({ capacity, culled, sorted }), startRenderer?() }`. What `create` returns wraps one library's
 * mesh, with as many of these members as the library has an answer to. A batch is flat `positions`, `quaternions` and
 * `scales`; `ids` is a Uint32Array of the library's own names for instances, which the adding methods fill.
 *
 *   addEach(batch, ids, afterEach?)  addAll(batch, ids)  removeEach(ids)  removeAll(ids)  rewrite(batch)
 *   move(ids, batch)  boundingSphere()  cull(camera)  culled()  buildIndex(scene)  nearestHit(raycaster)
 *   draw(camera)  matrixOf(id, matrix)  count  dispose()
 *
 * everyday.mjs names the members that it needs besides. A page loads only the library that it measures.
 */
const SIDES = {
  myriad: async () => (await import('./myriad.mjs')).myriad('webgl2'),
  webgpu: async () => (await import('./myriad.mjs')).myriad('webgpu'),
  guest: async () => (await import('./myriad.mjs')).webglGuest,
  'webgpu-guest': async () => (await import('./myriad.mjs')).webgpuGuest,
  particles: async () => (await import('./myriad.mjs')).particles,
  chunked: async () => (await import('./myriad.mjs')).chunked,
  three: async () => (await import('./three.mjs')).three,
  handles: async () => ({ ...(await import('./three.mjs')).three, byHandle: true }),
  groups: async () => (await import('./three.mjs')).groups,
  many: async () => (await import('./many.mjs')).many,
  wrapper: async () => (await import('./wrapper.mjs')).wrapper,
  batched: async () => (await import('./batched.mjs')).batched,
  im2: async () => (await import('./im2.mjs')).im2(false),
  bvh: async () => (await import('./im2.mjs')).im2(true),
  babylon: async () => (await import('./babylon.mjs')).babylon,
  loop: async () => (await import('./loop.mjs')).loop,
};

export const loadSide = (name) => SIDES[name]();
