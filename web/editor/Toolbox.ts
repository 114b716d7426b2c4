import type { DynamicInstancedMesh } from 'myriad-mesh/three';
import { button, Choice, element, row } from '../shell/widgets.js';
import type { Village } from './Village.js';

/** A model's mesh is the tool that places it. */
export type ToolChoice = 'select' | 'box' | DynamicInstancedMesh;

interface Actions {
  choose(tool: ToolChoice): void;
  remove(mesh: DynamicInstancedMesh): void;
}

/** The buttons of the two selection tools and of the village's models. Loaded models are in a list that scrolls. */
export class Toolbox {
  chosen: ToolChoice = 'select';
  readonly #choice = new Choice<ToolChoice>([], (tool) => this.choose(tool));
  readonly #builtIn = Object.assign(row(), { id: 'built-in' });
  readonly #loaded = element('div', { id: 'models', role: 'list', ariaLabel: 'Loaded models' });
  readonly rows = [this.#choice.row, this.#builtIn, this.#loaded];
  readonly #actions: Actions;
  #listed: DynamicInstancedMesh[] = [];

  constructor(actions: Actions) {
    this.#actions = actions;
  }

  choose(tool: ToolChoice): void {
    this.chosen = tool;
    this.#choice.show(tool);
    this.#loaded.querySelector('[aria-pressed="true"]')?.scrollIntoView({ block: 'nearest' });
    this.#actions.choose(tool);
  }

  /** Lists the village's models, if they are not the ones listed. */
  list(village: Village): void {
    const { meshes } = village;
    if (meshes.length === this.#listed.length && meshes.every((mesh, i) => mesh === this.#listed[i])) return;
    this.#listed = meshes;
    this.#choice.clear();
    this.#choice.add('select', 'Select and drag');
    this.#choice.add('box', 'Box select');
    this.#builtIn.replaceChildren();
    const items = [];
    for (const mesh of meshes) {
      if (village.modelOf(mesh).files) items.push(this.#createItem(mesh));
      else this.#choice.add(mesh, mesh.name, this.#builtIn);
    }
    this.#loaded.replaceChildren(...items);
    if (typeof this.chosen === 'string' || village.has(this.chosen)) this.#choice.show(this.chosen);
    else this.choose('select');
  }

  #createItem(mesh: DynamicInstancedMesh): HTMLElement {
    const item = Object.assign(row(), { role: 'listitem' });
    const remove = button('×', () => this.#actions.remove(mesh));
    remove.title = remove.ariaLabel = `Remove ${mesh.name}`;
    this.#choice.add(mesh, mesh.name, item).title = mesh.name;
    item.append(remove);
    return item;
  }
}
