/** The few form controls that the demos need. */

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function row(...children: (Node | string)[]): HTMLElement {
  return element('div', { className: 'row' }, ...children);
}

export function button(label: string, onclick: () => void): HTMLButtonElement {
  return element('button', { type: 'button', onclick }, label);
}

export function checkbox(label: string, checked: boolean): { label: HTMLElement; input: HTMLInputElement } {
  const input = element('input', { type: 'checkbox', checked });
  return { label: element('label', {}, input, ` ${label}`), input };
}

/** A row of buttons of which one is pressed. */
export class Choice<Value> {
  readonly row = row();
  readonly #buttons = new Map<Value, HTMLButtonElement>();
  readonly #choose: (value: Value) => void;

  constructor(options: [Value, string][], choose: (value: Value) => void) {
    this.#choose = choose;
    for (const [value, label] of options) this.add(value, label);
  }

  /** The button goes in `row`, unless another `parent` is given. */
  add(value: Value, label: string, parent = this.row): HTMLButtonElement {
    const added = button(label, () => {
      this.show(value);
      this.#choose(value);
    });
    this.#buttons.set(value, added);
    return parent.appendChild(added);
  }

  clear(): void {
    this.#buttons.clear();
    this.row.replaceChildren();
  }

  show(chosen: Value | undefined): void {
    for (const [value, each] of this.#buttons) each.ariaPressed = String(value === chosen);
  }
}
