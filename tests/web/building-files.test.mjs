import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as THREE from 'three';
import { GLTFExporter } from 'three/addons/exporters/GLTFExporter.js';
import { assertAbove, assertBelow, BACKENDS, difference, share, visit } from './visitor.mjs';

const MARKUP = '<img src=x onerror=alert(1)>';
const only =
  (channel) =>
  (...rgb) =>
    rgb.every((value, i) => i === channel || rgb[channel] > 2 * value + 20);
const [red, green, blue] = [0, 1, 2].map(only);

/** The exporter reads its own blob with this, which Node lacks. */
globalThis.FileReader = class {
  async readAsArrayBuffer(blob) {
    this.result = await blob.arrayBuffer();
    this.onloadend();
  }
};

const paint = (name, color) => new THREE.MeshStandardMaterial({ name, color, metalness: 1 });

/** In millimetres and far from the origin: three red instances, a morphed green box, a bent blue one, a light and a line. */
async function exportScene() {
  const instanced = new THREE.InstancedMesh(new THREE.BoxGeometry(), paint(MARKUP, 'red'), 3);
  for (let i = 0; i < 3; i++) instanced.setMatrixAt(i, new THREE.Matrix4().makeTranslation(-2, 1.5 * i, 0));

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
  return Buffer.from(await new GLTFExporter().parseAsync(root, { binary: true }));
}

async function drop(visitor, name, bytes) {
  await visitor.page.evaluate(
    ([name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    },
    [name, [...bytes]],
  );
  const message = await visitor.page.locator('#message', { hasText: name }).textContent();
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
