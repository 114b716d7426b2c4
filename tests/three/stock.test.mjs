// Renderers draw the mesh itself, so what they do to a stock one happens to ours.
import assert from 'node:assert/strict';
import { drawn, EVERYWHERE, GL, GL_172, GPU } from './harness.mjs';

drawn(
  'traversals, hooks and the matrices that a renderer sets all have the mesh itself',
  async ({ DynamicInstancedMesh, THREE, box, draw, nodes, perspective, scene, sun }) => {
    const camera = perspective([1, 2, 9]);
    sun.castShadow = true;
    const results = [];
    const tinted = { count: 2, attributes: { age: { itemSize: 1 } } };
    for (const [Mesh, options, culled] of [
      [THREE.InstancedMesh, 2],
      [DynamicInstancedMesh, 2],
      [DynamicInstancedMesh, 2, true],
      [DynamicInstancedMesh, tinted],
    ]) {
      const seen = new Set();
      const material = nodes ? new nodes.MeshLambertNodeMaterial() : new THREE.MeshLambertMaterial();
      if (nodes) material.opacityNode = nodes.TSL.uniform(1).onObjectUpdate(({ object }) => seen.add(object) && 1);
      else material.onBeforeRender = (...parameters) => seen.add(parameters[4]);
      const mesh = Object.assign(new Mesh(box, material, options), { castShadow: true, receiveShadow: true });
      mesh.perObjectFrustumCulled = culled;
      mesh.setMatrixAt(1, new THREE.Matrix4().makeTranslation(0, 900, 0));
      mesh.position.x = 1;
      const calls = [];
      for (const name of ['onBeforeRender', 'onAfterRender', 'onBeforeShadow', 'onAfterShadow']) {
        const previous = mesh[name];
        mesh[name] = function (...parameters) {
          calls.push([name, this === mesh, mesh.count, mesh.geometry === box]);
          previous.apply(this, parameters);
        };
      }
      await draw(mesh, camera);
      const found = [];
      scene.traverseVisible((each) => each.layers.test(camera.layers) && each.isMesh && found.push(each));
      const isMesh = (objects) => [...objects].map((each) => each === mesh);
      const matrices = [mesh.modelViewMatrix.toArray(), mesh.normalMatrix.toArray()];
      results.push({ found: isMesh(found), seen: isMesh(seen), children: mesh.children.length, calls, matrices });
    }
    return results;
  },
  ([stock, ...ours]) => {
    assert.deepEqual([stock.found, stock.seen, stock.calls.length >= 4], [[true], [true], true]);
    for (const each of ours) assert.deepEqual(each, stock);
  },
  EVERYWHERE,
);

drawn(
  'a traversal finds one mesh for all chunks and levels, and a mesh that is used as a stock one keeps the hook that it was given',
  async ({ DynamicInstancedMesh, at, bothClasses, box, camera, draw, scattered, scene, unlit }) => {
    const meshes = bothClasses(box, unlit, scattered(40));
    const hook = () => {};
    const plain = new DynamicInstancedMesh(box, unlit, 1);
    for (const frame of [1, 2]) {
      plain.setMatrixAt(0, at(frame)).instanceMatrix.needsUpdate = true;
      await draw(Object.assign(plain, { onBeforeRender: hook }));
    }
    const kept = plain.onBeforeRender === hook;
    await draw(meshes.map((mesh) => mesh.addLevel(box.clone(), 20)));
    const counts = [];
    scene.traverseVisible((each) => each.layers.test(camera.layers) && each.isMesh && counts.push(each.count));
    return [kept, counts];
  },
  (result) => assert.deepEqual(result, [true, [40, 40]]),
);

