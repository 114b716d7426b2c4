// The glTF files that samples load. Importing this makes three.js's loaders find them by name.
import * as THREE from 'three';
import { GLTFExporter } from 'three/addons/exporters/GLTFExporter.js';

const named = (name, object) => Object.assign(object, { name });

/** A door at the origin between two walls, and a lamp. */
function building() {
  const [door, wall] = [new THREE.BoxGeometry(1, 2, 0.1), new THREE.BoxGeometry(2, 3, 0.3)];
  const [wood, plaster] = [0x995522, 0xeeeedd].map((color) => new THREE.MeshStandardMaterial({ color }));
  const scene = new THREE.Scene().add(
    named('LeftWall', new THREE.Mesh(wall, plaster).translateX(-1.5)),
    named('Door', new THREE.Mesh(door, wood)),
    named('RightWall', new THREE.Mesh(wall, plaster).translateX(1.5)),
    named('Lamp', new THREE.PointLight().translateZ(2)),
  );
  return { scene, animations: [] };
}

/** A skinned box two units tall, whose top follows the bone Hand. */
function character() {
  const geometry = new THREE.BoxGeometry(0.6, 2, 0.4).translate(0, 1, 0);
  const { position } = geometry.attributes;
  const eachVertex = (value) => Array.from({ length: position.count }, (_, i) => [value(i), 0, 0, 0]).flat();
  const boneOf = (vertex) => (position.getY(vertex) > 1 ? 1 : 0);
  geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(eachVertex(boneOf), 4));
  geometry.setAttribute(
    'skinWeight',
    new THREE.Float32BufferAttribute(
      eachVertex(() => 1),
      4,
    ),
  );

  const hand = named('Hand', new THREE.Bone().translateY(2));
  const hips = named('Hips', new THREE.Bone()).add(hand);
  const body = named('Body', new THREE.SkinnedMesh(geometry, new THREE.MeshStandardMaterial()));
  const scene = new THREE.Scene().add(hips, body);
  scene.updateMatrixWorld();
  body.bind(new THREE.Skeleton([hips, hand]));

  const sway = (name, x) =>
    new THREE.AnimationClip(name, 2, [
      new THREE.VectorKeyframeTrack('Hand.position', [0, 1, 2], [0, 2, 0, x, 2, 0, 0, 2, 0]),
    ]);
  return { scene, animations: [sway('Idle', 0.1), sway('Walk', 0.4), sway('Wave', 1)] };
}

async function addressOf({ scene, animations }) {
  const bytes = await new GLTFExporter().parseAsync(scene, { binary: true, animations });
  return URL.createObjectURL(new Blob([bytes]));
}

const addresses = { 'building.glb': await addressOf(building()), 'character.glb': await addressOf(character()) };
THREE.DefaultLoadingManager.setURLModifier((url) => addresses[url] ?? url);
