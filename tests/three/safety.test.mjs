// Leaks, lost GPUs, limits and mistakes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { withPage } from '../browser/harness.mjs';
import { withCycles } from '../support/soak.mjs';
import { drawn, GL, GL_172, GPU } from './harness.mjs';

drawn(
  'dispose frees what the mesh put on the GPU, and geometry.dispose the rest',
  async ({ THREE, bothClasses, box, draw, gpu, heapInUse, renderer, scattered, stockMesh, unlit }) => {
    const buffers = new Set();
    const [creator, destroyer, destroyName] = renderer.isWebGPURenderer
      ? [GPUDevice, GPUBuffer, 'destroy']
      : [WebGL2RenderingContext, WebGL2RenderingContext, 'deleteBuffer'];
    const create = creator.prototype.createBuffer;
    creator.prototype.createBuffer = function (descriptor) {
      const buffer = create.call(this, descriptor);
      if (!descriptor || descriptor.usage & GPUBufferUsage.VERTEX) buffers.add(buffer);
      return buffer;
    };
    const destroy = destroyer.prototype[destroyName];
    destroyer.prototype[destroyName] = function (...parameters) {
      buffers.delete(parameters[0] ?? this);
      destroy.apply(this, parameters);
    };
    const other = stockMesh(box, unlit, scattered(3));
    await draw(other);
    const before = { buffers: buffers.size, bytes: await heapInUse() };
    const geometries = [box.clone(), new THREE.SphereGeometry(0.4)];
    const meshes = bothClasses(geometries[0], unlit, scattered(40), { attributes: { age: { itemSize: 1 } } });
    await draw(meshes);
    for (const mesh of meshes) mesh.addLevel(geometries[1], 20);
    await draw(meshes);
    const drawing = buffers.size - before.buffers;
    for (const mesh of meshes) mesh.dispose();
    for (const geometry of geometries) geometry.dispose();
    for (const mesh of meshes) mesh.delete();
    await gpu.settle();
    const left = buffers.size - before.buffers;
    // It holds the arrays of the last object that it drew.
    if (renderer.isWebGPURenderer) await draw(other);
    return { drawing, buffers: left, bytes: (await heapInUse()) - before.bytes };
  },
  ({ drawing, buffers, bytes }) => {
    assert.ok(drawing >= 10);
    assert.deepEqual({ buffers, bytes }, { buffers: 0, bytes: 0 });
  },
);

drawn(
  'renderers of both kinds can share a mesh, and each sees every edit',
  async ({ DynamicInstancedMesh, anotherStage, at, box, draw, unlit }) => {
    const stages = await Promise.all(['WebGPURenderer', 'WebGLRenderer'].map((renderer) => anotherStage({ renderer })));
    const draws = [draw, ...stages.map((stage) => stage.draw)];
    const mesh = new DynamicInstancedMesh(box, unlit, { capacity: 1 });
    const counts = [];
    for (let i = 0; i < 7; i++) {
      mesh.addInstance(at(i - 3));
      // Each misses some of the edits.
      for (const [which, each] of draws.entries()) {
        if ((i + which) % 3 === 0) continue;
        const picture = await each(mesh);
        counts.push([-3, -2, -1, 0, 1, 2, 3].filter((x) => picture.at(x)[0] === 255).length - i);
      }
    }
    return counts;
  },
  (counts) => assert.deepEqual(counts, Array(14).fill(1)),
  { on: [GL, GPU], needs: ['webgpu'] },
);

drawn(
  'a lost and restored context gives the same picture',
  async ({ bothClasses, box, draw, renderer, same, scattered, unlit }) => {
    const meshes = bothClasses(box, unlit, scattered(30));
    meshes[1].position.x = 1;
    meshes[1].sortObjects = true;
    const before = await draw(meshes);
    const event = (type) =>
      new Promise((resolve) => renderer.domElement.addEventListener(type, () => setTimeout(resolve)));
    const lost = event('webglcontextlost');
    renderer.forceContextLoss();
    await lost;
    const restored = event('webglcontextrestored');
    renderer.forceContextRestore();
    await restored;
    renderer.setClearColor(0, 1);
    same('restored', await draw(meshes), before);
    const { uploaded } = await draw(meshes[0].setInstanceColor(meshes[0].handleAt(0), 0xff));
    await draw(meshes.map((mesh) => mesh.reserve(200)));
    return [uploaded, renderer.getContext().getError()];
  },
  (result) => assert.deepEqual(result, [12, 0]),
  { on: [GL_172, GL], allow: /CONTEXT_LOST_WEBGL/ },
);

