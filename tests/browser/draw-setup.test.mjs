// The calls between one draw and the next.
import assert from 'node:assert/strict';
import { assertSamePicture } from './harness.mjs';
import { ALL_ROLES, inRoles, WEBGL2_ROLES, WEBGPU_ROLES } from './roles.mjs';

inRoles(
  WEBGL2_ROLES,
  'vertex attributes are set once for each geometry, and never in a steady frame',
  async ({ DynamicInstancedMesh, Geometry, Material, THREE, callsIn, compare, named, stageAs }, role) => {
    const { render, show, camera } = await stageAs(role);
    const material = new Material();
    const shapes = [Geometry.box(), Geometry.plane(), new THREE.ConeGeometry(0.7, 1.5, 5)];
    const meshes = Array.from({ length: 12 }, (_, i) => {
      const mesh = new DynamicInstancedMesh(shapes[i % 3], material);
      mesh.addInstances({ positions: [(i % 4) * 2 - 3, Math.floor(i / 4) * 2 - 2, 0] });
      return mesh;
    });
    const setUps = (drawn) => {
      const calls = named(
        callsIn(() => render(drawn)),
        /^(vertexAttrib|(en|dis)ableVertexAttrib)/,
      );
      const positions = named(calls, /Pointer$/).filter(({ parameters }) => parameters[0] === 0);
      return calls.length && positions.length;
    };
    const counts = [setUps(meshes), setUps(meshes), setUps(meshes.toReversed())];
    // Its buffers are made anew, and what pointed at the old ones must not be used again.
    shapes[0].dispose();
    counts.push(setUps(meshes), setUps(meshes));
    const picture = show(meshes);
    const alone = await stageAs('webgl2');
    alone.renderer.autoClear = false;
    return { counts, picture: compare(picture, meshes.map((mesh) => alone.show(mesh, camera)).at(-1), 0) };
  },
  ({ counts, picture }) => {
    assert.deepEqual(counts, [3, 0, 0, 1, 0]);
    assertSamePicture(picture, { tolerance: 0 });
  },
);

inRoles(
  ALL_ROLES,
  'an attribute that no snippet reads adds no call to a frame, and one that is read still arrives',
  async ({ ChunkedInstancedMesh, DynamicInstancedMesh, Geometry, Material, callsIn, stageAs, tally }, role) => {
    const { render, show } = await stageAs(role);
    const geometry = Geometry.plane();
    const positions = Array.from({ length: 8 }, (_, i) => [i - 3.5, 0, 0]).flat();
    const create = (material, attributes) =>
      [DynamicInstancedMesh, DynamicInstancedMesh, ChunkedInstancedMesh].map((Class) => {
        const mesh = new Class(geometry, material, {
          attributes,
          ...(Class === ChunkedInstancedMesh && { chunkSize: 2 }),
        });
        mesh.addInstances({ positions });
        return mesh;
      });
    const steady = (meshes) => {
      render(meshes);
      render(meshes);
      return tally(callsIn(() => render(meshes)));
    };
    const painted = (fragment) => new Material({ lit: false, shader: { glsl: { fragment }, wgsl: { fragment } } });
    const attributes = { shade: { itemSize: 1, default: [0] }, spare: { itemSize: 4 } };
    const pairs = [new Material(), painted('color.g = 0.0;')].map((material) => [
      steady(create(material, attributes)),
      steady(create(material)),
    ]);
    const switching = create(painted('color.g = 0.0;'), { ...attributes, glow: { itemSize: 1, default: [1] } });
    const shown = [show(switching).at(0.5).join()];
    const reading = painted('color.r = shade;\ncolor.g = glow;');
    for (const mesh of switching) mesh.material = reading;
    return { pairs, shown: [...shown, show(switching).at(0.5).join()] };
  },
  ({ pairs, shown }) => {
    for (const [withAttributes, without] of pairs) assert.deepEqual(withAttributes, without);
    assert.deepEqual(shown, ['255,0,255', '0,255,255']);
  },
);

inRoles(
  WEBGL2_ROLES,
  'between two draws only the arrays that the second reads are bound',
  async ({ DynamicInstancedMesh, Geometry, Material, callsIn, named, stageAs }, role) => {
    const { render, show } = await stageAs(role);
    const [geometry, material] = [Geometry.plane(), new Material({ lit: false })];
    const create = (x, colors, sortObjects = false) => {
      const mesh = Object.assign(new DynamicInstancedMesh(geometry, material), { sortObjects });
      mesh.addInstances({ positions: [x, 0, 0, x, 2, -1], colors: colors && [...colors, ...colors] });
      return mesh;
    };
    const meshes = [create(-3), create(-2), create(-1, [1, 0, 0]), create(0), create(1, [0, 1, 0], true), create(2)];
    render(meshes);
    const calls = callsIn(() => render(meshes));
    const draws = named(calls, /^draw(Elements|Arrays)/).map((draw) => calls.indexOf(draw));
    const between = draws.slice(1).map((end, i) => calls.slice(draws[i] + 1, end));
    const picture = show(meshes);
    return {
      textures: between.map((setUp) => named(setUp, /^bindTexture$/).length),
      others: [...new Set(between.flat().map(({ name }) => name))].sort(),
      shown: [-2, -1, 0, 1, 2].map((x) => picture.at(x, 2).join()),
    };
  },
  (result) =>
    assert.deepEqual(result, {
      // The matrices always, the colours for the red mesh, and colours and a list for the sorted green one.
      textures: [1, 2, 1, 3, 1],
      others: ['activeTexture', 'bindBufferRange', 'bindTexture'],
      shown: ['255,255,255', '255,0,0', '255,255,255', '0,255,0', '255,255,255'],
    }),
);

inRoles(
  WEBGPU_ROLES,
  'a bind group or pipeline is set only when it changes',
  async ({ ChunkedInstancedMesh, Geometry, Material, callsIn, named, stageAs }, role) => {
    const { render, show } = await stageAs(role);
    const geometry = Geometry.plane();
    const [red, blue] = [Uint8Array.of(255, 0, 0, 255), Uint8Array.of(0, 0, 255, 255)].map(
      (data) => new Material({ lit: false, map: { width: 1, height: 1, data } }),
    );
    const meshes = [red, red, blue, new Material({ lit: false }), red].map((material, i) => {
      const mesh = new ChunkedInstancedMesh(geometry, material, { chunkSize: 1 });
      mesh.addInstances({ positions: [i - 2, -2, 0, i - 2, 0, 0, i - 2, 2, 0] });
      return mesh;
    });
    render(meshes);
    const calls = callsIn(() => render(meshes));
    const current = new Map();
    const repeats = [];
    for (const { name, parameters } of named(calls, /^set(BindGroup|Pipeline)$/)) {
      const [slot, object, list = []] = name === 'setPipeline' ? [name, ...parameters] : parameters;
      const offsets = list.join();
      const same = current.get(slot)?.object === object && current.get(slot).offsets === offsets;
      if (same) repeats.push(slot);
      current.set(slot, { object, offsets });
    }
    const picture = show(meshes);
    return {
      repeats,
      draws: named(calls, /^drawIndexed$/).length >= meshes.length,
      made: named(calls, /^createBindGroup$/).length,
      shown: [-2, -1, 0, 1, 2].map((x) => picture.at(x, 2).join()),
    };
  },
  (result) =>
    assert.deepEqual(result, {
      repeats: [],
      draws: true,
      made: 0,
      shown: ['255,0,0', '255,0,0', '0,0,255', '255,255,255', '255,0,0'],
    }),
);
