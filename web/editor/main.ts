import type { DynamicInstancedMesh } from 'myriad-mesh/three';
import * as THREE from 'three';
import { fileButton, onDrop } from '../shell/files.js';
import { GLTF_FILE_TYPES } from '../shell/gltf.js';
import { between, TURN } from '../shell/math.js';
import { Orbit } from '../shell/Orbit.js';
import { Shell } from '../shell/Shell.js';
import { followOrbit, openThreeSurface } from '../shell/threeSurface.js';
import { button, row } from '../shell/widgets.js';
import { Editor } from './Editor.js';
import { FileCommands } from './FileCommands.js';
import { createGrass, createIsland, firstVillage, SEA, sow } from './island.js';
import { Palette } from './Palette.js';
import { Pointer } from './Pointer.js';
import { Toolbox, type ToolChoice } from './Toolbox.js';

const SHADOW_RADIUS = 26;
/** What the picker shows when there is no one colour to show. */
const MIXED_COLORS = '#7f8081';

const shell = new Shell({ label: 'Grass', least: 100, start: 3000, most: 20_000 });
const orbit = new Orbit(shell.stage, { distance: 56, pitch: 0.62, target: [0, -1, 0], fov: 36 });
const camera = new THREE.PerspectiveCamera();
const editor = new Editor(firstVillage());
const pointer = new Pointer(shell.stage, camera, editor);
const grass = createGrass();
const scene = new THREE.Scene();
scene.background = new THREE.Color(SEA);
scene.add(editor.group, grass, createIsland(), new THREE.HemisphereLight(0xdcecff, 0xc4c59a, 1.8));

const toolbox = new Toolbox({ choose: useTool, remove: removeModel });
const palette = new Palette({ preview: (color) => editor.recolor(color), commit: () => editor.commitChange() });
const files = new FileCommands(editor, {
  say: (text) => shell.say(text),
  interrupt: () => pointer.cancel(),
  choose: (tool) => toolbox.choose(tool),
});
const undoButton = button('Undo', undo);
const redoButton = button('Redo', redo);
const deleteButton = button('Delete', deleteSelection);

function useTool(tool: ToolChoice): void {
  pointer.cancel();
  pointer.tool = typeof tool === 'string' ? tool : 'place';
  if (typeof tool === 'string') return;
  editor.select([]);
  palette.show(editor.village.modelOf(tool).color);
}

function removeModel(mesh: DynamicInstancedMesh): void {
  pointer.cancel();
  editor.removeModel(mesh);
  shell.say(
    `Removed ${mesh.name}${mesh.instanceCount > 0 ? ', and all that was placed of it' : ''}. Undo brings it back.`,
  );
}

/** In the middle of a drag, undo and redo only cancel it. */
function undo(): void {
  if (!pointer.cancel()) editor.undo();
}

function redo(): void {
  if (!pointer.cancel()) editor.redo();
}

function deleteSelection(): void {
  pointer.cancel();
  editor.deleteSelection();
}

function updateControls(): void {
  toolbox.list(editor.village);
  if (editor.selection.length > 0) palette.show(editor.selectionColor() ?? MIXED_COLORS);
  undoButton.disabled = editor.history.done.length === 0;
  redoButton.disabled = editor.history.undone.length === 0;
  deleteButton.disabled = editor.selection.length === 0;
  shell.redraw();
}

editor.onUpdate = updateControls;
updateControls();
palette.show(MIXED_COLORS);
// The most used come first, since a phone shows only three rows at a time.
shell.addControls(
  ...toolbox.rows,
  row(undoButton, redoButton, deleteButton),
  palette.row,
  row(
    button('Save', () => files.save()),
    fileButton('Open', `.json,${GLTF_FILE_TYPES}`, (chosen) => files.open(chosen)),
    button('Export glTF', () => files.export()),
  ),
  shell.size.row,
);

orbit.onTap = (x, y) => {
  const point = pointer.groundAt(x, y);
  if (typeof toolbox.chosen === 'string') editor.select([]);
  else if (point) editor.place(toolbox.chosen, point, between(0, TURN), palette.color);
};
onDrop((dropped) => files.open(dropped));
addEventListener('keydown', (event) => {
  const key = `${event.ctrlKey || event.metaKey ? 'command+' : ''}${event.key.toLowerCase()}`;
  if (key === 'delete' || key === 'backspace') deleteSelection();
  else if (key === 'command+z' && !event.shiftKey) undo();
  else if (key === 'command+z' || key === 'command+y') redo();
  else if (key === 'escape') toolbox.choose('select');
  else return;
  event.preventDefault();
});

await shell.run({
  open: openThreeSurface,
  frame(surface) {
    followOrbit(camera, orbit);
    surface.shadowed.radius = SHADOW_RADIUS;
    sow(grass, shell.size.value);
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