drawn(
  'a stock mesh that shares the attribute draws on through growth, culling and deletion',
  async ({ DynamicInstancedMesh, THREE, anotherStage, box, draw, same, scattered, stockMesh, unlit }) => {
    const all = scattered(60).map(({ matrix }) => ({ matrix }));
    const stock = (count, stage = { draw }) => stage.draw(stockMesh(box, unlit, all.slice(0, count)));
    const other = await anotherStage();
    for (const twinFirst of [false, true]) {
      const mesh = DynamicInstancedMesh.from(stockMesh(box, unlit, all.slice(0, 10)));
      const twin = Object.assign(new THREE.InstancedMesh(box, unlit, 10), { frustumCulled: false });
      twin.instanceMatrix = mesh.instanceMatrix;
      // Only the twin is in view.
      Object.assign(mesh, { frustumCulled: false }).position.x = 100;
      twin.renderOrder = twinFirst ? -1 : 1;
      const both = twinFirst ? [twin, mesh] : [mesh, twin];
      const grow = (count) => {
        for (const { matrix } of all.slice(mesh.count, count)) mesh.addInstance(matrix);
        mesh.instanceMatrix.needsUpdate = true;
      };
      same('at first', await draw(both), await stock(10));
      for (const count of [20, 40]) {
        grow(count);
        twin.count = count;
        same(`grown to ${count}`, await draw(both), await stock(count));
        mesh.perObjectFrustumCulled = true;
      }
      // A renderer that knows only the twin cannot be made to resize its buffer.
      same('in another renderer', await other.draw(twin), await stock(40, other));
      grow(60);
      same('left behind', await other.draw(twin), await stock(40, other));
      Object.assign(mesh, { perObjectFrustumCulled: false }).position.x = 0;
      same('the mesh itself', await draw(mesh), await stock(60));
      mesh.delete();
      same('after the deletion', await draw(twin), await stock(40));
    }
  },
  undefined,
  EVERYWHERE,
);

drawn(
  'a write after its needsUpdate shows in that frame',
  async ({ DynamicInstancedMesh, THREE, at, box, draw, unlit }) => {
    const seen = [];
    for (const perObjectFrustumCulled of [false, true]) {
      for (const home of ['unread', 'kept', 'assigned']) {
        const mesh = Object.assign(new DynamicInstancedMesh(box, unlit, 1), { perObjectFrustumCulled });
        if (home === 'assigned') mesh.instanceMatrix = new THREE.InstancedBufferAttribute(new Float32Array(16), 16);
        const array = home !== 'unread' && mesh.instanceMatrix.array;
        await draw(mesh.setMatrixAt(0, at(90)));
        mesh.instanceMatrix.needsUpdate = true;
        new THREE.Raycaster().intersectObject(mesh);
        mesh.computeBoundingSphere();
        await new Promise(setTimeout);
        (array || mesh.instanceMatrix.array)[12] = 2;
        seen.push((await draw(mesh)).at(2)[0]);
      }
    }
    return seen;
  },
  (seen) => assert.deepEqual(seen, Array(6).fill(255)),
  EVERYWHERE,
);

drawn(
  'setters on an assigned attribute of any kind show with no needsUpdate, and holes stay unseen',
  async ({ DynamicInstancedMesh, THREE, at, box, draw, unlit }) => {
    const values = [-3, -1, 1].flatMap((x) => at(x).elements);
    const sources = [Float32Array, Float64Array, Array].map((Kind) => ({ array: Kind.from(values) }));
    const seen = [];
    for (const source of [new THREE.InstancedBufferAttribute(Float32Array.from(values), 16), ...sources]) {
      const mesh = new DynamicInstancedMesh(box, unlit, { count: 3, defragmentThreshold: Infinity });
      const look = async () => {
        const picture = await draw(mesh);
        return [-3, -1, 1, 3].map((x) => picture.at(x)[0] / 255).join('');
      };
      await look();
      mesh.instanceMatrix = source;
      const looks = [await look()];
      mesh.setMatrixAt(0, at(3));
      looks.push(await look());
      mesh.removeInstance(mesh.handleAt(1));
      at(-1).toArray(source.array, 16);
      mesh.instanceMatrix.needsUpdate = true;
      looks.push(await look());
      mesh.reserve(100).addInstance(at(-3));
      seen.push([...looks, await look()]);
    }
    return seen;
  },
  (seen) => assert.deepEqual(seen, Array(4).fill(['1110', '0111', '0011', '1011'])),
  EVERYWHERE,
);

