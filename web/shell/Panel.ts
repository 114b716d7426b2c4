import { element } from './widgets.js';

/** What a demo reports after each frame. */
export interface Figures {
  instances: number;
  capacity?: number;
  holes?: number;
  /** Bytes, in this frame. */
  uploaded?: number;
  /** Whatever else is worth a line, by label. Labels that end in "memory" are bytes. */
  more?: Record<string, number>;
}

type Format = (value: number) => string;

const FRAMES_SHOWN = 150;

const count: Format = (value) => Math.round(value).toLocaleString('en');
const milliseconds: Format = (value) => `${value.toFixed(1)} ms`;
const bytes: Format = (value) => {
  if (value < 1e3) return `${value} B`;
  return value < 1e6 ? `${(value / 1e3).toFixed(1)} kB` : `${(value / 1e6).toFixed(1)} MB`;
};

/** A labelled number and its recent past. */
class Figure {
  readonly line: HTMLElement;
  readonly history: number[] = [];
  readonly #data = element('data');

  constructor(
    label: string,
    readonly format: Format,
    readonly ink = '',
  ) {
    this.line = element('div', { className: 'figure' }, element('span', {}, label), this.#data);
    this.line.style.setProperty('--ink', ink);
  }

  /** Without a value, the line is hidden. */
  record(value?: number): void {
    this.line.hidden = value === undefined;
    if (value === undefined) return;
    if (this.history.push(value) > FRAMES_SHOWN) this.history.shift();
    this.#data.value = String(value);
    this.#data.textContent = this.format(value);
  }
}

/** Figures that share a scale. */
class Plot {
  readonly canvas = element('canvas', { width: 400, height: 68 });
  readonly #context = this.canvas.getContext('2d', { willReadFrequently: true }) as CanvasRenderingContext2D;

  constructor(readonly figures: Figure[]) {}

  draw(): void {
    this.canvas.hidden = this.figures.every(({ line }) => line.hidden);
    const context = this.#context;
    const { width, height } = this.canvas;
    const top = Math.max(1, ...this.figures.flatMap(({ history }) => history));
    context.clearRect(0, 0, width, height);
    context.lineWidth = 2.5;
    for (const { history, ink } of this.figures) {
      const x = (i: number): number => width * (1 - (history.length - 1 - i) / (FRAMES_SHOWN - 1));
      context.beginPath();
      for (const [i, value] of history.entries()) context.lineTo(x(i), height - 2 - (value / top) * (height - 8));
      context.strokeStyle = ink;
      context.stroke();
      context.lineTo(width, height);
      context.lineTo(x(0), height);
      context.fillStyle = `${ink}26`;
      context.fill();
    }
  }
}

/** Plots instances against capacity, holes, uploaded bytes, and the frame's time against the main thread's. */
export class Panel {
  readonly #instances = new Figure('Instances', count, '#5eead4');
  readonly #capacity = new Figure('Capacity', count, '#a5b4fc');
  readonly #holes = new Figure('Holes', count, '#fb7185');
  readonly #uploaded = new Figure('Uploaded', bytes, '#fbbf24');
  readonly #frameTime = new Figure('Frame time', milliseconds, '#7dd3fc');
  readonly #mainThread = new Figure('Main thread', milliseconds, '#f0abfc');
  readonly #plots = [
    [this.#instances, this.#capacity],
    [this.#holes],
    [this.#uploaded],
    [this.#frameTime, this.#mainThread],
  ].map((figures) => new Plot(figures));
  readonly #more = new Map<string, Figure>();

  constructor(readonly parent: HTMLElement) {
    for (const { figures, canvas } of this.#plots) parent.append(...figures.map(({ line }) => line), canvas);
  }

  /** `frameTime` is unknown for a frame that follows a pause. */
  record({ instances, capacity, holes, uploaded, more = {} }: Figures, mainThread: number, frameTime?: number): void {
    this.#instances.record(instances);
    this.#capacity.record(capacity);
    this.#holes.record(holes);
    this.#uploaded.record(uploaded);
    if (frameTime !== undefined) this.#frameTime.record(frameTime);
    this.#mainThread.record(mainThread);
    for (const [label, figure] of this.#more) if (!(label in more)) this.#drop(label, figure);
    for (const [label, value] of Object.entries(more)) (this.#more.get(label) ?? this.#add(label)).record(value);
    for (const plot of this.#plots) plot.draw();
  }

  #add(label: string): Figure {
    const figure = new Figure(label, label.endsWith('memory') ? bytes : count);
    this.#more.set(label, figure);
    this.parent.append(figure.line);
    return figure;
  }

  #drop(label: string, figure: Figure): void {
    this.#more.delete(label);
    figure.line.remove();
  }
}
