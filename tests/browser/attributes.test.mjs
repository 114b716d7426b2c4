// Attributes that come and go between frames, as snippets read them.
import assert from 'node:assert/strict';
import { onBothBackends, onBothClasses, WGSL_COMPLAINTS } from './harness.mjs';

const [RED, GREEN, BLUE, WHITE] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [255, 255, 255],
];

onBothClasses(
  'a snippet reads the right attribute while others before and after it come and go',
  async ({ Geometry, Material, Mesh, stage }, backend) => {
    const { draw } = await stage(backend);
    const reading = (name) => ({
      glsl: { vertex: `color.rgb = ${name}.xyz;` },
      wgsl: { vertex: `color = vec4f(${name}.xyz, 1);` },
    });
    const runs = [];
    // Sorted and transparent, the chunks share one set of buffers.
    for (const transparent of [false, true]) {
      const material = new Material({ lit: false, transparent });
      const options = { attributes: { first: { itemSize: 3 } }, ...(Mesh.prototype.removeGroup && { chunkSize: 2 }) };
      const mesh = Object.assign(new Mesh(Geometry.plane(), material, options), { sortObjects: transparent });
      const handles = mesh.addInstances({ positions: [-2, 0, 0, 0, 0, 1, 2, 0, -1], opacities: [1, 1, 1] });
      const changes = [
        () => {},
        () => {
          mesh.addAttribute('tint', { itemSize: 3, default: [0, 1, 0] });
          material.shader = reading('tint');
        },
        () => mesh.updateInstances([handles[0], handles[2]], { attributes: { tint: [1, 0, 0, 0, 0, 1] } }),
        () => mesh.addAttribute('last', { itemSize: 1, default: [1] }),
        () => mesh.setInstanceAttribute(handles[1], 'tint', [1, 1, 1]).removeAttribute('first'),
        () => mesh.setInstanceAttribute(handles[0], 'tint', [0, 1, 0]),
        // From one frame to the next there are two attributes, so only their order and sizes tell.
        () => mesh.removeAttribute('tint').addAttribute('tint', { itemSize: 4, default: [0, 0, 1, 0] }),
        () => mesh.removeAttribute('tint').addAttribute('tint', { itemSize: 4, default: [1, 0, 0, 0] }),
        () => mesh.setInstanceAttribute(handles[2], 'tint', [0, 1, 0, 0]).removeAttribute('last').reserve(200),
        () => {
          mesh.removeAttribute('tint');
          material.shader = null;
        },
      ];
      const seen = [];
      for (const change of changes) {
        change();
        const picture = await draw(mesh);
        seen.push([-2, 0, 2].map((x) => picture.at(x)));
      }
      runs.push(seen);
    }
    return runs;
  },
  (runs) => {
    const expected = [
      [WHITE, WHITE, WHITE],
      [GREEN, GREEN, GREEN],
      [RED, GREEN, BLUE],
      [RED, GREEN, BLUE],
      [RED, WHITE, BLUE],
      [GREEN, WHITE, BLUE],
      [BLUE, BLUE, BLUE],
      [RED, RED, RED],
      [RED, RED, GREEN],
      [WHITE, WHITE, WHITE],
    ];
    assert.deepEqual(runs, [expected, expected]);
  },
);

onBothClasses(
  'colours, opacities, visibility and picks are not disturbed by attributes that come and go',
  async ({ Geometry, Material, Mesh, stage }, backend) => {
    const { draw, renderer } = await stage(backend);
    const mesh = new Mesh(Geometry.plane(), new Material({ lit: false, transparent: true }));
    const handles = mesh.addInstances({
      positions: [-2, 0, 0, 0, 0, 0, 2, 0, 0],
      colors: [1, 0, 0, 0, 1, 0, 0, 0, 1],
      opacities: [1, 1, 0.2],
      visible: [1, 0, 1],
    });
    await draw(mesh);
    await renderer.pick(32, 64);
    const { gpuBytes } = renderer.info;
    const seen = [];
    for (const change of [() => mesh.addAttribute('extra', { itemSize: 4 }), () => mesh.removeAttribute('extra')]) {
      change();
      // This is of the frame before the change.
      const picked = handles.indexOf((await renderer.pick(96, 64))?.handle);
      const picture = await draw(mesh);
      seen.push([picked, ...[-2, 0, 2].map((x) => picture.at(x))]);
    }
    return { seen, leaked: renderer.info.gpuBytes - gpuBytes };
  },
  (result) => assert.deepEqual(result, { seen: Array(2).fill([2, RED, [0, 0, 0], [0, 0, 51]]), leaked: 0 }),
);

onBothBackends(
  'a snippet whose attribute was removed is reported, and works again once that is back',
  async ({ DynamicInstancedMesh, Geometry, Material, failure, stage }, backend) => {
    const { draw, renderer } = await stage(backend);
    renderer.addEventListener('error', () => {});
    const snippets = { fragment: 'color.g = glow;' };
    const material = new Material({ lit: false, color: 0, shader: { glsl: snippets, wgsl: snippets } });
    const mesh = new DynamicInstancedMesh(Geometry.plane(), undefined, 1).addLevel(Geometry.plane(), 0, { material });
    const before = (await draw(mesh.addAttribute('glow', { itemSize: 1, default: [1] }))).at(0);
    const { message } = await failure(() => draw(mesh.removeAttribute('glow')));
    return { before, message, after: (await draw(mesh.addAttribute('glow', { itemSize: 1, default: [1] }))).at(0) };
  },
  ({ before, message, after }) => {
    assert.match(message, /^render: .*fragment, line 1: .*glow/);
    assert.deepEqual([before, after], [GREEN, GREEN]);
  },
  { allow: WGSL_COMPLAINTS },
);