drawn(
  'a geometry with flawed attributes is drawn as stock draws it',
  async ({ THREE, bothClasses, box, draw, same, scattered, stockMesh }) => {
    const { FLAWS } = await import('../scenes.mjs');
    const instances = scattered(20);
    for (const [name, spoil] of Object.entries(FLAWS)) {
      const geometry = box.clone();
      spoil(geometry);
      const material = new THREE.MeshBasicMaterial({ vertexColors: 'color' in geometry.attributes });
      const expected = await draw(stockMesh(geometry, material, instances));
      for (const mesh of bothClasses(box, material, instances).slice(0, material.vertexColors ? 1 : 2)) {
        same(`${mesh.name} with ${name}`, await draw(Object.assign(mesh, { geometry })), expected);
        same(
          `${mesh.name} with ${name}, culled`,
          await draw(Object.assign(mesh, { perObjectFrustumCulled: true })),
          expected,
        );
      }
    }
  },
  undefined,
  { allow: /Computed radius is NaN/ },
);

drawn(
  'animated vertices are not read, and an instanced attribute that a chunked mesh gets later is refused',
  async ({ THREE, bothClasses, box, draw, scattered, unlit }) => {
    const geometry = box.clone();
    const meshes = bothClasses(geometry, unlit, scattered(5));
    await draw(meshes);
    let reads = 0;
    geometry.attributes.position.getX = () => reads++;
    for (const perObjectFrustumCulled of [false, true]) {
      geometry.attributes.position.needsUpdate = true;
      await draw(meshes.map((mesh) => Object.assign(mesh, { perObjectFrustumCulled })));
    }
    geometry.setAttribute('id', new THREE.InstancedBufferAttribute(new Float32Array(5), 1));
    return [reads, await draw(meshes).catch(({ message }) => /"id".*`attributes`/.test(message))];
  },
  (result) => assert.deepEqual(result, [0, true]),
);

drawn(
  'a subclass with fields and hooks of its own draws as one of stock does',
  async ({ DynamicInstancedMesh, THREE, box, draw, same, scattered, unlit }) => {
    const instances = scattered(10);
    const hooks = [0, 0];
    const meshes = [DynamicInstancedMesh, THREE.InstancedMesh].map((Base, which) => {
      class Rocks extends Base {
        capacity = 10;
        count = 3;
        onAfterRender = () => hooks[which]++;
        onBeforeRender(...parameters) {
          super.onBeforeRender(...parameters);
          hooks[which] += this.count;
        }
      }
      const mesh = new Rocks(box, unlit, 10);
      for (const [i, { matrix }] of instances.entries()) mesh.setMatrixAt(i, matrix);
      return Object.assign(mesh, { frustumCulled: false });
    });
    for (const change of [{}, { count: 8 }, { perObjectFrustumCulled: true }, { count: 5 }]) {
      for (const mesh of meshes) Object.assign(mesh, change);
      same(JSON.stringify(change), await draw(meshes[0]), await draw(meshes[1]));
    }
    return hooks;
  },
  (hooks) => assert.deepEqual(hooks, [28, 28]),
);

drawn(
  'a mesh that is drawn through a Proxy, or after a hook has thrown, is as it was',
  async ({ DynamicInstancedMesh, THREE, at, box, draw, nodes, same, scattered, stockMesh }) => {
    const material = nodes ? new nodes.MeshBasicNodeMaterial() : new THREE.MeshBasicMaterial();
    const stock = stockMesh(box, material, [...scattered(9), { matrix: at(50) }]);
    const mesh = DynamicInstancedMesh.from(stock, { attributes: { age: { itemSize: 1 } } });
    mesh.perObjectFrustumCulled = true;
    same('through a Proxy', await draw(new Proxy(mesh, {})), await draw(stock));
    const { instanceMatrix } = mesh;
    const fail = () => {
      throw new Error('From the material.');
    };
    if (nodes) mesh.material = Object.defineProperty(material.clone(), 'forceSinglePass', { get: fail });
    else material.onBeforeRender = fail;
    const message = await draw(mesh).catch((error) => error.message);
    return [
      message,
      mesh.count,
      mesh.instanceMatrix === instanceMatrix,
      mesh.geometry === box,
      'age' in box.attributes,
    ];
  },
  (result) => assert.deepEqual(result, ['From the material.', 10, true, true, false]),
);

