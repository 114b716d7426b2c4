import { BatchedInstancedMesh } from 'myriad-mesh/three';
import type * as THREE from 'three';
import { CLIPS, type ClipName } from './character.js';
import type { Person } from './Person.js';

/** The crowd as one mesh. Clips play on the GPU, so the main thread only says where each person is. */
export class BatchedPeople {
  readonly object = Object.assign(new BatchedInstancedMesh(), { castShadow: true, receiveShadow: true });
  readonly #models: number[];
  readonly #instances = new Map<Person, { handle: number; clip?: ClipName }>();

  constructor(characters: THREE.SkinnedMesh[]) {
    this.#models = characters.map((character) => this.object.addModel(character, { animations: CLIPS }));
  }

  show(people: Set<Person>, seconds: number, fade: number): void {
    const mesh = this.object;
    mesh.update(seconds);
    for (const [person, { handle }] of this.#instances) {
      if (people.has(person)) continue;
      mesh.removeInstance(handle);
      this.#instances.delete(person);
    }
    for (const person of people) {
      const instance = this.#instances.get(person) ?? { handle: mesh.addInstance(this.#models[person.outfit]) };
      this.#instances.set(person, instance);
      mesh.setInstanceMatrix(instance.handle, person.matrix);
      if (instance.clip === person.clip) continue;
      const { clip, clipTime: time, clipSpeed: speed } = person;
      mesh.playInstance(instance.handle, clip, { time, speed, fade: instance.clip ? fade : 0 });
      instance.clip = clip;
    }
  }

  dispose(): void {
    this.object.removeFromParent().dispose();
  }
}
