// Crowds that are played twice: in a batched mesh, and as stock clones with a mixer each.
import * as THREE from 'three';
import { makeCharacter, referenceOf, throughGltf } from './characters.mjs';

const SIZE = 160;

/** Six places in two rows, one above the other, each turned and sized differently. */
function standing(i, mirror = 1) {
  const size = 0.9 + 0.04 * i;
  return new THREE.Matrix4().compose(
    new THREE.Vector3((i % 3) * 1.7 - 1.7, Math.floor(i / 3) * 2.3 - 2.3, -0.3 * i),
    new THREE.Quaternion().setFromEuler(new THREE.Euler(0, 0.5 * ((i + 1) % 4) - 0.8, 0)),
    new THREE.Vector3(mirror * size, size, size),
  );
}

/** The clip and options for each instance of `crowdOfSix`. Every time lies between two samples. */
const PLAYS = [
  ['Walk', { time: 0.225 }],
  ['Wave', { time: 0.59, speed: 1.25 }],
  ['Jump', { time: 0.29, speed: 0.5 }],
  ['Walk', { time: 0.708, speed: -0.75 }],
  ['Wave', { time: 0.91, speed: 0 }],
  ['Walk', { time: 0.392, speed: 2 }],
];

/** A model whose nodes are animated, with no bone and no skin. One of its sails is mirrored. */
function makeWindmill(material = new THREE.MeshStandardMaterial({ color: 0xe0d060 })) {
  const tower = new THREE.Mesh(new THREE.ConeGeometry(0.4, 1.3, 5).translate(0, 0.65, 0), material);
  const rotor = Object.assign(new THREE.Object3D(), { name: 'Rotor' });
  const sail = new THREE.BoxGeometry(0.7, 0.25, 0.1).rotateX(0.5).translate(0.45, 0.1, 0);
  const sails = ['Sail', 'Mirrored'].map((name) => Object.assign(new THREE.Mesh(sail, material), { name }));
  sails[1].scale.set(-1, 1.5, 1);
  rotor.position.set(0, 1.2, 0.4);
  const turns = [0, 1, 2, 3].flatMap((key) => [0, 0, Math.sin((key * Math.PI) / 3), Math.cos((key * Math.PI) / 3)]);
  const spin = new THREE.AnimationClip('Spin', 3, [
    new THREE.QuaternionKeyframeTrack('Rotor.quaternion', [0, 1, 2, 3], turns),
    new THREE.VectorKeyframeTrack('Sail.scale', [0, 1, 3], [1, 1, 1, 1.2, 2, 1, 1, 1, 1]),
  ]);
  return { scene: new THREE.Group().add(tower.add(rotor.add(...sails))), animations: [spin] };
}

function forMeshes(root, action) {
  root.traverse((object) => object.isMesh && action(object));
  return root;
}

export function crowdKit({ BatchedInstancedMesh, draw, perspective, renderer, same, unlike }) {
  const front = perspective([0.4, 1, 6.2]);
  renderer.setSize(SIZE, SIZE);

  class Crowd {
    characters = new Map();
    /** The reference for each handle. */
    clones = new Map();
    camera = front;
    beside = [];
    #lastExpected;

    constructor(options) {
      this.mesh = new BatchedInstancedMesh(undefined, { capacity: 2, ...options });
    }

    addModel(character, options) {
      const { scene, animations } = character;
      const model = this.mesh.addModel(scene, animations.length ? { animations, ...options } : options);
      this.characters.set(model, character);
      return model;
    }

    removeModel(model) {
      this.mesh.removeModel(model);
      for (const [handle, clone] of this.clones) if (clone.model === model) this.clones.delete(handle);
    }

    /** The clone is of `looksLike`. */
    add(model, matrix, [clip, options] = [], looksLike = this.characters.get(model)) {
      const handle = this.mesh.addInstance(model, matrix);
      this.clones.set(handle, { ...referenceOf(looksLike, matrix), model });
      if (clip) this.play(handle, clip, options);
      return handle;
    }

    remove(handle) {
      this.mesh.removeInstance(handle);
      this.clones.delete(handle);
    }

    play(handle, clip, options) {
      this.mesh.playInstance(handle, clip, options);
      this.clones.get(handle).play(clip, options);
    }

    /** `move` is given the clone's `bone`, and moves bones by hand. */
    pose(handle, move) {
      const { bone, hold } = this.clones.get(handle);
      move(bone);
      hold();
      this.mesh.setInstancePose(handle, bone('Body').skeleton);
    }

    update(seconds) {
      this.mesh.update(seconds);
      for (const clone of this.clones.values()) clone.update(seconds);
    }

    /** The clones, with the mesh's shadow flags unless they have `userData.shadows` of their own. */
    plain() {
      const { castShadow, receiveShadow } = this.mesh;
      const group = new THREE.Group();
      for (const { object } of this.clones.values())
        group.add(
          forMeshes(object, (mesh) => Object.assign(mesh, { castShadow, receiveShadow }, object.userData.shadows)),
        );
      return group;
    }

    /**
     * Compares `shown` with the clones. Unless `changed` is false, their picture must differ from that of the check
     * before, which proves that what happened since then shows.
     */
    async check(label, { shown = this.mesh, changed = true } = {}) {
      const actual = await draw([shown, ...this.beside], this.camera);
      const expected = await draw([this.plain(), ...this.beside], this.camera);
      same(label, actual, expected);
      if (changed && this.#lastExpected) unlike(`the effect of ${label}`, expected, this.#lastExpected);
      this.#lastExpected = expected;
      return actual;
    }

    /** Checks the rest pose, and then the first six instances, each with a clip, time and speed of its own. */
    async checkPlaying(label) {
      const handles = [...this.clones.keys()].slice(0, 6);
      for (const handle of handles) this.play(handle, null);
      await this.check(`${label}, at rest`, { changed: false });
      for (const [i, handle] of handles.entries()) this.play(handle, ...PLAYS[i]);
      return this.check(`${label}, playing`);
    }
  }

  /** Six instances at rest, of which the second and the last are mirrored. */
  function crowdOfSix(character = makeCharacter(), options = undefined) {
    const crowd = new Crowd(options);
    const model = crowd.addModel(character);
    const handles = PLAYS.map((_, i) => crowd.add(model, standing(i, i % 4 === 1 ? -1 : 1)));
    return Object.assign(crowd, { model, handles });
  }

  /** It takes the shadows of lights in front of the crowd. */
  const wall = new THREE.Mesh(new THREE.PlaneGeometry(7, 7).translate(0, 0, -2.5), new THREE.MeshLambertMaterial());
  wall.receiveShadow = true;

  const characters = { makeCharacter, makeWindmill, referenceOf, throughGltf };
  return { ...characters, Crowd, PLAYS, forMeshes, front, crowdOfSix, standing, wall };
}
