import * as THREE from 'three';
import { between, clamp, mix, oneOf, smoothstep, TURN } from '../shell/math.js';
import type { ClipName } from './character.js';
import { FOUNTAIN_RADIUS, GATE_WIDTH, GATES, SQUARE_RADIUS } from './square.js';

export interface Place {
  x: number;
  z: number;
}

/** Metres between two people's centres at which they begin to give way. */
export const PERSONAL_SPACE = 1.5;
export const OUTFITS = 24;
const SHOULDER_WIDTH = 0.75;
const RUNNING_SPEED = 5.5;
/** The metres a second that the walk's clip is made for. */
const WALKING_SPEED = 1.7;

const scale = new THREE.Vector3();

export function placeInSquare(): Place {
  const radius = Math.sqrt(between((FOUNTAIN_RADIUS + 1) ** 2, (SQUARE_RADIUS - 2) ** 2));
  const angle = between(0, TURN);
  return { x: radius * Math.sin(angle), z: radius * Math.cos(angle) };
}

export function placeAtGate(): Place {
  const spread = (0.4 * GATE_WIDTH) / SQUARE_RADIUS;
  const angle = (Math.floor(between(0, GATES)) / GATES) * TURN + between(-spread, spread);
  return { x: SQUARE_RADIUS * Math.sin(angle), z: SQUARE_RADIUS * Math.cos(angle) };
}

/** Walks to somewhere in the square, stands or waves for a while, and leaves by a gate. */
export class Person implements Place {
  x: number;
  z: number;
  heading: number;
  clip: ClipName = 'walk';
  /** Seconds into the clip, so that a side that takes over can go on from there. */
  clipTime = between(0, 4);
  /** From 0 to 1: people grow in when they come and shrink away when they go. */
  presence = 0;
  leaving = false;
  readonly matrix = new THREE.Matrix4();
  readonly outfit = Math.floor(between(0, OUTFITS));
  readonly #height = between(0.88, 1.08);
  readonly #pace = between(1.3, 2.1);
  readonly #route: Place[];
  /** Seconds until the person walks on, while the clip is another. */
  #pause = 0;
  #threat: Place = this;
  #vx = 0;
  #vz = 0;

  constructor(start: Place, route: Place[]) {
    this.x = start.x;
    this.z = start.z;
    this.#route = route;
    this.heading = route[0] === start ? between(0, TURN) : Math.atan2(route[0].x - start.x, route[0].z - start.z);
  }

  get clipSpeed(): number {
    return this.#pace / WALKING_SPEED;
  }

  wave(): void {
    this.#interrupt('wave', between(3, 4));
  }

  startle(threat: Place): void {
    this.#threat = threat;
    this.#interrupt('run', between(1.2, 2));
  }

  /** Keeps clear of a round obstacle, and passes it on the right. */
  giveWay(other: Place, radius: number, seconds: number): void {
    const [dx, dz] = [this.x - other.x, this.z - other.z];
    const distance = Math.hypot(dx, dz) || 1;
    const gap = distance - radius;
    if (gap > PERSONAL_SPACE) return;
    const [awayX, awayZ] = [dx / distance, dz / distance];
    const urge = 9 * (1 - Math.max(gap, 0) / PERSONAL_SPACE) * seconds;
    const headOn = Math.max(-awayX * Math.sin(this.heading) - awayZ * Math.cos(this.heading), 0);
    this.#vx += urge * (0.6 * awayX + headOn * awayZ);
    this.#vz += urge * (0.6 * awayZ - headOn * awayX);
    const overlap = Math.max(SHOULDER_WIDTH - gap, 0) * Math.min(10 * seconds, 1);
    this.x += awayX * overlap;
    this.z += awayZ * overlap;
  }

  step(seconds: number): void {
    this.#decide(seconds);
    this.#move(seconds);
    this.clipTime += this.clipSpeed * seconds;
    this.presence = clamp(this.presence + (this.leaving ? -3 : 3) * seconds, 0, 1);
    // A matrix with a scale of 0 has no inverse, which a SkinnedMesh needs.
    scale.setScalar(this.#height * Math.max(smoothstep(0, 1, this.presence), 0.01));
    this.matrix.makeRotationY(this.heading).scale(scale).setPosition(this.x, 0, this.z);
  }

  #interrupt(clip: ClipName, seconds: number): void {
    this.clip = clip;
    this.#pause = seconds;
  }

  #decide(seconds: number): void {
    this.#pause -= seconds;
    if (this.#pause > 0) return;
    this.clip = 'walk';
    const goal = this.#route[0];
    if (Math.hypot(goal.x - this.x, goal.z - this.z) > 2) return;
    if (this.#route.length === 1) {
      this.leaving = true;
      return;
    }
    this.#route.shift();
    this.#interrupt(oneOf<ClipName>(['idle', 'wave']), between(2, 8));
  }

  #move(seconds: number): void {
    const fleeing = this.clip === 'run';
    const goal = this.#route[0];
    const dx = fleeing ? this.x - this.#threat.x : goal.x - this.x;
    const dz = fleeing ? this.z - this.#threat.z : goal.z - this.z;
    const distance = Math.hypot(dx, dz) || 1;
    const wanted = fleeing ? RUNNING_SPEED : this.clip === 'walk' ? this.#pace : 0;
    const ease = 1 - Math.exp(-3 * seconds);
    this.#vx = mix(this.#vx, (dx / distance) * wanted, ease);
    this.#vz = mix(this.#vz, (dz / distance) * wanted, ease);
    this.giveWay({ x: 0, z: 0 }, FOUNTAIN_RADIUS, seconds);
    this.x += this.#vx * seconds;
    this.z += this.#vz * seconds;
    const inside = Math.min(SQUARE_RADIUS / Math.hypot(this.x, this.z), 1);
    this.x *= inside;
    this.z *= inside;

    const turn = Math.atan2(this.#vx, this.#vz) - this.heading;
    this.heading += (turn - TURN * Math.round(turn / TURN)) * Math.min(4 * wanted * seconds, 1);
  }
}
