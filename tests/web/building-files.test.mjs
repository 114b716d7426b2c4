import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { GLTFExporter } from 'three/addons/exporters/GLTFExporter.js';
import '../support/file-reader.mjs';
import { drop as dropFiles, fixture, magenta, pyramid } from './editor-support.mjs';
import { assertAbove, assertBelow, BACKENDS, difference, share, visit } from './visitor.mjs';

const MARKUP = '<img src=x onerror=alert(1)>';
const only =
  (channel) =>
  (...rgb) =>
    rgb.every((value, i) => i === channel || rgb[channel] > 2 * value + 20);
const [red, green, blue] = [0, 1, 2].map(only);

const paint = (name, color) => new THREE.MeshStandardMaterial({ name, color, metalness: 1 });

const toGlb = async (object) => Buffer.from(await new GLTFExporter().parseAsync(object, { binary: true }));

/** In millimetres and far from the origin: three red instances, a morphed green box, a bent blue one, a light and a line. */
async function exportScene() {
  const instanced = new THREE.InstancedMesh(new THREE.BoxGeometry(), paint(MARKUP, 'red'), 3);
  for (let i = 0; i < 3; i++) instanced.setMatrixAt(i, new THREE.Matrix4().makeTranslation(-2, 1.5 * i, 0));

  // The loader gives such a mesh targets but no weights.
  instanced.geometry.morphAttributes.position = [new THREE.BoxGeometry().attributes.position];
  instanced.morphTargetInfluences = [0];

  // Each of these two is as large as a red box only in its pose.
  const morphed = new THREE.Mesh(new THREE.BoxGeometry(0.1, 0.1, 0.1), paint('Morphed', 'lime'));
  morphed.geometry.morphAttributes.position = [new THREE.BoxGeometry().attributes.position];
  morphed.updateMorphTargets();
  morphed.morphTargetInfluences[0] = 1;
  const skinned = new THREE.SkinnedMesh(new THREE.BoxGeometry(0.1, 0.1, 0.1), paint('Skinned', 'blue'));
  const perVertex = (...values) => Array(24).fill(values).flat();
  skinned.geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(perVertex(0, 0, 0, 0), 4));
  skinned.geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(perVertex(1, 0, 0, 0), 4));
  const bone = new THREE.Bone();
  skinned.add(bone).bind(new THREE.Skeleton([bone]));
  bone.translateX(2).scale.setScalar(10);

  const line = new THREE.Line(
    new THREE.BufferGeometry().setFromPoints([new THREE.Vector3(), new THREE.Vector3(0, 99, 0)]),
    new THREE.MeshBasicMaterial(),
  );
  const root = new THREE.Group().add(instanced, new THREE.PointLight().add(morphed), skinned, line).translateX(50_000);
  root.scale.setScalar(1000);
  return toGlb(root);
}

async function drop(visitor, name, bytes) {
  const message = await dropFiles(visitor.page, { [name]: bytes });
  await visitor.frame();
  return message;
}

for (const backend of Object.keys(BACKENDS)) {
  test(`a dropped .glb is shown in its pose, as stock three.js shows it, and a bad one changes nothing (${backend})`, () =>
    visit(`building/?backend=${backend}&size=2`, async (visitor, page) => {
      const glb = await exportScene();
      assert.equal(await drop(visitor, 'mine.glb', glb), 'Opened mine.glb. Its lights, points and lines are left out.');
      assert.deepEqual(
        (await page.locator('#kinds label').allTextContents()).map((text) => text.trim()),
        [MARKUP, 'Morphed', 'Skinned'],
      );
      assert.equal((await visitor.figures()).Instances, 5);
      const ours = await visitor.picture('high');
      assertAbove(share(ours, red), 0.03, 'red');
      for (const color of [green, blue]) assertAbove(share(ours, color), share(ours, red) / 5, 'a posed box');

      await visitor.press('Stock three.js');
      assertBelow(difference(ours, await visitor.picture('high')), 0.002, 'change');
      assert.equal(
        await drop(visitor, `${MARKUP}.glb`, glb.subarray(0, 500)),
        `Could not open ${MARKUP}.glb: it is cut off.`,
      );
      await visitor.press('myriad-mesh');
      assert.equal(difference(ours, await visitor.picture('high')), 0);

      await visitor.check(MARKUP, false);
      const rest = await visitor.picture('high');
      assert.equal(share(rest, red), 0);
      assertAbove(share(rest, green), 0.9 * share(ours, green), 'green');
    }));
}

test('quantised meshes and coloured instances look the same on both sides, also after a visit to WebGPU', () =>
  visit('building/?backend=webgl2&size=2', async (visitor) => {
    const colored = new THREE.InstancedMesh(new THREE.BoxGeometry(), paint('White', 'white'), 2);
    colored.setMatrixAt(1, new THREE.Matrix4().makeTranslation(2, 0, 0));
    for (const [i, color] of ['red', 'blue'].entries()) colored.setColorAt(i, new THREE.Color(color));
    await drop(visitor, 'colored.glb', await toGlb(colored));
    const ours = await visitor.picture('high');
    for (const color of [red, blue]) assertAbove(share(ours, color), 0.02, 'a coloured box');
    await visitor.press('Stock three.js');
    assertBelow(difference(ours, await visitor.picture('high')), 0.002, 'change');

    await drop(visitor, 'meshopt.glb', await fixture('meshopt.glb'));
    const before = await visitor.picture('high');
    assertAbove(share(before, magenta), 0.02, 'the pyramid');
    for (const backend of ['webgpu', 'webgl2']) await visitor.switchTo(backend);
    assert.equal(difference(before, await visitor.picture('high')), 0);

    const many = pyramid((json) => {
      const TRANSLATION = json.accessors.push({ count: 200_001, type: 'VEC3', componentType: 5126 }) - 1;
      json.extensionsUsed = ['EXT_mesh_gpu_instancing'];
      json.nodes[0].extensions = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION } } };
    });
    assert.equal(await drop(visitor, 'many.gltf', many), 'Could not open many.gltf: it has more than 200,000 parts.');
  }));
