// A BatchedInstancedMesh that changes between frames, or during one. The reference is the same scene of plain meshes.
import assert from 'node:assert/strict';
import { BATCHED, drawn } from './harness.mjs';

drawn(
  'each edit of a batched mesh shows in the next frame',
  async ({ THREE, BatchedInstancedMesh, at, box, checker, ground, lambert, trackerOf, likePlain, placeOf, ...kit }) => {
    const tracker = trackerOf([lambert(0xff8060), lambert(0x60ff80)]);
    const { mesh, instances } = tracker;
    const [models, handles] = [mesh.models(), mesh.handles()];
    const ball = new THREE.SphereGeometry(0.7, 20, 14);
    const painted = new THREE.TorusKnotGeometry(0.5, 0.2, 16, 4);
    painted.setAttribute('color', painted.attributes.normal.clone());
    const saved = {};
    mesh.castShadow = kit.sun.castShadow = true;
    const edits = {
      move() {
        mesh.setInstanceMatrix(handles[0], at(-3, 1, 0));
        instances.get(handles[0]).matrix = at(-3, 1, 0);
      },
      'first mirrored instance': () => tracker.add(models[1], placeOf(1).setPosition(1, 1.5, 1)),
      'first colour': () => tracker.add(models[0], at(-1, 1.5, 1), new THREE.Color(0.2, 0.3, 1)),
      growth() {
        for (let i = 0; i < 700; i++) tracker.add(models[i % 3], at(i < 699 ? 500 + i : 3, 1, -1));
      },
      removal() {
        for (const handle of [...instances.keys()].slice(11)) tracker.remove(handle);
        tracker.remove(handles[7]);
        mesh.shrinkToFit();
      },
      setInstanceModel() {
        mesh.setInstanceModel(handles[8], models[0]);
        instances.get(handles[8]).model = models[0];
      },
      'a larger model': () => tracker.add(tracker.addModel([{ geometry: ball }]), at(0, 0, 3)),
      removeModel: () => tracker.removeModel(models[2]),
      'a model in freed space': () => tracker.add(tracker.addModel([{ geometry: box.clone() }]), at(2, 0, 3)),
      'first part with a matrix': () =>
        tracker.add(tracker.addModel([{ geometry: box, matrix: placeOf(5) }, { geometry: ball }]), at(0, 2, -2)),
      'a vertex attribute': () =>
        tracker.add(
          tracker.addModel([{ geometry: painted, material: lambert(0xffffff, { vertexColors: true }) }]),
          at(-2, 0, 3),
        ),
      'an instance attribute, and a take'() {
        mesh.addAttribute('age', { itemSize: 2 });
        Object.assign(saved, { bytes: mesh.serialize(), instances: new Map(instances) });
        saved.record = mesh.takeInstance(handles[6]);
        instances.delete(handles[6]);
      },
      undo() {
        mesh.restoreInstance(saved.record);
        instances.set(handles[6], saved.instances.get(handles[6]));
      },
      'dispose, and fewer'() {
        mesh.dispose();
        for (const i of [1, 3, 4]) tracker.remove(handles[i]);
      },
      deserialize() {
        mesh.deserialize(saved.bytes);
        for (const [handle, instance] of saved.instances) instances.set(handle, instance);
      },
      'a hidden instance'() {
        mesh.removeAttribute('age');
        mesh.setInstanceVisible(handles[4], false);
        instances.delete(handles[4]);
      },
      "the mesh's material"() {
        mesh.material = lambert(0xffffff, { map: checker([255, 255, 0, 255], [0, 0, 90, 255]) });
      },
    };
    const beside = [ground];
    let unlikeThis = await likePlain('at first', tracker.plain(), { mesh, beside });
    for (const [name, edit] of Object.entries(edits)) {
      edit();
      unlikeThis = await likePlain(name, tracker.plain(), { mesh, beside, unlikeThis });
    }
    const [clone, other] = [mesh.clone(), trackerOf([lambert(0x4040ff)])];
    await likePlain('another', other.plain(), { mesh: other.mesh });
    other.mesh.copy(mesh);
    const plain = tracker.plain();
    mesh.delete();
    await likePlain('clone', plain, { mesh: clone, beside });
    await likePlain('copy', plain, { mesh: other.mesh, beside });
    await likePlain('deleted', new THREE.Group(), { mesh, beside });
    await likePlain('empty', new THREE.Group(), { mesh: new BatchedInstancedMesh(), beside });
  },
  undefined,
  BATCHED,
);

