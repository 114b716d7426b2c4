import * as THREE from 'three';
import { button, element, row } from '../shell/widgets.js';

const SWATCHES = { White: '#ffffff', Pink: '#f59ab8', Orange: '#f2a33c', Green: '#7cc242', Blue: '#5b9be6' };

interface Actions {
  /** Called for every colour that the picker passes through. */
  preview(color: THREE.Color): void;
  commit(): void;
}

/** Swatches, and the browser's picker for any other colour. */
export class Palette {
  readonly row = Object.assign(row(), { id: 'palette' });
  readonly #picker = element('input', { type: 'color', ariaLabel: 'Colour', title: 'Any colour' });

  constructor({ preview, commit }: Actions) {
    for (const [name, hex] of Object.entries(SWATCHES)) {
      const swatch = button('', () => {
        this.#picker.value = hex;
        preview(this.color);
        commit();
      });
      swatch.title = swatch.ariaLabel = name;
      swatch.style.background = hex;
      this.row.append(swatch);
    }
    this.#picker.oninput = () => preview(this.color);
    this.#picker.onchange = commit;
    this.row.append(this.#picker);
  }

  get color(): THREE.Color {
    return new THREE.Color(this.#picker.value);
  }

  /** The picker reports only a colour other than the one it shows, so it must show the selection's. */
  show(color: THREE.ColorRepresentation): void {
    this.#picker.value = `#${new THREE.Color(color).getHexString()}`;
  }
}