drawn(
  'a skeleton that is set by hand bends every instance, at every level',
  async ({ DynamicInstancedMesh, THREE, box, draw, same, scattered, stockMesh, unlit }) => {
    const geometry = box.clone();
    const { position } = geometry.attributes;
    const each = (values) => Array.from({ length: position.count }, (_, i) => values(position.getY(i))).flat();
    geometry.setAttribute(
      'skinIndex',
      new THREE.Uint16BufferAttribute(
        each((y) => [+(y > 0), 0, 0, 0]),
        4,
      ),
    );
    geometry.setAttribute(
      'skinWeight',
      new THREE.Float32BufferAttribute(
        each(() => [1, 0, 0, 0]),
        4,
      ),
    );
    const skeleton = new THREE.Skeleton([new THREE.Bone(), new THREE.Bone()]);
    skeleton.bones[1].translateX(0.6).updateMatrixWorld();
    const skinned = {
      isSkinnedMesh: true,
      skeleton,
      bindMatrix: new THREE.Matrix4(),
      bindMatrixInverse: new THREE.Matrix4(),
    };
    const stock = stockMesh(geometry, unlit, scattered(20, 3));
    const mesh = Object.assign(DynamicInstancedMesh.from(stock), skinned);
    const straight = await draw(stock);
    const expected = await draw(Object.assign(stock.clone(), skinned));
    same('whole', await draw(mesh), expected);
    same('culled', await draw(Object.assign(mesh, { perObjectFrustumCulled: true })), expected);
    same('with a level', await draw(mesh.addLevel(geometry.clone(), 20)), expected);
    return straight.covered !== expected.covered;
  },
  (bent) => assert.ok(bent),
);

drawn(
  'shaders that go by the number of the instance look the same with culling on',
  async ({ DynamicInstancedMesh, THREE, at, box, draw, nodes, same, scattered, stockMesh }) => {
    const instances = [at(50), at(60), ...scattered(20).map(({ matrix }) => matrix)].map((matrix) => ({ matrix }));
    const materials = {};
    if (nodes) {
      const { Fn, hash, instanceIndex, instancedBufferAttribute, range } = nodes.TSL;
      const values = new THREE.InstancedBufferAttribute(
        Float32Array.from({ length: 300 }, (_, i) => (i % 7) / 7),
        3,
      );
      const colors = {
        range: range(new THREE.Color(0.1, 0.1, 0.1), new THREE.Color(1, 1, 1)),
        index: Fn(() => hash(instanceIndex))(),
        attribute: instancedBufferAttribute(values),
      };
      materials.subclass = new (class extends nodes.MeshBasicNodeMaterial {
        setupOutput() {
          return nodes.TSL.vec4(nodes.TSL.vec3(hash(instanceIndex)), 1);
        }
      })();
      for (const name in colors) materials[name] = new nodes.MeshBasicNodeMaterial({ colorNode: colors[name] });
    } else {
      materials.index = new THREE.MeshBasicMaterial();
      materials.index.onBeforeCompile = (shader) => {
        shader.vertexShader = shader.vertexShader.replace(
          '<begin_vertex>',
          '$&\ntransformed *= float(gl_InstanceID % 3);',
        );
      };
    }
    for (const [name, material] of Object.entries(materials)) {
      const mesh = DynamicInstancedMesh.from(stockMesh(box, material, instances));
      const expected = await draw(mesh);
      same(`${name}, grown`, await draw(mesh.reserve(100)), expected);
      Object.assign(mesh, { perObjectFrustumCulled: true, sortObjects: true });
      for (const frame of [1, 2]) same(`${name}, culled frame ${frame}`, await draw(mesh), expected);
      mesh.setInstanceVisible(mesh.handleAt(0), false).setMatrixAt(1, at(70));
      same(`${name}, with one hidden`, await draw(mesh), expected);
    }
    const other = nodes
      ? new nodes.MeshBasicNodeMaterial({ colorNode: nodes.TSL.uv() })
      : new THREE.MeshBasicMaterial();
    const mesh = DynamicInstancedMesh.from(stockMesh(box, other, instances));
    const whole = await draw(mesh);
    await draw(Object.assign(mesh, { perObjectFrustumCulled: true }));
    return whole.instances - (await draw(mesh)).instances;
  },
  (culled) => assert.equal(culled, 2),
  EVERYWHERE,
);

