import { clamp, mix, type Triple } from './math.js';

export interface OrbitOptions {
  distance: number;
  /** Radians above the horizon: where it starts, and the range it keeps to. */
  pitch: number;
  pitchRange?: [number, number];
  yaw?: number;
  target?: Triple;
  fov?: number;
}

const RADIANS_PER_PIXEL = 0.005;
const TAP_PIXELS = 6;
const FLIGHT_SPEED = 5;

/** Where a camera is that circles a target. Dragging turns it; the wheel or a pinch zooms. */
export class Orbit {
  target: Triple;
  distance: number;
  yaw: number;
  pitch: number;
  /** A tap, or a click of the main button, that was no drag. `x` and `y` go from -1 to 1, with y up. */
  onTap?: (x: number, y: number, event: PointerEvent) => void;
  readonly #fov: number;
  readonly #stage: HTMLElement;
  readonly #pitchRange: [number, number];
  readonly #pointers = new Map<number, PointerEvent>();
  #zoom = 1;
  #travelled = 0;
  #destination?: { target: Triple; distance: number };

  constructor(stage: HTMLElement, options: OrbitOptions) {
    this.target = options.target ?? [0, 0, 0];
    this.distance = options.distance;
    this.yaw = options.yaw ?? 0;
    this.pitch = options.pitch;
    this.#fov = options.fov ?? 45;
    this.#stage = stage;
    this.#pitchRange = options.pitchRange ?? [0.08, 1.5];
    stage.addEventListener('pointerdown', (event) => this.#press(event));
    stage.addEventListener('pointermove', (event) => this.#move(event));
    stage.addEventListener('pointerup', (event) => this.#release(event));
    stage.addEventListener('pointercancel', (event) => this.#pointers.delete(event.pointerId));
    stage.addEventListener('contextmenu', () => this.#forgetMouse());
    stage.addEventListener('wheel', (event) => this.#wheel(event), { passive: false });
  }

  get aspect(): number {
    return Math.max(this.#stage.clientWidth, 1) / Math.max(this.#stage.clientHeight, 1);
  }

  get eye(): Triple {
    // On an upright screen it stands further back, to see as much from side to side.
    const distance = this.distance * this.#zoom * clamp(1 / this.aspect, 1, 2);
    const [x, y, z] = this.target;
    const flat = distance * Math.cos(this.pitch);
    return [
      x + flat * Math.sin(this.yaw),
      Math.max(y + distance * Math.sin(this.pitch), 1),
      z + flat * Math.cos(this.yaw),
    ];
  }

  get projection(): { fov: number; aspect: number; near: number; far: number } {
    const near = this.distance * this.#zoom * 0.02;
    return { fov: this.#fov, aspect: this.aspect, near, far: Math.max(this.distance * 100, 1000) };
  }

  /** Sets out for where a sphere fills the view. `fly` goes there. */
  frame(target: Triple, radius: number): void {
    this.distance *= this.#zoom;
    this.#zoom = 1;
    this.#destination = { target, distance: radius / Math.sin((this.#fov * Math.PI) / 360) };
  }

  /** While `seconds` is 0, it arrives at once. */
  fly(seconds: number): void {
    if (!this.#destination) return;
    const { target, distance } = this.#destination;
    const share = seconds ? 1 - Math.exp(-FLIGHT_SPEED * seconds) : 1;
    this.target = this.target.map((part, axis) => mix(part, target[axis], share)) as Triple;
    this.distance = mix(this.distance, distance, share);
  }

  #press(event: PointerEvent): void {
    this.#travelled = this.#pointers.size === 0 && event.button === 0 ? 0 : Infinity;
    this.#pointers.set(event.pointerId, event);
    this.#stage.setPointerCapture(event.pointerId);
  }

  #move(event: PointerEvent): void {
    const before = this.#pointers.get(event.pointerId);
    if (!before) return;
    this.#pointers.set(event.pointerId, event);
    const other = [...this.#pointers.values()].find((pointer) => pointer !== event);
    if (other) {
      const gap = ({ x, y }: PointerEvent): number => Math.max(Math.hypot(x - other.x, y - other.y), 1);
      this.#zoomBy(gap(before) / gap(event));
      return;
    }
    this.#travelled += Math.hypot(event.x - before.x, event.y - before.y);
    this.yaw -= (event.x - before.x) * RADIANS_PER_PIXEL;
    this.pitch = clamp(this.pitch + (event.y - before.y) * RADIANS_PER_PIXEL, ...this.#pitchRange);
  }

  #release(event: PointerEvent): void {
    if (!this.#pointers.delete(event.pointerId) || this.#travelled > TAP_PIXELS) return;
    this.onTap?.((event.x / this.#stage.clientWidth) * 2 - 1, 1 - (event.y / this.#stage.clientHeight) * 2, event);
  }

  /** A press that opens the menu is no tap. On macOS that may be the main button, with Control held. */
  #forgetMouse(): void {
    for (const [id, { pointerType }] of this.#pointers) if (pointerType === 'mouse') this.#pointers.delete(id);
  }

  #wheel(event: WheelEvent): void {
    event.preventDefault();
    this.#zoomBy(Math.exp(event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 0.001 : 0.03)));
  }

  #zoomBy(factor: number): void {
    this.#zoom = clamp(this.#zoom * factor, 0.1, 2.5);
  }
}
