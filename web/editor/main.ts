import type { DynamicInstancedMesh } from 'myriad-mesh/three';
import * as THREE from 'three';
import { between, TURN } from '../shell/math.js';
import { Orbit } from '../shell/Orbit.js';
import { Shell } from '../shell/Shell.js';
import { openThreeSurface } from '../shell/threeSurface.js';
import { button, Choice, element, messageOf, row } from '../shell/widgets.js';
import { Editor } from './Editor.js';
import { modelFromGlb, toGlb } from './glb.js';
import { createGrass, createIsland, createSun, firstVillage, placement, SEA, sow } from './island.js';
import { Pointer, type Tool } from './Pointer.js';
import { Village } from './Village.js';

const FIELD_OF_VIEW = 36;

const shell = new Shell({ label: 'Grass', least: 100, start: 3000, most: 20_000 });
const orbit = new Orbit(shell.stage, { distance: 56, pitch: 0.62, target: [0, -1, 0] });
const camera = new THREE.PerspectiveCamera(FIELD_OF_VIEW, 1, 1, 400);
const editor = new Editor(firstVillage());
const pointer = new Pointer(shell.stage, camera, editor);
const grass = createGrass();
const scene = new THREE.Scene();
scene.background = new THREE.Color(SEA);
scene.add(editor.group, grass, createIsland(), new THREE.HemisphereLight(0xdcecff, 0xc4c59a, 1.8));

let brush: DynamicInstancedMesh | undefined;
let recoloring = false;

const color = element('input', { type: 'color', value: '#f59ab8', ariaLabel: 'Colour' });
const chooser = element('input', { type: 'file', accept: '.json,.glb' });
const tools = new Choice<Tool | DynamicInstancedMesh>([], choose);
const undo = button('Undo', () => editor.undo());
const redo = button('Redo', () => editor.redo());
const remove = button('Delete', () => editor.deleteSelection());

/** A model's button is the tool that places it. */
function choose(tool: Tool | DynamicInstancedMesh): void {
  tools.show(tool);
  brush = typeof tool === 'string' ? undefined : tool;
  pointer.tool = typeof tool === 'string' ? tool : 'place';
  if (!brush) return;
  editor.select([]);
  color.value = editor.village.models.get(brush)?.color ?? color.value;
}

function listTools(chosen: Tool | DynamicInstancedMesh): void {
  tools.clear();
  tools.add('select', 'Select and drag');
  tools.add('box', 'Box select');
  for (const mesh of editor.village.meshes) tools.add(mesh, mesh.name);
  choose(chosen);
}

function download(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents]));
  element('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function exportGlb(): void {
  toGlb(editor.village.meshes).then(
    (glb) => download('village.glb', glb),
    (error) => shell.say(`Could not export: ${messageOf(error)}`),
  );
}

/** A saved village, or else a model. A bad file changes nothing. */
async function openFile(file: File): Promise<void> {
  try {
    if (/\.json$/i.test(file.name)) {
      editor.open(await Village.load(await file.text()));
      listTools('select');
      shell.say(`Opened ${file.name}.`);
    } else {
      const model = await modelFromGlb(file.name.replace(/\.glb$/i, ''), new Uint8Array(await file.arrayBuffer()));
      listTools(editor.village.addModel(model));
      shell.say(`Click the island to place ${model.name}.`);
    }
  } catch (error) {
    shell.say(`Could not open ${file.name}: ${messageOf(error)}`);
  }
  shell.redraw();
}

listTools('select');
shell.addControls(
  tools.row,
  row(color, undo, redo, remove),
  row(
    button('Save', () => download('village.json', editor.village.save())),
    button('Open', () => chooser.click()),
    button('Export glTF', exportGlb),
  ),
);

orbit.onTap = (x, y) => {
  const point = pointer.groundAt(x, y);
  if (brush && point) editor.place(brush, placement(point, between(0, TURN)), new THREE.Color(color.value));
  else editor.select([]);
};
color.oninput = () => {
  if (!recoloring) editor.beginChange();
  recoloring = true;
  editor.recolor(new THREE.Color(color.value));
};
color.onchange = () => {
  recoloring = false;
};
chooser.onchange = () => {
  for (const file of chooser.files ?? []) openFile(file);
  chooser.value = '';
};
addEventListener('dragover', (event) => event.preventDefault());
addEventListener('drop', (event) => {
  event.preventDefault();
  for (const file of event.dataTransfer?.files ?? []) openFile(file);
});
addEventListener('keydown', (event) => {
  const key = `${event.ctrlKey || event.metaKey ? 'command+' : ''}${event.key.toLowerCase()}`;
  if (key === 'delete' || key === 'backspace') editor.deleteSelection();
  else if (key === 'command+z' && !event.shiftKey) editor.undo();
  else if (key === 'command+z' || key === 'command+y') editor.redo();
  else if (key === 'escape') choose('select');
  else return;
  event.preventDefault();
});

await shell.run({
  open: (canvas, backend) => openThreeSurface(canvas, backend, createSun),
  frame(surface) {
    camera.aspect = orbit.aspect;
    camera.updateProjectionMatrix();
    camera.position.set(...orbit.eye);
    camera.lookAt(...orbit.target);
    sow(grass, shell.size.value);
    undo.disabled = editor.history.done.length === 0;
    redo.disabled = editor.history.undone.length === 0;
    remove.disabled = editor.selection.length === 0;
    const total = (of: (mesh: DynamicInstancedMesh) => number): number =>
      editor.village.meshes.reduce((sum, mesh) => sum + of(mesh), 0);
    return {
      uploaded: surface.render(scene, camera),
      instances: total((mesh) => mesh.instanceCount),
      capacity: total((mesh) => mesh.capacity),
      holes: total((mesh) => mesh.count - mesh.instanceCount),
      more: { Selected: editor.selection.length, 'Blades of grass': grass.count },
    };
  },
});