drawn(
  'after a lost device, edits go on and a new renderer shows them',
  async ({ anotherStage, at, bothClasses, box, draw, renderer, same, scattered, stockMesh, unlit }) => {
    const instances = scattered(30);
    const meshes = bothClasses(box, unlit, instances);
    meshes[1].sortObjects = true;
    await draw(meshes);
    renderer.backend.device.destroy();
    await renderer.backend.device.lost;
    for (const mesh of meshes) mesh.reserve(200).addInstance(at(3, 3, 5));
    await draw(meshes);
    const next = await anotherStage();
    const expected = await next.draw(stockMesh(box, unlit, [...instances, { matrix: at(3, 3, 5) }]));
    for (const mesh of meshes) same(mesh.name, await next.draw(mesh), expected);
  },
  undefined,
  // Firefox calls the buffers of a lost device invalid.
  { on: [GPU], allow: /lost|destroyed|Buffer with '' label is invalid/i },
);

drawn(
  'cycles of create, grow, draw and delete leave the heap and the GPU flat',
  async ({ bothClasses, box, camera, gpu, heapInUse, renderer, scattered, scene, stockMesh, tinted }) => {
    const instances = scattered(5);
    const options = { attributes: { tint: { itemSize: 3 } } };
    scene.add(stockMesh(box, undefined, instances));
    const cycle = (number) => {
      for (const mesh of bothClasses(box, tinted, instances, options)) {
        mesh.perObjectFrustumCulled = number % 2 === 1;
        renderer.render(scene.add(mesh), camera);
        mesh.addInstances({ positions: Array(300).fill(90) });
        renderer.render(scene, camera);
        mesh.removeFromParent().delete();
      }
    };
    const useAfter = async (cycles) => {
      for (let number = 0; number < cycles; number++) cycle(number);
      return { objects: gpu.liveObjects, listeners: box._listeners.dispose.length, bytes: await heapInUse() };
    };
    renderer.setSize(8, 8);
    return [await useAfter(4), await useAfter(20)];
  },
  ([early, late]) => assert.deepEqual(late, early),
);

drawn(
  'what the stock class draws as nothing does not stop the frame',
  async ({ ChunkedInstancedMesh, DynamicInstancedMesh, THREE, at, box, draw, flatCamera, unlit }) => {
    const covered = [];
    for (const Mesh of [DynamicInstancedMesh, ChunkedInstancedMesh]) {
      for (const sortObjects of [false, true]) {
        const mesh = Object.assign(new Mesh(box, unlit), { sortObjects, frustumCulled: false });
        const look = async (camera) => (await draw(mesh, camera)).covered > 0;
        const seen = [await look()];
        mesh.shrinkToFit();
        seen.push(await look());
        mesh.addInstance(at(0));
        const broken = Object.assign(flatCamera(), { left: NaN });
        broken.updateProjectionMatrix();
        seen.push(await look(broken));
        for (const scale of [0, NaN, 1]) {
          mesh.scale.setScalar(scale);
          seen.push(await look());
        }
        mesh.geometry = new THREE.BufferGeometry().setFromPoints([0, 0, 0].map(() => new THREE.Vector3()));
        covered.push([...seen, await look()]);
      }
    }
    return covered;
  },
  (covered) => assert.deepEqual(covered, Array(4).fill([false, false, false, false, false, true, false])),
);

drawn(
  'hooks may edit, grow and dispose the mesh that is being drawn',
  async ({ at, bothClasses, box, draw, unlit }) => {
    const seen = [];
    for (const sortObjects of [false, true]) {
      for (const mesh of bothClasses(box, unlit, [{ matrix: at(-1) }])) {
        const during = async (action) => {
          mesh.onBeforeRender = function () {
            delete this.onBeforeRender;
            action(this);
          };
          await draw(mesh);
          const picture = await draw(mesh);
          return [-1, 1].map((x) => picture.at(x)[1]);
        };
        mesh.sortObjects = sortObjects;
        seen.push([
          await during((self) => self.reserve(500).addInstance(at(1), 0x008000)),
          await during((self) => self.dispose()),
          await during((self) => self.deserialize(self.serialize())),
          await during((self) => self.clearInstances().shrinkToFit()),
        ]);
      }
    }
    return seen;
  },
  (seen) => assert.deepEqual(seen, Array(4).fill([...Array(3).fill([255, 128]), [0, 0]])),
);

