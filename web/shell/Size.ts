import { clamp, median } from './math.js';
import { checkbox, element, row } from './widgets.js';

export interface SizeOptions {
  label: string;
  least: number;
  start: number;
  most: number;
  /** What it is multiplied by while frames are fast. */
  growth?: number;
  /** False where a change of size is too costly or too distracting to happen by itself. */
  automatic?: boolean;
}

/** Frames in between leave the size alone, which includes those of a display that runs at 30 Hz. */
const FAST_MS = 18;
const SLOW_MS = 36;
const WINDOW_MS = 400;
const LEAST_SHARPNESS = 0.5;
const SHARPNESS_STEP = 0.125;
const SLIDER_STEPS = 1000;

/** How big a demo is. It follows the frame time until the slider is moved, or `?size=` is in the address. */
export class Size {
  readonly row: HTMLElement;
  readonly #options: SizeOptions;
  readonly #slider: HTMLInputElement;
  readonly #automatic = checkbox('Auto', true);
  #value = 0;
  #sharpness = 1;
  #frameTimes: number[] = [];

  constructor(options: SizeOptions) {
    const { label, least, start, most, automatic = true } = options;
    const oninput = (): void => this.fix(least * (most / least) ** (this.#slider.valueAsNumber / SLIDER_STEPS));
    this.#options = options;
    this.#slider = element('input', { type: 'range', max: String(SLIDER_STEPS), ariaLabel: label, oninput });
    this.row = row(label, this.#slider);
    if (automatic) this.row.append(this.#automatic.label);
    else this.#automatic.input.checked = false;
    const asked = Number(new URLSearchParams(location.search).get('size'));
    if (asked > 0) this.fix(asked);
    else this.#set(start);
  }

  get value(): number {
    return Math.round(this.#value);
  }

  /** The share of the screen's resolution to draw at. It gives way when even the least size is slow. */
  get sharpness(): number {
    return this.#sharpness;
  }

  fix(value: number): void {
    this.#sharpness = 1;
    this.hold();
    this.#set(value);
  }

  /** Stops following the frame time. */
  hold(): void {
    this.#automatic.input.checked = false;
  }

  adapt(frameTime: number): void {
    const times = this.#frameTimes;
    times.push(frameTime);
    if (times.length < 3 || times.reduce((sum, time) => sum + time) < WINDOW_MS) return;
    this.#frameTimes = [];
    if (!this.#automatic.input.checked) return;
    // The median ignores a single long frame, such as one that compiled a shader.
    const typical = median(times);
    if (typical < FAST_MS) {
      if (this.#sharpness < 1) this.#sharpness += SHARPNESS_STEP;
      else this.#set(this.#value * (this.#options.growth ?? 1.1));
    } else if (typical > SLOW_MS) {
      if (this.#value > this.#options.least) this.#set(this.#value * clamp(SLOW_MS / typical, 0.6, 0.95));
      else if (this.#sharpness > LEAST_SHARPNESS) this.#sharpness -= SHARPNESS_STEP;
    }
  }

  #set(value: number): void {
    const { least, most } = this.#options;
    this.#value = clamp(value, least, most);
    this.#slider.valueAsNumber = (SLIDER_STEPS * Math.log(this.#value / least)) / Math.log(most / least);
  }
}
