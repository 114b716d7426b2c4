// Playing clips on a BatchedInstancedMesh. The reference is a clone of the character with a mixer of its own.
import { ALL, drawnCrowd } from './crowds.mjs';

drawnCrowd(
  'each instance plays its own clip at its own time and speed, holds a last frame, and is still smooth after a day',
  async ({ THREE, crowdOfSix }) => {
    const crowd = crowdOfSix();
    const { handles, mesh } = crowd;
    await crowd.checkPlaying('at first');
    // The first step is shorter than a sample, and the last goes round every clip.
    for (const seconds of [0.008, 0.3, 3.21]) {
      crowd.update(seconds);
      await crowd.check(`${seconds} s later`);
    }

    const once = [
      ['Jump', { time: 0.2 }],
      ['Jump', { time: 0.6, speed: -1 }],
      ['Wave', { time: 1, speed: 2 }],
    ];
    for (const [i, handle] of handles.entries()) crowd.play(handle, once[i % 3][0], { ...once[i % 3][1], loop: false });
    crowd.update(0.05);
    await crowd.check('before the end');
    crowd.update(0.9);
    await crowd.check('past the end');
    crowd.update(7.3);
    await crowd.check('long past the end', { changed: false });

    await crowd.checkPlaying('again');
    crowd.play(handles[4], 'Jump', { loop: false });
    for (const seconds of [86400.1, 0.0117, 0.0117, 0.0117]) {
      crowd.update(seconds);
      await crowd.check(`a day on, after ${seconds} s`);
    }
    for (const handle of handles) crowd.play(handle, 'Walk', { time: 0.1, fade: 0.1 });
    crowd.update(0.0351);
    await crowd.check('a fade after a day');

    const [clips, times, speeds] = [
      [2, -1, 0, 1, 1, 0],
      [0.1, 0, 0.3, 0.5, 0.8, 0.9],
      [1, 1, -1, 0.5, 0, 2],
    ];
    const { animations } = crowd.characters.get(crowd.model);
    mesh.updateInstances(handles, { clips, times, speeds });
    for (const [i, handle] of handles.entries())
      crowd.clones.get(handle).play(animations[clips[i]]?.name ?? null, { time: times[i], speed: speeds[i] });
    crowd.update(0.11);
    await crowd.check('in bulk');

    const stretch = new THREE.Vector3(1.4, 0.7, 0.6);
    for (const handle of handles) mesh.setInstanceMatrix(handle, crowd.clones.get(handle).object.matrix.scale(stretch));
    crowd.update(0);
    await crowd.check('stretched');
  },
  { on: ALL },
);

drawnCrowd('cross-fades and poses blend as in the mixer, and a fade that is interrupted does not jump', async (kit) => {
  const crowd = kit.crowdOfSix();
  const { handles } = crowd;
  // The clock is kept in two parts, and the first fade runs across a carry from one to the other.
  const { MYR_CLOCK_STEP } = await import('/dist/generated/abi.js');
  crowd.update(MYR_CLOCK_STEP - 0.3);
  await crowd.checkPlaying('at first');
  crowd.play(handles[4], null);
  const next = ['Wave', 'Jump', 'Walk', null, 'Walk', 'Walk'];
  const fadeAll = (shift, fade) => {
    for (const [i, handle] of handles.entries())
      crowd.play(handle, next[(i + shift) % 6], { time: 0.1 * i, speed: i === 2 ? -1 : 1, loop: i !== 1, fade });
  };
  const step = (label, seconds) => {
    crowd.update(seconds);
    return crowd.check(label);
  };
  const before = await crowd.check('one at rest');
  fadeAll(0, 0.8);
  kit.same('the start of a fade', await crowd.check('starting', { changed: false }), before);
  await step('a quarter of the way', 0.205);
  await step('most of the way', 0.4);
  const midway = await step('back to midway', -0.2);
  fadeAll(1, 0.5);
  kit.same('an interruption', await crowd.check('interrupted', { changed: false }), midway);
  await step('after the interruption', 0.19);
  fadeAll(3, 0.25);
  await step('after a second interruption', 0.12);
  await step('after the fade', 0.31);

  for (const [i, handle] of handles.slice(1).entries()) {
    crowd.pose(handle, (bone) => {
      bone('Spine').rotateZ(0.2 * i - 0.5);
      bone('ArmL').rotateX(1.5);
      bone('Head').scale.setScalar(1.3);
      bone('LegR').position.x -= 15;
    });
  }
  crowd.play(handles[0], 'Walk');
  await crowd.check('posed');
  await step('posed, while one plays', 0.4);
  crowd.pose(handles[2], (bone) => bone('Hips').rotateZ(1));
  await crowd.check('posed again');
  fadeAll(2, 0.6);
  await step('fading out of the poses', 0.28);
  crowd.pose(handles[0], (bone) => bone('Spine').rotateZ(0.8));
  await step('posed during a fade', 0.1);
  await step('out of the poses', 0.5);
});