drawn(
  "a material's hook may dispose or delete the mesh that is being drawn",
  async ({ bothClasses, box, draw, same, scattered, stockMesh, unlit }) => {
    const instances = scattered(40);
    const expected = await draw(stockMesh(box, unlit, instances));
    const errors = [];
    for (const action of ['dispose', 'delete']) {
      for (const mesh of bothClasses(box, unlit.clone(), instances)) {
        await draw(mesh);
        mesh.material.onBeforeRender = function () {
          delete this.onBeforeRender;
          mesh[action]();
        };
        await draw(mesh).catch(({ message }) => errors.push(`${mesh.name}, ${action}: ${message}`));
        const [next] = mesh.isDeleted() ? bothClasses(box, unlit, instances) : [mesh];
        same(`${mesh.name} after ${action}`, await draw(next), expected);
      }
    }
    return errors;
  },
  (errors) => {
    // The renderer goes on to read the mesh.
    assert.equal(errors.length, 2);
    for (const error of errors) assert.match(error, /^\w+, delete: \w+: this mesh has been deleted/);
  },
  // That one draw has lost its buffers.
  { on: [GL_172, GL], allow: /deleted object|error 0x502/ },
);

drawn(
  'more instances than one buffer holds are drawn whole',
  async ({ DynamicInstancedMesh, THREE, at, draw, unlit }) => {
    const corners = [new THREE.Vector3(-1, -1), new THREE.Vector3(1, -1), new THREE.Vector3(0, 1)];
    const geometry = new THREE.BufferGeometry().setFromPoints(corners);
    const count = 2 ** 22 + 10;
    const mesh = new DynamicInstancedMesh(geometry, unlit, count);
    mesh.instanceMatrix.array.fill(0);
    mesh.setMatrixAt(0, at(-2)).setMatrixAt(count - 1, at(2)).instanceMatrix.needsUpdate = true;
    // Software rendering would take minutes over the rows between, so long draws are cut short.
    const { draw: drawAll } = GPURenderPassEncoder.prototype;
    let instances = 0;
    GPURenderPassEncoder.prototype.draw = function (vertices, wanted, ...rest) {
      instances += wanted > 1 ? wanted : 0;
      drawAll.call(this, vertices, Math.min(wanted, 100), ...rest);
    };
    const picture = await draw(mesh);
    return [instances - count, picture.at(-2)[0], picture.at(0)[0], picture.at(2)[0]];
  },
  (result) => assert.deepEqual(result, [0, 255, 0, 255]),
  { on: [GPU] },
);

drawn(
  'an older WebGPURenderer gets one clear message',
  async ({ DynamicInstancedMesh, box, draw, unlit }) =>
    draw(new DynamicInstancedMesh(box, unlit, 1)).catch((error) => error.message),
  (message) => assert.match(message, /needs three.js r188 or later for WebGPURenderer, and this is r172/),
  { on: [{ ...GPU, revision: 172 }] },
);

test('a three.js before r172 gets one clear message', async () => {
  const message = await withPage('/tests/three/page/r171.html', (page) =>
    page.evaluate(() =>
      import('myriad-mesh/three').then((entry) => new entry.DynamicInstancedMesh()).catch((error) => error.message),
    ),
  );
  assert.match(message, /needs three.js r172 or later for WebGLRenderer, and this is r171/);
});

drawn(
  'a mesh and a camera 10,000,000 from the origin look as stock does there, culled and sorted too',
  async ({ bothClasses, box, draw, perspective, same, scattered, stockMesh, unlit }) => {
    const far = 1e7;
    const instances = scattered(60);
    const camera = perspective([far + 1, far + 2, 7 - far], [far, far, -far]);
    const place = (mesh) => mesh.translateX(far).translateY(far).translateZ(-far);
    const expected = await draw(place(stockMesh(box, unlit, instances)), camera);
    for (const mesh of bothClasses(box, unlit, instances).map(place)) {
      same(mesh.name, await draw(mesh, camera), expected);
      mesh.perObjectFrustumCulled = mesh.sortObjects = true;
      same(`${mesh.name}, culled`, await draw(mesh, camera), expected);
    }
  },
);

