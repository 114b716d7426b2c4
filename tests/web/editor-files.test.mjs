// Opening, saving and exporting in the editor, and its list of models.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { RELEASES } from '../compat/releases.mjs';
import {
  AT_FIRST,
  boxSelectAll,
  counts,
  download,
  drop,
  EDITOR,
  exported,
  fixture,
  MEADOW,
  magenta,
  PYRAMID_DATA,
  pyramid,
  SAME,
  SHORE,
  texturedPyramid,
} from './editor-support.mjs';
import { assertAbove, assertBelow, difference, share, visit } from './visitor.mjs';

const listedModels = (page) => page.locator('#models button:first-child').allTextContents();
const pyramids = async (visitor) => share(await visitor.picture(), magenta);
const requiring = (name) =>
  pyramid((gltf) => Object.assign(gltf, { extensionsUsed: [name], extensionsRequired: [name] }));

/** Takes out of the console what three.js or the browser tell developers about a bad file. */
function expectInConsole(visitor, pattern) {
  assert.match(visitor.messages.splice(0).join('\n'), pattern);
}

/** Answers the next question that the page asks. */
async function answer(page, reply) {
  const dialog = await page.waitForEvent('dialog');
  await dialog[reply]();
}

test('a dropped model is placed, saved, opened in a new page and exported', async () => {
  let saved;
  let before;
  await visit(EDITOR, async (visitor, page) => {
    await drop(page, { 'pyramid.glb': pyramid() });
    await page.getByRole('button', { name: 'pyramid', pressed: true }).waitFor();
    await visitor.click(MEADOW);
    await visitor.click(SHORE);
    before = await visitor.picture();
    assertAbove(share(before, magenta), 0.002, 'pyramids');
    saved = await download(visitor, 'Save');
    assert.equal((await exported(visitor)).length, AT_FIRST + 2);
  });
  await visit(EDITOR, async (visitor, page) => {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), visitor.press('Open')]);
    await chooser.setFiles({ name: 'village.json', mimeType: 'application/json', buffer: saved });
    await visitor.until(({ Instances }) => Instances === AT_FIRST + 2);
    assertBelow(difference(before, await visitor.picture()), SAME, 'change');
    await visitor.switchTo('webgpu');
    assertBelow(difference(before, await visitor.picture()), 0.03, 'change on the other backend');
  });
});

test('villages of every version open whole', () =>
  visit(EDITOR, async (visitor, page) => {
    const open = async (saved, instances) => {
      assert.equal(await drop(page, { 'village.json': saved }), 'Opened village.json.');
      assert.deepEqual(await counts(visitor), [instances, 0]);
      assertAbove(await pyramids(visitor), 0.002, 'pyramids');
      return JSON.parse(await download(visitor, 'Save'));
    };
    const contents = ({ models }) =>
      models.map(({ name, glb, files, instances }) => [name, glb ?? files?.[0].bytes, instances]);
    for (const release of RELEASES) {
      const saved = await readFile(release.path('village.json'));
      assert.deepEqual(contents(await open(saved, AT_FIRST + 2)), contents(JSON.parse(saved)), release.name);
    }
    const second = await fixture('village-2.json');
    assert.deepEqual(await open(second, 2), JSON.parse(second));

    // Version 1 listed a model as often as it was dropped, and took files whose extensions it lacked.
    const first = JSON.parse(await readFile(RELEASES[0].path('village.json')));
    const loaded = first.models.at(-1);
    first.models.push(loaded, { ...loaded, glb: requiring('EXT_unknown').toString('base64') });
    await open(JSON.stringify(first), AT_FIRST + 6);
    assert.deepEqual(await listedModels(page), ['pyramid', 'pyramid 2']);
    expectInConsole(visitor, /^.*EXT_unknown.*$/);
  }));

