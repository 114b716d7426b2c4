// The kinds of animated model, and their bounds. The reference is a clone of each with a mixer of its own.
import assert from 'node:assert/strict';
import { drawnCrowd } from './crowds.mjs';

drawnCrowd(
  'characters from a glTF file, animated nodes and static models share a mesh and a material, and toGroup poses them',
  async ({ THREE, Crowd, makeCharacter, makeWindmill, standing, throughGltf }) => {
    const material = new THREE.MeshStandardMaterial({ color: 0xffc080 });
    const rock = new THREE.Mesh(new THREE.IcosahedronGeometry(0.6).translate(0, 1, 0), material);
    const crowd = new Crowd();
    const still = crowd.addModel({ scene: new THREE.Group().add(rock), animations: [] });
    crowd.add(still, standing(0));
    await crowd.check('before any animated model');

    const loaded = crowd.addModel(await throughGltf(makeCharacter()));
    const coarse = makeCharacter({ detail: 0.5, materials: material });
    coarse.animations.reverse();
    // Its rest pose is not the one in which it was bound.
    coarse.scene.getObjectByName('Spine').rotateZ(0.5);
    const [other, windmill] = [crowd.addModel(coarse), crowd.addModel(makeWindmill(material))];
    const handles = [loaded, other, windmill, loaded, windmill].map((model, i) =>
      crowd.add(model, standing(i + 1, i > 2 ? -1 : 1)),
    );
    await crowd.check('at rest');
    for (const [i, clip] of ['Walk', 'Walk', 'Spin', 'Jump', 'Spin'].entries())
      crowd.play(handles[i], clip, { time: 0.07 * i });
    crowd.update(0.31);
    await crowd.check('playing');
    for (const [i, clip] of ['Wave', 'Jump', null].entries()) crowd.play(handles[i], clip, { fade: 0.5 });
    crowd.update(0.27);
    await crowd.check('fading');
    await crowd.check('toGroup', { shown: crowd.mesh.toGroup(), changed: false });
  },
);

drawnCrowd('levels and shadow shapes follow the pose of their model', async (kit) => {
  const { THREE, Crowd, PLAYS, forMeshes, lambert, makeCharacter, referenceOf, standing, sun, wall } = kit;
  const fine = makeCharacter({ materials: lambert(0xff8060) });
  const coarse = makeCharacter({ detail: 0.5, materials: lambert(0x60ff80) });
  const trunkOnly = makeCharacter({ detail: 0.3, materials: lambert(0x6080ff) });
  forMeshes(trunkOnly.scene, (mesh) => Object.assign(mesh, { visible: mesh.name === 'Body' }));
  const { geometry, material } = trunkOnly.scene.getObjectByName('Body');
  const onSameSkeleton = new THREE.SkinnedMesh(geometry, material);
  onSameSkeleton.bind(fine.scene.getObjectByName('Body').skeleton, new THREE.Matrix4());

  const crowd = new Crowd();
  const levels = [
    { shape: coarse.scene, distance: 25 },
    { shape: onSameSkeleton, distance: 35 },
  ];
  const model = crowd.addModel(fine, { levels });
  crowd.camera = kit.flatCamera();
  for (let i = 0; i < 6; i++)
    crowd.add(model, kit.at(0, 0, -10 * (i % 3)).multiply(standing(i)), [], [fine, coarse, trunkOnly][i % 3]);
  await crowd.checkPlaying('levels');
  for (const handle of crowd.clones.keys()) crowd.play(handle, 'Jump', { fade: 0.5 });
  crowd.update(0.25);
  await crowd.check('levels in a fade');

  const shaded = Object.assign(new Crowd(), { beside: [wall] });
  const unseen = new THREE.MeshBasicMaterial({ colorWrite: false, depthWrite: false });
  const casters = [coarse, trunkOnly];
  const models = [coarse.scene, onSameSkeleton].map((shadow) => shaded.addModel(fine, { shadow }));
  sun.position.set(2, 1, 6);
  shaded.mesh.castShadow = sun.castShadow = true;
  for (const [i, play] of PLAYS.entries()) {
    const handle = shaded.add(models[i % 2], standing(i), play);
    const caster = referenceOf(casters[i % 2], standing(i));
    caster.play(...play);
    forMeshes(caster.object, (mesh) => Object.assign(mesh, { material: unseen }));
    shaded.clones.get(handle).object.userData.shadows = { castShadow: false };
    shaded.clones.set(-handle, caster);
  }
  await shaded.check('shadow shapes');
  shaded.update(0.3);
  await shaded.check('shadow shapes, later');
});

drawnCrowd(
  'a limb in view is drawn while the rest pose is out of view: in a clip, a fade and a far pose',
  async ({ THREE, Crowd, at, draw, lambert, makeCharacter }) => {
    const atRest = [];
    /** Looks at the square around a point, with the square's base turned by `roll`. */
    const watch = async (crowd, x, y, half, roll = 0) => {
      crowd.camera = new THREE.OrthographicCamera(-half, half, half, -half, 0.1, 100);
      crowd.camera.position.set(x, y, 20);
      crowd.camera.rotation.z = roll;
      atRest.push((await draw([crowd.mesh, crowd.plain()], crowd.camera)).covered);
    };
    const character = makeCharacter({ materials: lambert(0xff8060) });
    const hips = character.scene.getObjectByName('Hips');
    const away = hips.parent.worldToLocal(new THREE.Vector3(20, 0.95, 0));
    const travel = new THREE.VectorKeyframeTrack('Hips.position', [0, 1], [...hips.position, ...away]);
    const travelling = { ...character, animations: [new THREE.AnimationClip('Travel', 1, [travel])] };

    const crowd = new Crowd();
    const waving = crowd.add(crowd.addModel(character), at(0, 0, 0));
    await watch(crowd, -1.06, 2.2, 0.3, 0.73);
    crowd.play(waving, 'Wave');
    crowd.update(0.75);
    await crowd.check('a raised hand');

    const traveller = crowd.add(crowd.addModel(travelling), at(0, 10, 0));
    await watch(crowd, 18, 11, 1.2);
    crowd.play(traveller, 'Travel', { time: 0.9, speed: 0 });
    await crowd.check('a clip that travels');

    await watch(crowd, -60, 1, 1.2);
    crowd.pose(waving, (bone) => {
      bone('Hips').position.copy(bone('Armature').worldToLocal(new THREE.Vector3(-60, 1, 0)));
    });
    await crowd.check('a far pose');
    await watch(crowd, -30.4, 1, 1.2);
    crowd.play(waving, 'Walk', { fade: 1 });
    crowd.update(0.5);
    await crowd.check('on the way back from it');

    // Half way between two poses, a long boom reaches further to the right than in either.
    const boom = new THREE.Mesh(new THREE.BoxGeometry(10, 0.4, 0.4).translate(5, 0, 0), lambert(0x60ff80));
    Object.assign(boom, { name: 'Boom' }).rotation.z = -1.2;
    const raised = new THREE.QuaternionKeyframeTrack('Boom.quaternion', [0], [0, 0, Math.sin(0.6), Math.cos(0.6)]);
    const crane = { scene: new THREE.Group().add(boom), animations: [new THREE.AnimationClip('Up', 1, [raised])] };
    const lifting = crowd.add(crowd.addModel(crane), at(0, -40, 0));
    await watch(crowd, 10, -40, 1);
    crowd.play(lifting, 'Up', { fade: 1 });
    crowd.update(0.5);
    await crowd.check('a fade that swings wide');
    return atRest;
  },
  { verify: (atRest) => assert.deepEqual(atRest, [0, 0, 0, 0, 0]) },
);
