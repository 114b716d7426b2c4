// A scene under cascaded shadows, for tests/three/packages-csm.test.mjs.
import * as THREE from 'three';

const CASCADES = { cascades: 3, maxFar: 30, mode: 'uniform', lightMargin: 20 };
const MAP_SIZE = 256;
const TO_SUN = new THREE.Vector3(3, 2, 1).normalize();

async function withCsm({ scene, sun }, camera) {
  const { CSM } = await import('three/addons/csm/CSM.js');
  scene.remove(sun);
  const lightDirection = TO_SUN.clone().negate();
  return new CSM({ ...CASCADES, camera, parent: scene, lightDirection, shadowMapSize: MAP_SIZE, shadowBias: -1e-4 });
}

async function withShadowNode({ sun }) {
  const { CSMShadowNode } = await import('three/addons/csm/CSMShadowNode.js');
  sun.position.copy(TO_SUN);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(MAP_SIZE);
  sun.shadow.bias = -4e-4;
  sun.shadow.shadowNode = new CSMShadowNode(sun, CASCADES);
  return sun.shadow.shadowNode;
}

/** Adds the renderer's addon to the kit's scene. `material` makes one that takes its shadows; `update` precedes a frame. */
export async function addCascades(kit, camera) {
  const csm = await (kit.nodes ? withShadowNode : withCsm)(kit, camera);
  const material = () => {
    const made = new THREE.MeshLambertMaterial();
    if (!kit.nodes) csm.setupMaterial(made);
    return made;
  };
  const update = () => {
    camera.updateMatrixWorld();
    if (!kit.nodes) csm.update();
  };
  return { csm, material, update };
}

/** Rows of pillars that run through all cascades and shade each other. The nearest at the sides are out of view. */
export async function createAvenue(kit) {
  const { BatchedInstancedMesh, at, bothClasses, draw, perspective, stockMesh } = kit;
  const camera = perspective([0, 9, 4], [0, 0, -8]);
  const { csm, material, update } = await addCascades(kit, camera);
  const pillar = new THREE.BoxGeometry(0.8, 3, 1.4);
  const instances = Array.from({ length: 32 }, (_, i) => ({
    matrix: at((i % 4) * 3.7 - 4, 1.5, -3.1 * (i >> 2)),
    color: new THREE.Color().setHSL(i / 32, 0.6, 0.6),
  }));
  const stock = stockMesh(pillar, material(), instances);
  const [plain] = bothClasses(pillar, material(), instances);
  const [culled, chunked] = bothClasses(pillar, material(), instances);
  culled.perObjectFrustumCulled = chunked.perObjectFrustumCulled = true;
  // An opacity gives the material a stand-in, which has to keep the addon's changes to the shader.
  const withOpacity = instances.map((instance) => ({ ...instance, opacity: 0.5 }));
  const [faded] = bothClasses(pillar, material(), withOpacity);
  const batched = BatchedInstancedMesh.from(stockMesh(pillar, material(), instances));
  const ours = { plain, culled, chunked, faded, batched };
  const ground = new THREE.Mesh(new THREE.PlaneGeometry(60, 80).rotateX(-Math.PI / 2), material());
  for (const mesh of [stock, ground, ...Object.values(ours)]) {
    Object.assign(mesh, { castShadow: mesh !== ground, receiveShadow: true });
  }
  const show = (mesh) => {
    update();
    return draw([mesh, ground], camera);
  };
  return { camera, csm, ground, ours, show, stock };
}