test('a bad file gets a plain sentence with its name and the cause, and changes nothing', () =>
  visit(EDITOR, async (visitor, page) => {
    await visitor.press('Rock');
    await visitor.click(MEADOW);
    const start = await visitor.picture();
    const village = String(await download(visitor, 'Save'));
    const changed = (change) => {
      const saved = JSON.parse(village);
      change(saved);
      return JSON.stringify(saved);
    };
    const cutModel = [{ name: 'cut.glb', bytes: pyramid().subarray(0, 100).toString('base64') }];
    const draco = await fixture('draco.glb');
    const manyTriangles = pyramid((gltf) => {
      gltf.accessors[1] = { componentType: 5121, count: 1_500_003, type: 'SCALAR' };
    });
    const files = [
      ['notes.txt', 'hello', 'it is not a glTF file'],
      ['<b>nothing.glb', '', 'it is empty'],
      ['header.glb', pyramid().subarray(0, 6), 'it is cut off'],
      ['start.glb', pyramid().subarray(0, 100), 'it is cut off'],
      ['end.glb', pyramid().subarray(0, -4), 'it is cut off'],
      ['cut.gltf', texturedPyramid('a.png').subarray(0, 100), 'it is cut off or damaged'],
      ['old.gltf', '{"asset":{"version":"1.0"}}', 'it is glTF 1, and only glTF 2 can be read'],
      ['alone.gltf', texturedPyramid('a.png'), 'it needs pyramid.bin; choose or drop both files together'],
      ['meshless.glb', pyramid((gltf) => delete gltf.nodes[0].mesh), 'it holds no mesh'],
      ['flat.glb', pyramid((gltf) => Object.assign(gltf.nodes[0], { scale: [0, 0, 0] })), 'its mesh has no size'],
      ['short.glb', pyramid((gltf) => Object.assign(gltf.accessors[0], { count: 400 })), 'it is damaged'],
      ['loop.glb', pyramid((gltf) => Object.assign(gltf.nodes[0], { children: [0] })), 'it is damaged'],
      ['draco.glb', Buffer.from(draco).fill(7, draco.length - 60), 'it is damaged'],
      ['huge.glb', manyTriangles, 'it has more than 500,000 triangles'],
      ['ktx2.glb', requiring('KHR_texture_basisu'), 'its textures are KTX2, which this page cannot read'],
      ['other.json', '{}', 'it was not saved by this editor'],
      ['null.json', 'null', 'it was not saved by this editor'],
      ['cut.json', village.slice(0, 500), 'it is cut off or damaged'],
      ['next.json', village.replace('village 2', 'village 3'), 'it was saved by a newer version of this editor'],
      ['unknown.json', village.replace('"Pine"', '"Palm"'), 'it has an unknown model, Palm'],
      [
        'rows.json',
        changed(({ models }) => Object.assign(models[3], { instances: models[3].instances.slice(0, 40) })),
        'it is damaged',
      ],
      [
        'model.json',
        changed(({ models }) => Object.assign(models[3], { files: cutModel })),
        'its model Tower does not load, as it is damaged',
      ],
    ];
    for (const [name, bytes, cause] of files)
      assert.equal(await drop(page, { [name]: bytes }), `Could not open ${name}: ${cause}.`);
    expectInConsole(visitor, /^.*DRACOLoader: Decoding failed.*(\n +at .*)*$/);
    assert.equal(
      await drop(page, { 'a.gltf': texturedPyramid('a.png'), 'pyramid.bin': PYRAMID_DATA.subarray(0, 50) }),
      'Could not open a.gltf: its data file pyramid.bin is cut off.',
    );
    assert.equal(
      await drop(page, { 'a.glb': requiring('EXT_unknown') }),
      'Could not open a.glb: it needs the extension EXT_unknown, which this page cannot read.',
    );
    expectInConsole(visitor, /^.*EXT_unknown.*$/);

    assert.deepEqual(await listedModels(page), []);
    assertBelow(difference(start, await visitor.picture()), SAME, 'change');
    await visitor.press('Undo');
    assert.deepEqual(await counts(visitor), [AT_FIRST, 0]);
  }));

test('Draco and meshopt files load, with nothing fetched but the decoder from the site', () =>
  visit(EDITOR, async (visitor, page) => {
    await page.route('**/*.wasm', (route) => route.abort(), { times: 1 });
    assert.equal(
      await drop(page, { 'draco.glb': await fixture('draco.glb') }),
      'Could not open draco.glb: the Draco decoder that it needs could not be downloaded.',
    );
    expectInConsole(visitor, /^Failed to load resource.*$/);

    const fetched = [];
    page.on('request', (request) => request.url().startsWith('http') && fetched.push(request.url()));
    for (const name of ['draco', 'meshopt']) {
      assert.equal(
        await drop(page, { [`${name}.glb`]: await fixture(`${name}.glb`) }),
        `Click or tap the island to place ${name}.`,
      );
      await visitor.click(MEADOW);
      assertAbove(await pyramids(visitor), 0.002, name);
      await page.keyboard.press('Control+z');
    }
    const decoder = ['draco_decoder.wasm', 'draco_wasm_wrapper.js'];
    assert.deepEqual(
      fetched.sort(),
      decoder.map((file) => new URL(`../draco/${file}`, page.url()).href),
    );
  }));

