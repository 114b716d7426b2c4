import { Comparison } from './Comparison.js';
import { Message } from './Message.js';
import { type Figures, Panel } from './Panel.js';
import { Size, type SizeOptions } from './Size.js';
import { Choice, checkbox, element, row } from './widgets.js';

export type Backend = 'webgpu' | 'webgl2';

/** What draws on the canvas: myriad-mesh's renderer, or one of three.js's. */
export interface Surface {
  readonly info: { backend: Backend };
  setSize(width: number, height: number, pixelRatio: number): void;
  dispose(): void;
}

export interface Demo<Drawn extends Surface> {
  /** Called again with a new canvas whenever the backend is switched. */
  open(canvas: HTMLCanvasElement, backend: Backend | 'auto'): Promise<Drawn>;
  /** `seconds` since the last frame is 0 while paused. */
  frame(surface: Drawn, seconds: number): Figures;
}

const BACKEND_NAMES: Record<Backend, string> = { webgpu: 'WebGPU', webgl2: 'WebGL2' };
/** A slower machine sees slow motion, so that simulations stay stable. */
const LONGEST_STEP_SECONDS = 0.1;
const SMALL_SCREEN = matchMedia('(max-width: 700px)').matches;
const INPUT_EVENTS = ['click', 'input', 'keydown', 'pointerdown', 'pointerup', 'wheel', 'resize'];

/** A link to this page on the backend that is not `failed`. */
function linkToOther(failed: Backend): HTMLElement {
  const other = failed === 'webgpu' ? 'webgl2' : 'webgpu';
  const address = new URL(location.href);
  address.searchParams.set('backend', other);
  return element('a', { href: address.href }, `Open it with ${BACKEND_NAMES[other]}`);
}

/** What every demo page has: the canvas, the frame loop, the backend switch, the size slider and the panel. */
export class Shell {
  readonly stage = element('div', { id: 'stage' });
  readonly size: Size;
  readonly #about = document.querySelector('#about') as HTMLDetailsElement;
  readonly #message = new Message();
  readonly #paused = checkbox('Pause', matchMedia('(prefers-reduced-motion: reduce)').matches);
  readonly #card = element('details', { id: 'panel', className: 'card' }, element('summary', {}, 'Figures'));
  #comparison?: Comparison;
  #stale = true;

  constructor(size: SizeOptions) {
    this.size = new Size(size);
    // A small screen has room for one open card, and details that share a name close each other.
    if (!SMALL_SCREEN) this.#card.open = true;
    else for (const card of [this.#about, this.#card]) Object.assign(card, { open: false, name: 'card' });
    this.addControls(this.size.row);
    document.body.append(this.stage, element('div', { id: 'cards' }, this.#about, this.#message.element, this.#card));
    for (const type of INPUT_EVENTS) addEventListener(type, () => this.redraw(), { capture: true });
    addEventListener('pointermove', (event) => event.buttons && this.redraw());
    for (const type of ['error', 'unhandledrejection']) addEventListener(type, () => this.#apologise());
  }

  addControls(...rows: HTMLElement[]): void {
    // A small card scrolls, so there the controls come before the text.
    if (SMALL_SCREEN) this.#about.querySelector(':scope > p')?.before(...rows);
    else this.#about.append(...rows);
  }

  /** Adds the switch between myriad-mesh and stock three.js. Using it holds the size, so that both draw the same. */
  compare(): Comparison {
    const comparison = new Comparison(() => this.size.hold());
    this.#comparison = comparison;
    this.addControls(comparison.element);
    // Any other control, and any move of the camera, changes what is being timed.
    for (const type of ['pointerup', 'wheel']) this.stage.addEventListener(type, () => comparison.restart());
    for (const type of ['input', 'click']) {
      this.#about.addEventListener(type, ({ target }) => {
        if ((target as Element).matches('input, button:not(#comparison *)')) comparison.restart();
      });
    }
    return comparison;
  }

  say(text: string): void {
    this.#message.flash(text);
  }

  /** Asks for a frame even if paused. Input does so by itself. */
  redraw(): void {
    this.#stale = true;
  }

  async run<Drawn extends Surface>(demo: Demo<Drawn>): Promise<void> {
    let surface: Drawn | undefined;
    let sized = '';
    let switching = Promise.resolve();
    let lastFrame: number | undefined;

    // A canvas is bound to one API for good. The old one stays until the new one works; the meshes carry over.
    const open = async (backend: Backend | 'auto'): Promise<void> => {
      if (backend === surface?.info.backend) return;
      const canvas = element('canvas');
      try {
        const opened = await demo.open(canvas, backend);
        if (surface) surface.dispose();
        else this.#message.keep();
        surface = opened;
        sized = '';
        this.stage.querySelector('canvas')?.remove();
        this.stage.prepend(canvas);
        this.redraw();
      } catch (error) {
        console.info(error);
        // Left to choose, every demo tries WebGL2.
        const failed = backend === 'auto' ? 'webgl2' : backend;
        const sentence = `${BACKEND_NAMES[failed]} is not available in this browser.`;
        if (surface) this.say(sentence);
        else this.#message.keep(`${sentence} `, linkToOther(failed));
      }
      backends.show(surface?.info.backend);
    };
    const backends = new Choice<Backend>(Object.entries(BACKEND_NAMES) as [Backend, string][], (backend) => {
      switching = switching.then(() => open(backend));
    });
    this.#card.append(backends.row, row(this.#paused.label));
    const panel = new Panel(this.#card);

    const frame = (now: number): void => {
      const paused = this.#paused.input.checked;
      const frameTime = lastFrame === undefined ? undefined : now - lastFrame;
      lastFrame = undefined;
      if (surface && (this.#stale || !paused)) {
        this.#stale = false;
        lastFrame = now;
        const pixelRatio = Math.min(devicePixelRatio, 2) * this.size.sharpness;
        const size = [this.stage.clientWidth, this.stage.clientHeight, pixelRatio] as const;
        if (sized !== String(size)) {
          surface.setSize(...size);
          this.#comparison?.restart();
        }
        sized = String(size);
        if (frameTime && !paused) this.size.adapt(frameTime);
        const seconds = paused ? 0 : Math.min((frameTime ?? 0) / 1000, LONGEST_STEP_SECONDS);
        const start = performance.now();
        const figures = demo.frame(surface, seconds);
        const mainThread = performance.now() - start;
        panel.record(figures, mainThread, frameTime);
        if (this.#comparison) this.#comparison.paused = paused;
        if (frameTime && !paused) this.#comparison?.record(this.size.value, frameTime, mainThread);
      }
      requestAnimationFrame(frame);
    };

    const asked = new URLSearchParams(location.search).get('backend');
    switching = open(asked === 'webgpu' || asked === 'webgl2' ? asked : 'auto');
    await switching;
    requestAnimationFrame(frame);
  }

  /** The error itself is for developers, who find it in the console. */
  #apologise(): void {
    this.#message.keep('Something went wrong in this demo. ', element('a', { href: location.href }, 'Start again'));
  }
}