drawn(
  "a subset draws a batched mesh's instances in its place, with its own material and settings",
  async ({ THREE, at, ground, lambert, trackerOf, likePlain, sun }) => {
    const tracker = trackerOf([lambert(0xff8060), lambert(0x60ff80)]);
    const { mesh } = tracker;
    const handles = mesh.handles();
    const subset = mesh.createSubset([handles[4], handles[6], handles[8]]);
    const options = { mesh: new THREE.Group().add(subset, mesh), beside: [ground] };
    const check = async (label, ofChosen) => {
      const plain = tracker.plain();
      for (const i of [4, 6, 8]) Object.assign(plain.children[i], ofChosen);
      options.unlikeThis = await likePlain(label, plain, options);
    };
    mesh.castShadow = sun.castShadow = true;
    await check('as they were');
    const material = lambert(0x4040ff);
    subset.material = material;
    await check('a material', { material });
    subset.castShadow = false;
    await check('no shadow', { material, castShadow: false });
    subset.layers.set(2);
    await check('another layer', { visible: false });
    subset.layers.set(0);
    mesh.setInstanceMatrix(handles[4], at(0, 2, 0));
    tracker.instances.get(handles[4]).matrix = at(0, 2, 0);
    await check('an edit', { material, castShadow: false });
    subset.dispose();
    await check('given back');
  },
  undefined,
  BATCHED,
);

drawn(
  'hooks may edit, empty or delete a batched mesh in the middle of a frame, or throw',
  async ({ THREE, above, at, draw, ground, lambert, trackerOf, likePlain, nodes, sun }) => {
    const ball = new THREE.SphereGeometry(0.7, 20, 14);
    const actions = {
      grow(tracker) {
        const model = tracker.addModel([{ geometry: ball, material: lambert(0x4040ff), matrix: at(0, 1, 0) }]);
        for (let i = 0; i < 700; i++) tracker.add(model, at(i ? 500 + i : 3, 0, 0).scale(new THREE.Vector3(-1, 1, 1)));
      },
      removeModels(tracker) {
        for (const model of tracker.mesh.models()) tracker.removeModel(model);
      },
      dispose: ({ mesh }) => mesh.dispose(),
      copy(tracker) {
        const other = trackerOf([lambert(0x4040ff)]);
        other.mesh.castShadow = true;
        tracker.mesh.copy(other.mesh);
        Object.assign(tracker, { shapes: other.shapes, instances: other.instances });
      },
      delete({ mesh, instances }) {
        mesh.delete();
        instances.clear();
      },
    };
    const materials = [lambert(0xff8060), lambert(0x60ff80)];
    const callers = new Set();
    sun.castShadow = true;
    for (const hook of ['onBeforeRender', 'onAfterRender', 'onBeforeShadow']) {
      for (const [name, action] of Object.entries(actions)) {
        const tracker = trackerOf(materials);
        const { mesh } = tracker;
        let runs = 0;
        mesh.castShadow = true;
        await draw([mesh, ground], above);
        mesh[hook] = function () {
          callers.add(this === mesh);
          if (runs++ === 0) action(tracker);
        };
        await draw([mesh, ground], above);
        callers.add(runs > 0);
        await likePlain(`${name} in ${hook}`, tracker.plain(), { mesh, beside: [ground] });
        mesh.delete();
      }
    }
    if (nodes) return [...callers];

    const tracker = trackerOf([lambert(0xff8060)]);
    const { mesh } = tracker;
    for (const thrower of ['onBeforeCompile', 'onBeforeRender']) {
      mesh.material[thrower] = () => {
        throw new Error('mine');
      };
      callers.add(await draw(mesh, above).catch(({ message }) => message === 'mine'));
      delete mesh.material[thrower];
      tracker.remove(mesh.handles()[0]);
      await likePlain(`after a throw in ${thrower}`, tracker.plain(), { mesh });
    }
    return [...callers];
  },
  (callers) => assert.deepEqual(callers, [true]),
  BATCHED,
);

drawn(
  "a batched mesh is drawn through Vue's reactive Proxy",
  async ({ THREE, at, ground, lambert, trackerOf, likePlain, sun }) => {
    const { reactive } = await import('/tests/three/packages/node_modules/vue/dist/vue.esm-browser.prod.js');
    const tracker = trackerOf([lambert(0xff8060), lambert(0x60ff80)]);
    const mesh = reactive(tracker.mesh);
    const beside = [ground];
    tracker.mesh = mesh;
    mesh.castShadow = sun.castShadow = true;
    const unlikeThis = await likePlain('at first', tracker.plain(), { mesh, beside });
    const handle = tracker.add(tracker.addModel([{ geometry: new THREE.SphereGeometry(0.8) }]), at(0, 2, 0));
    const both = new THREE.Group().add(mesh, reactive(mesh.createSubset([handle])));
    await likePlain('edited', tracker.plain(), { mesh: both, beside, unlikeThis });
  },
  undefined,
  BATCHED,
);