test('a .gltf takes its texture from the files dropped with it, or loads without it and says so', () =>
  visit(EDITOR, async (visitor, page) => {
    const fetched = [];
    page.on('request', (request) => request.url().startsWith('http') && fetched.push(request.url()));
    const files = { 'tent.gltf': texturedPyramid('maps/red%20cloth.png'), 'pyramid.bin': PYRAMID_DATA };
    const without = 'tent.gltf is shown without its texture red cloth.png, which is missing or damaged.';

    assert.equal(await drop(page, files), `${without} Click or tap the island to place tent.`);
    await visitor.click(MEADOW);
    assert.deepEqual(await counts(visitor), [AT_FIRST + 1, 0]);
    assert.equal(await pyramids(visitor), 0);

    assert.equal(
      await drop(page, { ...files, 'red cloth.png': 'no picture' }),
      `${without} Click or tap the island to place tent 2.`,
    );
    expectInConsole(visitor, /^.*Couldn't load texture.*$/);

    const whole = { ...files, 'Red Cloth.png': await fixture('magenta.png') };
    assert.equal(await drop(page, whole), 'Click or tap the island to place tent 3.');
    await visitor.click(SHORE);
    assertAbove(await pyramids(visitor), 0.002, 'textured pyramids');

    const said = await drop(page, { 'village.json': await download(visitor, 'Save') });
    assert.match(
      said,
      /^tent is shown without its texture red cloth.png.* tent 2 is shown [^3]* Opened village.json.$/,
    );
    expectInConsole(visitor, /^.*Couldn't load texture.*$/);
    await visitor.frame();
    assertAbove(await pyramids(visitor), 0.002, 'textured pyramids in the saved village');
    assert.deepEqual(fetched, []);
  }));

test('the page asks before unsaved work is lost to Open or a reload, and only then', () =>
  visit(EDITOR, async (visitor, page) => {
    const questions = [];
    page.on('dialog', (dialog) => questions.push(dialog.type()));
    const village = { 'village.json': await download(visitor, 'Save') };
    await visitor.press('Rock');
    await visitor.click(MEADOW);

    const [, kept] = await Promise.all([answer(page, 'dismiss'), drop(page, village)]);
    assert.equal(kept, 'Did not open village.json. Your work is as you left it.');
    await Promise.all([answer(page, 'dismiss'), page.evaluate(() => location.reload())]);
    assert.deepEqual(await counts(visitor), [AT_FIRST + 1, 0]);

    // Undoing past a save is a change too.
    await download(visitor, 'Save');
    await visitor.press('Undo');
    const [, opened] = await Promise.all([answer(page, 'accept'), drop(page, village)]);
    assert.equal(opened, 'Opened village.json.');

    await drop(page, village);
    await drop(page, { 'pyramid.glb': pyramid() });
    await Promise.all([answer(page, 'dismiss'), drop(page, village)]);
    await download(visitor, 'Save');
    await page.reload();
    assert.deepEqual(questions, ['confirm', 'beforeunload', 'confirm', 'confirm']);
  }));

test('the list of models scrolls and has no twins, and removing one can be undone', () =>
  visit(EDITOR, async (visitor, page) => {
    const variant = (number) => pyramid((gltf) => Object.assign(gltf.asset, { generator: String(number) }));
    await drop(page, { 'pyramid.glb': pyramid() });
    await visitor.click(MEADOW);
    assert.equal(
      await drop(page, { 'copy.glb': pyramid() }),
      'copy.glb is in the list already. Click or tap the island to place pyramid.',
    );
    assert.equal(
      await drop(page, { 'bad.glb': '', 'pyramid.glb': variant(0), 'Tree.glb': variant(1) }),
      'Could not open bad.glb: it is empty. Click or tap the island to place Tree 2.',
    );
    assert.deepEqual(await listedModels(page), ['pyramid', 'pyramid 2', 'Tree 2']);

    await visitor.press('pyramid');
    await visitor.press('Remove pyramid');
    assert.deepEqual(await listedModels(page), ['pyramid 2', 'Tree 2']);
    await visitor.click(SHORE);
    assert.deepEqual(await counts(visitor), [AT_FIRST, 0]);
    assert.equal(await pyramids(visitor), 0);
    assert.equal(JSON.parse(await download(visitor, 'Save')).models.length, 7);
    await visitor.press('Undo');
    assert.deepEqual(await listedModels(page), ['pyramid', 'pyramid 2', 'Tree 2']);
    assertAbove(await pyramids(visitor), 0.002, 'pyramids after undo');

    const names = Array.from({ length: 20 }, (_, i) => `${'long'.repeat(20)} ${i}`);
    await drop(page, Object.fromEntries(names.map((name, i) => [`${name}.glb`, variant(i + 2)])));
    assert.equal((await listedModels(page)).length, 23);
    const list = page.getByRole('list', { name: 'Loaded models' });
    const [frame, chosen] = await Promise.all(
      [list, list.getByRole('button', { pressed: true })].map((each) => each.boundingBox()),
    );
    assertBelow(frame.height, 150, 'height of the list');
    assertBelow(chosen.y + chosen.height, frame.y + frame.height + 1, 'foot of the last model');
    assertBelow(chosen.width, frame.width, 'width of a long name');
  }));

test('an export leaves out what was deleted, and an empty village gets a message', () =>
  visit(EDITOR, async (visitor, page) => {
    const places = async () => (await exported(visitor)).map(({ position }) => String(position.toArray())).sort();
    const before = await places();
    await visitor.press('Box select');
    await visitor.drag([300, 60], [440, 540]);
    const [, selected] = await counts(visitor);
    assertAbove(selected, 5, 'things selected');
    await page.keyboard.press('Delete');
    const after = await places();
    assert.equal(after.length, AT_FIRST - selected);
    assert.deepEqual(
      after,
      before.filter((place) => after.includes(place)),
    );

    await boxSelectAll(visitor);
    await page.keyboard.press('Delete');
    await visitor.press('Export glTF');
    assert.equal(
      await page.getByRole('status').textContent(),
      'There is nothing to export. Place something on the island first.',
    );
  }));
