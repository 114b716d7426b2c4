import { element } from './widgets.js';

const FLASH_MS = 7000;

/** The line at the foot of a demo that speaks to the visitor. */
export class Message {
  readonly element = element('div', { id: 'message', role: 'status' });
  #kept: (Node | string)[] = [];
  #timer = 0;

  /** Shows `content` for good. With none, the line goes away. */
  keep(...content: (Node | string)[]): void {
    this.#kept = content;
    this.element.replaceChildren(...content);
  }

  /** Shows `text` for a few seconds. */
  flash(text: string): void {
    this.element.textContent = text;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.element.replaceChildren(...this.#kept), FLASH_MS);
  }
}