drawn(
  'many cycles of create, grow, draw and delete leave the heap and the GPU flat (soak)',
  withCycles(
    async ({
      ChunkedInstancedMesh,
      DynamicInstancedMesh,
      at,
      box,
      camera,
      cycles,
      gpu,
      memoryStats,
      renderer,
      scene,
      unlit,
    }) => {
      gpu.skipDraws();
      const cycle = (i) => {
        const mesh = new (i % 2 ? ChunkedInstancedMesh : DynamicInstancedMesh)(box, unlit);
        scene.add(mesh);
        mesh.addInstances({ positions: new Float32Array(300) });
        mesh.addInstance(at(1));
        const { instances } = gpu.during(() => renderer.render(scene, camera));
        mesh.removeFromParent().delete();
        return instances;
      };
      const use = () => [memoryStats().bytesInUse, gpu.liveObjects];
      const counts = new Set([cycle(0), cycle(1)]);
      const before = use();
      for (let i = 0; i < cycles; i++) counts.add(cycle(i));
      return { counts: [...counts], before, after: use() };
    },
  ),
  ({ counts, before, after }) => assert.deepEqual([counts, after], [[101], before]),
  { on: [GL] },
);

drawn(
  "what a mesh's own hook adds shows in that frame, and uploads stay partial, in a scene that is never updated too",
  async ({ DynamicInstancedMesh, at, box, draw, scene, unlit }) => {
    scene.matrixWorldAutoUpdate = false;
    const mesh = Object.assign(new DynamicInstancedMesh(box, unlit, { capacity: 1 }), { frustumCulled: false });
    let action = () => mesh.addInstance(at(-2));
    mesh.onBeforeRender = () => action();
    const seen = [(await draw(mesh)).at(-2)[0]];
    action = () => mesh.addInstances({ positions: [...Array(297).fill(50), 2, 0, 0] });
    seen.push((await draw(mesh)).at(2)[0]);
    action = () => {};
    await draw(mesh);
    for (const index of [1, 2, 3]) seen.push((await draw(mesh.setMatrixAt(index, at(60)))).uploaded);
    return [...seen, (await draw(mesh.setInstanceVisible(mesh.handleAt(0), false))).at(-2)[0]];
  },
  (seen) => assert.deepEqual(seen, [255, 255, 64, 64, 64, 0]),
);

drawn(
  'taking colours away and giving them again leaves no more GPU objects',
  async ({ DynamicInstancedMesh, box, draw, gpu, unlit }) => {
    const mesh = new DynamicInstancedMesh(box, unlit, 1);
    const counts = [];
    for (let cycle = 0; cycle < 5; cycle++) {
      const colours = [(await draw(mesh.setColorAt(0, 0xff0000))).at(0)[1]];
      colours.push((await draw(Object.assign(mesh, { instanceColor: null }))).at(0)[1]);
      counts.push([gpu.liveObjects, colours]);
    }
    return counts;
  },
  (counts) => assert.deepEqual(counts.at(-1), [counts[1][0], [0, 255]]),
);

drawn(
  'exporters and SelectionBox find no trace of the children that drew levels and chunks',
  async ({ THREE, bothClasses, box, draw, perspective, scattered, scene }) => {
    const { GLTFExporter } = await import('three/addons/exporters/GLTFExporter.js');
    const { SelectionBox } = await import('three/addons/interactive/SelectionBox.js');
    const found = [];
    for (const mesh of bothClasses(box, new THREE.MeshStandardMaterial(), scattered(40))) {
      await draw(mesh.addLevel(box.clone(), 20));
      const { nodes } = await new GLTFExporter().parseAsync(mesh, { onlyVisible: false });
      const selection = new SelectionBox(perspective([0, 0, 20]), scene);
      selection.select(new THREE.Vector3(-1, 1, 0.5), new THREE.Vector3(1, -1, 0.5));
      found.push(nodes.filter((node) => 'mesh' in node).length, Object.keys(selection.instances).length);
    }
    return found;
  },
  (found) => assert.deepEqual(found, [1, 1, 1, 1]),
  { on: [GL] },
);