drawn(
  'node materials draw through WebGLNodesHandler, unculled',
  async ({
    ChunkedInstancedMesh,
    DynamicInstancedMesh,
    THREE,
    box,
    draw,
    renderer,
    same,
    scattered,
    stockMesh,
    unlit,
  }) => {
    const { WebGLNodesHandler } = await import('three/addons/tsl/WebGLNodesHandler.js');
    const { MeshBasicNodeMaterial } = await import('three/webgpu');
    renderer.setNodesHandler(new WebGLNodesHandler());
    // The handler uploads the attributes of a shader that it has built in the frame after.
    const settled = async (mesh) => (await draw(mesh)) && (await draw(mesh)) && draw(mesh);
    const stock = (instances) => draw(stockMesh(box, unlit, instances));
    const all = scattered(1500, 20);
    const expected = {
      few: await stock(all.slice(0, 500)),
      all: await stock(all),
      hidden: await stock(all.slice(700)),
    };
    for (const Mesh of [DynamicInstancedMesh, ChunkedInstancedMesh]) {
      const mesh = new Mesh(box.clone(), new MeshBasicNodeMaterial());
      const add = (instances) => instances.map(({ matrix, color }) => mesh.addInstance(matrix, color));
      const handles = add(all.slice(0, 500));
      same(`${Mesh.name} at first`, await settled(mesh), expected.few);
      handles.push(...add(all.slice(500)));
      same(`${Mesh.name} grown`, await settled(mesh), expected.all);
      mesh.perObjectFrustumCulled = true;
      same(`${Mesh.name} culled`, await settled(mesh.addLevel(new THREE.PlaneGeometry(), 1)), expected.all);
      for (const handle of handles.slice(0, 700)) mesh.setInstanceVisible(handle, false);
      same(`${Mesh.name} hidden`, await settled(mesh), expected.hidden);
      // The handler would give the next material this one's shader, with its number of instances.
      mesh.material.dispose();
    }
  },
  undefined,
  { on: [GL] },
);

drawn(
  'in a BundleGroup that is not static, edits, turns and growth all show',
  async ({ at, bothClasses, box, camera, nodes, renderer, same, scattered, scene, snap, stockMesh, unlit }) => {
    const show = (object) => {
      renderer.render(scene.add(object), camera);
      object.removeFromParent();
      return snap();
    };
    for (const options of [{}, { attributes: { age: { itemSize: 1 } } }]) {
      for (const which of [0, 1]) {
        const instances = scattered(30, 6);
        const mesh = bothClasses(box, unlit, instances, options)[which];
        const bundle = Object.assign(new nodes.BundleGroup(), { static: false }).add(mesh);
        mesh.perObjectFrustumCulled = true;
        const check = (step) => same(`${mesh.name} ${step}`, show(bundle), show(stockMesh(box, unlit, instances)));
        camera.position.x = 0;
        check('at first');
        mesh.setInstanceMatrix(
          mesh.querySphere({ center: instances[0].matrix.elements.slice(12, 15), radius: 0 })[0],
          at(0, 0, 9),
        );
        instances[0].matrix = at(0, 0, 9);
        check('edited');
        camera.position.x = 3;
        check('turned');
        for (const count of [1, 80]) {
          for (const added of scattered(count, 3, count))
            instances.push(added) && mesh.addInstance(added.matrix, added.color);
          check(`with ${count} more`);
        }
      }
    }
  },
  undefined,
  { on: [GPU] },
);

