// A crowd that is edited while it plays. The reference is a clone of the character with a mixer of its own.
import { drawnCrowd, ON_WEBGL } from './crowds.mjs';

drawnCrowd('clips, fades and poses go on through growth, removal, undo, snapshots and copies', async (kit) => {
  const { at, lambert, makeCharacter, makeWindmill, crowdOfSix, standing } = kit;
  const material = lambert(0xff8060);
  const crowd = crowdOfSix(makeCharacter({ materials: material }));
  const { clones, handles, mesh, model } = crowd;
  await crowd.checkPlaying('at first');
  crowd.play(handles[5], 'Wave', { fade: 4 });
  crowd.pose(handles[4], (bone) => bone('Spine').rotateZ(0.7));
  const saved = {};
  const edits = {
    growth() {
      saved.extras = Array.from({ length: 700 }, (_, i) => mesh.addInstance(model, at(500 + i, 0, 0)));
      for (const handle of saved.extras) mesh.playInstance(handle, 'Jump', { fade: 1 });
      saved.last = crowd.add(model, at(0.9, -1, 1), ['Walk', { time: 0.4, speed: -1 }]);
    },
    'removal of others'() {
      for (const handle of saved.extras) mesh.removeInstance(handle);
      crowd.remove(handles[0]);
      mesh.shrinkToFit();
    },
    'a new instance, which is at rest': () => crowd.add(model, standing(0)),
    'a take'() {
      saved.taken = [handles[1], handles[4], handles[5]].map((handle) => [
        handle,
        clones.get(handle),
        mesh.takeInstance(handle),
      ]);
      for (const [handle] of saved.taken) clones.delete(handle);
    },
    undo() {
      for (const [handle, clone, record] of saved.taken) {
        mesh.restoreInstance(record);
        clones.set(handle, clone);
      }
    },
    'a later model'() {
      saved.windmill = crowd.addModel(makeWindmill(material));
      crowd.add(saved.windmill, at(-0.9, -1, 1), ['Spin', { time: 0.5 }]);
    },
    'a model after that'() {
      crowd.remove(saved.last);
      crowd.add(crowd.addModel(makeCharacter({ detail: 0.5, materials: material })), at(0.9, -1, 1), ['Wave']);
    },
    removeModel: () => crowd.removeModel(saved.windmill),
    'a model in freed space'() {
      const windmill = makeWindmill(material);
      windmill.animations[0].tracks.pop();
      crowd.add(crowd.addModel(windmill), at(-0.9, -1, 1), ['Spin', { speed: -1 }]);
    },
    dispose: () => mesh.dispose(),
  };
  for (const [name, edit] of Object.entries(edits)) {
    edit();
    crowd.update(0.107);
    await crowd.check(name);
  }

  const other = crowdOfSix(makeCharacter({ detail: 0.3, materials: material }));
  await other.checkPlaying('another');
  other.update(5.3);
  other.mesh.copy(mesh);
  const copies = { clone: mesh.clone(), copy: other.mesh };
  crowd.update(0.13);
  for (const [name, shown] of Object.entries(copies)) {
    shown.update(0.13);
    await crowd.check(name, { shown, changed: name === 'clone' });
    shown.delete();
  }
  await crowd.check('after its copies are deleted', { changed: false });

  await crowd.checkPlaying('before a snapshot');
  for (const clip of ['Jump', 'Walk']) {
    crowd.play(handles[5], clip, { fade: 0.5 });
    crowd.update(0.2);
  }
  crowd.pose(handles[4], (bone) => bone('Spine').rotateZ(-0.7));
  const bytes = mesh.serialize();
  mesh.update(0.37);
  for (const handle of handles.slice(2)) mesh.playInstance(handle, 'Wave');
  mesh.removeInstance(handles[3]);
  await kit.draw(mesh, crowd.camera);
  mesh.deserialize(bytes);
  crowd.update(0.1);
  await crowd.check('a snapshot');
});

drawnCrowd(
  'a crowd comes back with a lost context, with what it was told meanwhile',
  async ({ draw, lambert, makeCharacter, renderer, crowdOfSix }) => {
    const crowd = crowdOfSix(makeCharacter({ materials: lambert(0xff8060) }));
    const event = (name) =>
      new Promise((resolve) => renderer.domElement.addEventListener(name, resolve, { once: true }));
    await crowd.checkPlaying('at first');
    crowd.pose(crowd.handles[4], (bone) => bone('Spine').rotateZ(0.7));
    await crowd.check('posed');
    const lost = event('webglcontextlost');
    renderer.forceContextLoss();
    await lost;
    crowd.play(crowd.handles[0], 'Wave', { fade: 0.5 });
    crowd.update(0.2);
    await draw(crowd.mesh, crowd.camera);
    renderer.forceContextRestore();
    await event('webglcontextrestored');
    renderer.setClearColor(0, 1);
    await crowd.check('restored');
  },
  { on: ON_WEBGL, allow: /Context (Lost|Restored)|CONTEXT_LOST_WEBGL/ },
);
