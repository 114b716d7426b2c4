import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { RELEASES } from '../compat/releases.mjs';
import { assertAbove, assertBelow, BACKENDS, difference, share, visit } from './visitor.mjs';

/** The first village has a tower, 8 houses and 64 trees and rocks, and leaves a meadow at the front. */
const AT_FIRST = 73;
const MEADOW = [440, 420];
const SHORE = [440, 465];
const SAME = 0.0002;

const magenta = (red, green, blue) => red > 70 && blue > 70 && green < 0.45 * Math.min(red, blue);
const shadedGrass = (red, green, blue) => green > red + 15 && green > blue + 30 && green > 110 && green < 145;

/** A binary glTF of one magenta pyramid. `change` may spoil its JSON. */
function pyramid(change = () => {}) {
  const corners = Buffer.from(new Float32Array([0, 0, 10, 9, 0, -5, -9, 0, -5, 0, 15, 0]).buffer);
  const indices = Buffer.from([0, 1, 3, 1, 2, 3, 2, 0, 3, 0, 2, 1]);
  const gltf = {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorFactor: [1, 0, 1, 1] } }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 4, type: 'VEC3', min: [-9, 0, -5], max: [9, 15, 10] },
      { bufferView: 1, componentType: 5121, count: 12, type: 'SCALAR' },
    ],
    bufferViews: [
      { buffer: 0, byteLength: 48 },
      { buffer: 0, byteOffset: 48, byteLength: 12 },
    ],
    buffers: [{ byteLength: 60 }],
  };
  change(gltf);
  const text = JSON.stringify(gltf);
  const json = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const word = (value) => Buffer.from(new Uint32Array([value]).buffer);
  const chunks = [word(json.length), Buffer.from('JSON'), json, word(60), Buffer.from('BIN\0'), corners, indices];
  return Buffer.concat([Buffer.from('glTF'), word(2), word(88 + json.length), ...chunks]);
}

async function drop(page, name, bytes) {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    [name, [...bytes]],
  );
  await page.dispatchEvent('#stage', 'drop', { dataTransfer });
}

async function download(visitor, label) {
  const [file] = await Promise.all([visitor.page.waitForEvent('download'), visitor.press(label)]);
  return readFile(await file.path());
}

async function counts(visitor) {
  const { Instances, Selected } = await visitor.figures();
  return [Instances, Selected];
}

async function boxSelectAll(visitor) {
  await visitor.press('Box select');
  await visitor.drag([5, 545], [875, 5]);
}

for (const backend of Object.keys(BACKENDS)) {
  test(`things are placed, picked, recoloured, dragged and deleted, and undo takes each back (${backend})`, () =>
    visit(`editor/?backend=${backend}&size=100`, async (visitor, page) => {
      const start = await visitor.picture();
      assertAbove(share(start, shadedGrass), 0.02, 'shadows');

      assertAbove((await visitor.figures()).Uploaded, 64 * AT_FIRST, 'bytes uploaded at first');

      await visitor.press('Rock');
      assert.equal((await visitor.figures()).Uploaded, 0);
      await visitor.click(MEADOW);
      await visitor.press('Select and drag');
      await visitor.click([MEADOW[0], MEADOW[1] - 4]);
      assert.deepEqual(await counts(visitor), [AT_FIRST + 1, 1]);

      await page.getByLabel('Colour').fill('#ff00ff');
      await visitor.frame();
      const isMagentaAt = async ([x, y]) =>
        magenta(...(await visitor.picture()).rgba((x / 5.5) | 0, ((y - 6) / 5.5) | 0));
      assert.equal(await isMagentaAt(MEADOW), true);
      await visitor.drag([MEADOW[0], MEADOW[1] - 4], [SHORE[0], SHORE[1] - 4]);
      assert.deepEqual([await isMagentaAt(MEADOW), await isMagentaAt(SHORE)], [false, true]);

      await visitor.press('Box select');
      await visitor.drag([420, 445], [460, 480]);
      assert.deepEqual(await counts(visitor), [AT_FIRST + 1, 1]);
      await boxSelectAll(visitor);
      assert.deepEqual(await counts(visitor), [AT_FIRST + 1, AT_FIRST + 1]);
      await page.keyboard.press('Delete');
      await visitor.frame();
      assert.deepEqual(await counts(visitor), [0, 0]);
      assertBelow(share(await visitor.picture(), shadedGrass), 0.005, 'shadows on the empty island');

      for (let i = 0; i < 4; i++) await page.keyboard.press('Control+z');
      await visitor.frame();
      assertBelow(difference(start, await visitor.picture()), SAME, 'change after undoing all');
      for (let i = 0; i < 3; i++) await visitor.press('Redo');
      assert.equal(await isMagentaAt(SHORE), true);
    }));
}