drawn(
  'occlusion queries answer as for a stock mesh',
  async ({ DynamicInstancedMesh, THREE, box, draw, nodes, unlit }) => {
    const answers = [];
    for (const [Mesh, culled] of [[THREE.InstancedMesh], [DynamicInstancedMesh], [DynamicInstancedMesh, true]]) {
      const mesh = Object.assign(new Mesh(box, unlit, 1), { occlusionTest: true, renderOrder: 1 });
      mesh.perObjectFrustumCulled = culled;
      let occluded;
      const opacityNode = nodes.TSL.uniform(1).onObjectUpdate(({ renderer }) => {
        occluded = renderer.isOccluded(mesh);
      });
      const wall = new THREE.Mesh(new THREE.PlaneGeometry(4, 4), new nodes.MeshBasicNodeMaterial({ opacityNode }));
      for (const z of [5, -5]) {
        wall.position.z = z;
        for (let frame = 0; frame < 40 && (frame < 2 || occluded !== z > 0); frame++) await draw([mesh, wall]);
        answers.push(occluded);
      }
    }
    return answers;
  },
  (answers) => assert.deepEqual(answers, [true, false, true, false, true, false]),
  { on: [GPU] },
);

drawn(
  'a storage attribute that a compute shader fills is drawn whole',
  async ({ DynamicInstancedMesh, at, box, draw, nodes, renderer, same, stockMesh, unlit }) => {
    const { Fn, float, instanceIndex, mat4, storage, vec3, vec4 } = nodes.TSL;
    const color = { r: 1, g: 0, b: 0, toArray: (array, offset) => array.set([1, 0, 0], offset) };
    const expected = await draw(
      stockMesh(
        box,
        unlit,
        [0, 1, 2].map((i) => ({ matrix: at(i * 2 - 2), color })),
      ),
    );
    const [instanceMatrix, instanceColor] = [16, 3].map((size) => new nodes.StorageInstancedBufferAttribute(3, size));
    const mesh = new DynamicInstancedMesh(box, unlit, 3);
    await draw(mesh);
    // By the attribute's array, the mesh would be out of view.
    Object.assign(mesh, { instanceMatrix, instanceColor }).position.x = 30;
    const fill = Fn(() => {
      const place = vec4(float(instanceIndex).mul(2).sub(32), 0, 0, 1);
      const matrix = mat4(vec4(1, 0, 0, 0), vec4(0, 1, 0, 0), vec4(0, 0, 1, 0), place);
      storage(instanceMatrix, 'mat4', 3).element(instanceIndex).assign(matrix);
      storage(instanceColor, 'vec3', 3)
        .element(instanceIndex)
        .assign(vec3(1, 0, 0));
    });
    renderer.compute(fill().compute(3));
    same('whole', await draw(mesh), expected);
    same('with culling on', await draw(Object.assign(mesh, { perObjectFrustumCulled: true })), expected);
  },
  undefined,
  { on: [GPU] },
);

drawn(
  'a shader that uses all eight vertex buffers of a stock mesh is drawn, compiled ahead or not',
  async ({ THREE, bothClasses, box, camera, draw, nodes, renderer, same, scattered, scene, stockMesh }) => {
    const instances = scattered(20);
    const names = ['a', 'b', 'c', 'd'];
    const sum = names.map((name) => nodes.TSL.attribute(name, 'float')).reduce((total, each) => total.add(each));
    const material = new nodes.MeshLambertNodeMaterial({ colorNode: nodes.TSL.vec3(nodes.TSL.uv(), sum) });
    const withAttributes = (Attribute, count) =>
      names.reduce(
        (all, name) => all.setAttribute(name, new Attribute(new Float32Array(count).fill(0.2), 1)),
        box.clone(),
      );
    const perVertex = withAttributes(THREE.BufferAttribute, 24);
    const expected = await draw(stockMesh(perVertex, material, instances));
    const attributes = Object.fromEntries(names.map((name) => [name, { itemSize: 1, default: [0.2] }]));
    const compiles = [];
    for (const mesh of [
      ...bothClasses(box, material, instances, { attributes }),
      ...bothClasses(perVertex, material, instances),
    ]) {
      mesh.material = material.clone();
      await renderer.compileAsync(mesh, camera, scene);
      const first = await draw(mesh);
      compiles.push(first.compiles);
      same(mesh.name, first, expected);
      same(`${mesh.name} grown`, await draw(mesh.reserve(2000)), expected);
      await draw(Object.assign(mesh, { perObjectFrustumCulled: true }));
      same(`${mesh.name} culled`, await draw(mesh), expected);
    }
    return compiles;
  },
  (compiles) => assert.deepEqual(compiles, [0, 0, 0, 0]),
  { on: [GPU] },
);

