import * as THREE from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { CLIPS } from './character.js';
import type { Person } from './Person.js';

interface Copy {
  mesh: THREE.SkinnedMesh;
  mixer: THREE.AnimationMixer;
  action?: THREE.AnimationAction;
}

/** The crowd in stock three.js: a SkinnedMesh, a skeleton and a mixer for each person. */
export class StockPeople {
  readonly object = new THREE.Group();
  readonly #characters: THREE.SkinnedMesh[];
  readonly #copies = new Map<Person, Copy>();

  constructor(characters: THREE.SkinnedMesh[]) {
    this.#characters = characters;
  }

  show(people: Set<Person>, seconds: number, fade: number): void {
    for (const [person, { mesh }] of this.#copies) {
      if (people.has(person)) continue;
      mesh.removeFromParent().skeleton.dispose();
      this.#copies.delete(person);
    }
    for (const person of people) {
      const copy = this.#copies.get(person) ?? this.#add(person);
      copy.mesh.matrix.copy(person.matrix);
      if (copy.action?.getClip().name === person.clip) copy.mixer.update(seconds);
      else this.#play(copy, person, fade);
    }
  }

  dispose(): void {
    this.show(new Set(), 0, 0);
    this.object.removeFromParent();
  }

  #add(person: Person): Copy {
    const mesh = clone(this.#characters[person.outfit]) as THREE.SkinnedMesh;
    mesh.matrixAutoUpdate = false;
    // All are in view or nearly so, and the first test would skin every vertex on the CPU.
    mesh.frustumCulled = false;
    const copy = { mesh, mixer: new THREE.AnimationMixer(mesh) };
    this.object.add(mesh);
    this.#copies.set(person, copy);
    return copy;
  }

  #play(copy: Copy, { clip, clipTime, clipSpeed: timeScale }: Person, fade: number): void {
    const action = copy.mixer.clipAction(THREE.AnimationClip.findByName(CLIPS, clip) as THREE.AnimationClip);
    Object.assign(action.reset().play(), { time: clipTime % action.getClip().duration, timeScale });
    if (copy.action && fade) action.crossFadeFrom(copy.action, fade);
    else copy.action?.stop();
    copy.action = action;
    copy.mixer.update(0);
  }
}
