import type { DynamicInstancedMesh } from 'myriad-mesh/three';
import { missingSentence } from '../shell/gltf.js';
import { causeOf, Problem } from '../shell/problems.js';
import { element } from '../shell/widgets.js';
import type { Editor } from './Editor.js';
import { importModel, toGlb } from './glb.js';
import type { Model } from './models.js';
import { loadVillage, saveVillage } from './villageFile.js';

interface Page {
  say(text: string): void;
  /** Ends whatever the visitor is doing with the pointer, since the village is about to change or be written. */
  interrupt(): void;
  choose(tool: 'select' | DynamicInstancedMesh): void;
}

/** What became of one file. */
interface Outcome {
  summary?: string;
  warnings: string[];
}

/** Models are saved inside the village's file, which has to stay small enough to open. */
const MAX_MODEL_MEGABYTES = 200;
const MAX_WARNINGS_SHOWN = 3;
/** Files that a .gltf refers to, and that are not opened by themselves. */
const RESOURCE = /\.(bin|png|jpe?g|webp|avif|ktx2)$/i;

function download(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents]));
  element('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function fileBytes(models: Model[]): number {
  return models.flatMap(({ files = [] }) => files).reduce((sum, { bytes }) => sum + bytes.length, 0);
}

/** Open, Save and Export. A file that cannot be opened changes nothing, and unsaved work is never dropped unasked. */
export class FileCommands {
  readonly #editor: Editor;
  readonly #page: Page;
  #opening = Promise.resolve();

  constructor(editor: Editor, page: Page) {
    this.#editor = editor;
    this.#page = page;
    addEventListener('beforeunload', (event) => editor.hasUnsavedWork && event.preventDefault());
  }

  /** Opens villages and models, after any that are still being opened. */
  open(files: File[]): void {
    this.#opening = this.#opening.then(() => this.#openAll(files));
  }

  save(): void {
    this.#page.interrupt();
    this.#editor.commitChange();
    try {
      download('village.json', saveVillage(this.#editor.village));
      this.#editor.history.markSaved();
    } catch {
      this.#page.say('Could not save: there is not enough memory. Remove a large model and try again.');
    }
  }

  async export(): Promise<void> {
    const meshes = this.#editor.village.meshes.filter(({ instanceCount }) => instanceCount > 0);
    if (meshes.length === 0) return this.#page.say('There is nothing to export. Place something on the island first.');
    try {
      download('village.glb', await toGlb(meshes));
    } catch {
      this.#page.say('Could not export: one of the loaded models cannot be written as glTF.');
    }
  }

  async #openAll(files: File[]): Promise<void> {
    const isVillage = ({ name }: File): boolean => /\.json$/i.test(name);
    // Villages go first, since opening one would drop the models that came with it.
    const chosen = [
      ...files.filter(isVillage),
      ...files.filter((file) => !isVillage(file) && !RESOURCE.test(file.name)),
    ];
    const outcomes: Outcome[] = [];
    for (const file of chosen.length > 0 ? chosen : [files[0]]) {
      this.#page.say(`Opening ${file.name}…`);
      try {
        outcomes.push(await (isVillage(file) ? this.#openVillage(file) : this.#openModel(file, files)));
      } catch (error) {
        outcomes.push({ warnings: [`Could not open ${file.name}: ${causeOf(error, 'it is damaged')}.`] });
      }
    }
    const warnings = outcomes.flatMap((outcome) => outcome.warnings).filter(Boolean);
    const shown = warnings.slice(0, MAX_WARNINGS_SHOWN);
    if (warnings.length > shown.length) shown.push(`Other files with problems: ${warnings.length - shown.length}.`);
    this.#page.say([...shown, ...outcomes.flatMap(({ summary }) => summary ?? []).slice(-1)].join(' '));
  }

  async #openVillage(file: File): Promise<Outcome> {
    const village = await loadVillage(file);
    this.#page.interrupt();
    if (this.#editor.hasUnsavedWork && !confirm(`Open ${file.name} and lose the changes that you have not saved?`)) {
      village.dispose();
      return { summary: `Did not open ${file.name}. Your work is as you left it.`, warnings: [] };
    }
    this.#editor.open(village);
    this.#page.choose('select');
    const warnings = village.meshes.map((mesh) => missingSentence(mesh.name, village.modelOf(mesh).missing ?? []));
    return { summary: `Opened ${file.name}.`, warnings };
  }

  async #openModel(file: File, beside: File[]): Promise<Outcome> {
    const model = await importModel(file, beside);
    const { village } = this.#editor;
    const twin = village.findModel(model);
    if (!twin && fileBytes([model, ...village.meshes.map((mesh) => village.modelOf(mesh))]) > MAX_MODEL_MEGABYTES * 1e6)
      throw new Problem(`a village's models may come to ${MAX_MODEL_MEGABYTES} MB at most`);
    this.#page.interrupt();
    const mesh = twin ?? this.#editor.addModel(model);
    this.#page.choose(mesh);
    return {
      summary: `${twin ? `${file.name} is in the list already. ` : ''}Click or tap the island to place ${mesh.name}.`,
      warnings: [missingSentence(file.name, model.missing ?? [])],
    };
  }
}
