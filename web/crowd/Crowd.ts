import { DynamicInstancedMesh } from 'myriad-mesh/three';
import * as THREE from 'three';
import { PERSONAL_SPACE, Person, type Place, placeAtGate, placeInSquare } from './Person.js';

const STARTLING_RADIUS = 7;
/** Centres closer than this have walked into each other. */
const COLLISION_DISTANCE = 0.4;

/** Who is where, and what they do. It is the same whichever side draws it. */
export class Crowd {
  readonly people = new Set<Person>();
  /** A dot for each person. It is never drawn: its spatial index finds a person's neighbours. */
  readonly dots = new DynamicInstancedMesh(new THREE.OctahedronGeometry(0.001), undefined, { count: 0 });
  avoiding = true;
  /** People who are in another's way now, and who have gone so far. */
  colliding = 0;
  left = 0;
  readonly #byHandle = new Map<number, Person>();
  readonly #reach = new THREE.Sphere();

  /** While `seconds` is 0, people come and go at once. */
  step(size: number, seconds: number): void {
    this.#resize(size, seconds === 0);
    for (const [handle, person] of this.#byHandle) {
      person.step(seconds);
      this.dots.setInstanceMatrix(handle, person.matrix);
    }
    this.#lookAround(seconds);
  }

  startle(place: Place): void {
    for (const person of this.#near(place, STARTLING_RADIUS)) person.startle(place);
  }

  #near({ x, z }: Place, distance: number): Person[] {
    this.#reach.center.set(x, 0, z);
    this.#reach.radius = distance;
    return Array.from(this.dots.querySphere(this.#reach), (handle) => this.#byHandle.get(handle) as Person);
  }

  #lookAround(seconds: number): void {
    this.colliding = 0;
    for (const person of this.people) {
      const others = this.#near(person, PERSONAL_SPACE).filter((other) => other !== person);
      if (others.some(({ x, z }) => Math.hypot(x - person.x, z - person.z) < COLLISION_DISTANCE)) this.colliding++;
      if (this.avoiding) for (const other of others) person.giveWay(other, 0, seconds);
    }
  }

  #resize(size: number, atOnce: boolean): void {
    let staying = 0;
    let replacements = 0;
    for (const [handle, person] of this.#byHandle) {
      if (!person.leaving && staying === size) person.leaving = true;
      if (!person.leaving) staying++;
      else if (person.presence > 0 && !(atOnce && this.people.size > size)) replacements++;
      else this.#remove(handle, person);
    }
    // Those who leave are replaced at a gate. A crowd that is made larger fills the square, some of it standing.
    for (; staying < size; staying++) {
      const start = replacements-- > 0 ? placeAtGate() : placeInSquare();
      const stops = replacements >= 0 ? [placeInSquare()] : [[placeInSquare()], [start], []][staying % 3];
      const person = new Person(start, [...stops, placeAtGate()]);
      person.presence = atOnce ? 1 : 0;
      this.people.add(person);
      this.#byHandle.set(this.dots.addInstance(), person);
    }
  }

  #remove(handle: number, person: Person): void {
    this.dots.removeInstance(handle);
    this.#byHandle.delete(handle);
    this.people.delete(person);
    this.left++;
  }
}