drawn(
  'direct writes to a dynamic attribute show with no needsUpdate, as WebGPURenderer shows those of a stock mesh',
  async ({ DynamicInstancedMesh, THREE, box, draw, unlit }) => {
    const seen = [];
    for (const [Mesh, culled] of [[THREE.InstancedMesh], [DynamicInstancedMesh], [DynamicInstancedMesh, true]]) {
      const mesh = Object.assign(new Mesh(box, unlit, 1), { perObjectFrustumCulled: culled });
      const { array } = mesh.instanceMatrix.setUsage(THREE.DynamicDrawUsage);
      await draw(mesh);
      array[12] = 2;
      seen.push((await draw(mesh)).at(2)[0]);
    }
    return seen;
  },
  (seen) => assert.deepEqual(seen, [255, 255, 255]),
  { on: [GPU] },
);

drawn(
  'a renderer that does not work as expected gets one warning, and an unculled, correct picture',
  async ({ THREE, anotherStage, at, bothClasses, box, draw, renderer, same, scattered, stockMesh, tinted }) => {
    const warnings = [];
    console.warn = (message) => warnings.push(message);
    if (renderer.isWebGPURenderer) Object.defineProperty(renderer, '_compilationPromises', { value: undefined });
    else {
      const { renderBufferDirect } = renderer;
      renderer.renderBufferDirect = (...parameters) =>
        parameters[2].index?.isGLBufferAttribute || renderBufferDirect(...parameters);
    }
    const sound = await anotherStage();
    const stock = (instances) => {
      const tints = new Float32Array(instances.flatMap(({ attributes }) => attributes.tint));
      const geometry = box.clone().setAttribute('tint', new THREE.InstancedBufferAttribute(tints, 3));
      return sound.draw(stockMesh(geometry, tinted, instances));
    };
    const all = scattered(200, 6).map(({ matrix, color }) => ({ matrix, attributes: { tint: color.toArray() } }));
    for (const mesh of bothClasses(box, tinted, all.slice(0, 40), { attributes: { tint: { itemSize: 3 } } })) {
      mesh.perObjectFrustumCulled = true;
      const hidden = mesh.addInstance(at(0, 0, 9));
      mesh.setInstanceVisible(hidden, false);
      await draw(mesh);
      same(mesh.name, await draw(mesh), await stock(all.slice(0, 40)));
      for (const { matrix, attributes } of all.slice(40))
        mesh.setInstanceAttribute(mesh.addInstance(matrix), 'tint', attributes.tint);
      same(`${mesh.name} grown`, await draw(mesh), await stock(all));
    }
    const [plain] = bothClasses(box, new THREE.MeshBasicMaterial(), scattered(200, 6));
    same(
      'the first frame',
      await draw(Object.assign(plain, { sortObjects: true })),
      await sound.draw(stockMesh(box, plain.material, scattered(200, 6))),
    );
    return warnings.filter((message) => message.startsWith('myriad-mesh'));
  },
  (warnings) =>
    assert.match(warnings.join('|'), /^myriad-mesh: the Web\w+ of three.js r\d+ does not work as expected[^|]*$/),
  { on: [GL_172, GL, GPU] },
);