test('a dropped model is placed, saved, opened in a new page and exported', async () => {
  let saved;
  let before;
  await visit('editor/?size=100', async (visitor, page) => {
    await drop(page, 'pyramid.glb', pyramid());
    await page.getByRole('button', { name: 'pyramid', pressed: true }).waitFor();
    await visitor.click(MEADOW);
    await visitor.click(SHORE);
    before = await visitor.picture();
    assertAbove(share(before, magenta), 0.002, 'pyramids');
    saved = await download(visitor, 'Save');

    const { scene } = await new GLTFLoader().parseAsync(new Uint8Array(await download(visitor, 'Export glTF')).buffer);
    const meshes = scene.getObjectsByProperty('isInstancedMesh', true);
    assert.equal(
      meshes.reduce((sum, { count }) => sum + count, 0),
      AT_FIRST + 2,
    );
    for (const { count, instanceColor } of meshes) assert.equal(instanceColor.count, count);
  });
  await visit('editor/?size=100', async (visitor, page) => {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), visitor.press('Open')]);
    await chooser.setFiles({ name: 'village.json', mimeType: 'application/json', buffer: saved });
    await visitor.until(({ Instances }) => Instances === AT_FIRST + 2);
    assertBelow(difference(before, await visitor.picture()), SAME, 'change');
    await visitor.switchTo('webgpu');
    assertBelow(difference(before, await visitor.picture()), 0.03, 'change on the other backend');
  });
});

for (const release of RELEASES) {
  test(`a village that ${release.name} saved opens whole`, () =>
    visit('editor/?size=100', async (visitor, page) => {
      const saved = await readFile(release.path('village.json'));
      await drop(page, 'village.json', saved);
      await visitor.until(({ Instances }) => Instances === AT_FIRST + 2);
      assertAbove(share(await visitor.picture(), magenta), 0.002, 'pyramids');
      assert.deepEqual(JSON.parse(await download(visitor, 'Save')), JSON.parse(saved));
    }));
}

test('a bad file gets a message and changes nothing', () =>
  visit('editor/?size=100', async (visitor, page) => {
    const start = await visitor.picture();
    const village = JSON.parse(await download(visitor, 'Save'));
    village.models[3].instances = village.models[3].instances.slice(0, 40);
    const files = [
      ['notes.txt', Buffer.from('hello'), /not a binary glTF/],
      ['cut.glb', pyramid().subarray(0, 100), /./],
      ['empty.glb', pyramid((gltf) => delete gltf.nodes[0].mesh), /holds no mesh/],
      ['linked.glb', pyramid((gltf) => Object.assign(gltf.buffers[0], { uri: 'data.bin' })), /another file/],
      ['other.json', Buffer.from('{}'), /not saved by this editor/],
      ['damaged.json', Buffer.from(JSON.stringify(village)), /deserialize/],
    ];
    for (const [name, bytes, reason] of files) {
      await drop(page, name, bytes);
      assert.match(await page.getByText(`Could not open ${name}: `).textContent(), reason);
    }
    await visitor.frame();
    assert.deepEqual(await counts(visitor), [AT_FIRST, 0]);
    assertBelow(difference(start, await visitor.picture()), SAME, 'change');
  }));
