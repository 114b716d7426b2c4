// What the editor's tests share: places on the screen, files to open, and ways to read the village.
import { readFile } from 'node:fs/promises';
import { Color, Matrix4, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

export const EDITOR = 'editor/?size=100';
/** The first village has a tower, 8 houses and 64 trees and rocks, and leaves a meadow at the front. */
export const AT_FIRST = 73;
export const MEADOW = [440, 420];
export const SHORE = [440, 465];
export const SAME = 0.0002;

export const magenta = (red, green, blue) => red > 70 && blue > 70 && green < 0.45 * Math.min(red, blue);

export const fixture = (name) => readFile(new URL(`editor-fixtures/${name}`, import.meta.url));

/** Four corners, then the indices of four triangles. */
export const PYRAMID_DATA = Buffer.concat([
  Buffer.from(new Float32Array([0, 0, 10, 9, 0, -5, -9, 0, -5, 0, 15, 0]).buffer),
  Buffer.from([0, 1, 3, 1, 2, 3, 2, 0, 3, 0, 2, 1]),
]);

function pyramidJson(change) {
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
  return JSON.stringify(gltf);
}

/** A binary glTF of one magenta pyramid. `change` may alter its JSON. */
export function pyramid(change = () => {}) {
  const text = pyramidJson(change);
  const json = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const word = (value) => Buffer.from(new Uint32Array([value]).buffer);
  const chunks = [word(json.length), Buffer.from('JSON'), json, word(60), Buffer.from('BIN\0'), PYRAMID_DATA];
  return Buffer.concat([Buffer.from('glTF'), word(2), word(88 + json.length), ...chunks]);
}

/** A .gltf of a white pyramid, with its data in pyramid.bin and its texture at `uri`. */
export function texturedPyramid(uri) {
  const json = pyramidJson((gltf) => {
    gltf.buffers[0].uri = 'pyramid.bin';
    gltf.materials[0].pbrMetallicRoughness = { baseColorTexture: { index: 0 } };
    Object.assign(gltf, { textures: [{ source: 0 }], images: [{ uri }] });
  });
  return Buffer.from(json);
}

/** Drops the files, given as bytes by name, and resolves to what the page says once it has dealt with them. */
export async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle(
    (files) => {
      document.querySelector('#message').replaceChildren();
      const transfer = new DataTransfer();
      for (const [name, bytes] of files) transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    Object.entries(files).map(([name, bytes]) => [name, [...Buffer.from(bytes)]]),
  );
  await page.dispatchEvent('#stage', 'drop', { dataTransfer });
  return page.locator('#message', { hasText: /\.$/ }).textContent();
}

export async function download({ page }, name) {
  const button = page.getByRole('button', { name, exact: true });
  const [file] = await Promise.all([page.waitForEvent('download'), button.click()]);
  return readFile(await file.path());
}

/** Every thing in the village, as three.js reads it from an export. */
export async function exported(visitor) {
  const { scene } = await new GLTFLoader().parseAsync(new Uint8Array(await download(visitor, 'Export glTF')).buffer);
  return scene.getObjectsByProperty('isInstancedMesh', true).flatMap((mesh) =>
    Array.from({ length: mesh.count }, (_, i) => {
      const [matrix, color] = [new Matrix4(), new Color()];
      mesh.getMatrixAt(i, matrix);
      mesh.getColorAt(i, color);
      const { position } = mesh.geometry.attributes;
      return {
        name: mesh.name,
        color: color.getHexString(),
        position: new Vector3().setFromMatrixPosition(matrix),
        corners: Array.from({ length: position.count }, (_, corner) =>
          new Vector3().fromBufferAttribute(position, corner).applyMatrix4(matrix),
        ),
      };
    }),
  );
}

export async function counts(visitor) {
  await visitor.frame();
  const { Instances, Selected } = await visitor.figures();
  return [Instances, Selected];
}

export async function boxSelectAll(visitor) {
  await visitor.press('Box select');
  await visitor.drag([5, 545], [875, 5]);
}
