// Stock three.js with a scene of its own, and instances that either a guest or its own InstancedMesh draws.
import { createRenderer, DynamicInstancedMesh, Material } from 'myriad-mesh';
import * as THREE from 'three';
import { seeded } from '../../support/random.mjs';
import { Picture } from './pictures.mjs';

const SIZE = 96;

/** Equal to our renderer's defaults. */
function lights() {
  const sun = new THREE.DirectionalLight(0xffffff, 0.7 * Math.PI);
  sun.position.set(1, 3, 2);
  return [new THREE.AmbientLight(0xffffff, 0.3 * Math.PI), sun];
}

function checkers() {
  const map = new THREE.DataTexture(
    Uint8Array.of(255, 200, 0, 255, 0, 90, 255, 255, 0, 200, 90, 255, 255, 0, 90, 255),
    2,
    2,
  );
  return Object.assign(map, { colorSpace: THREE.SRGBColorSpace, needsUpdate: true });
}

class ThreeHost {
  #random = seeded(21);
  #placed = [];
  geometry = new THREE.BoxGeometry(0.9, 0.9, 0.9);

  constructor(parameters) {
    this.renderer = new THREE.WebGLRenderer({ antialias: false, ...parameters });
    this.renderer.setSize(SIZE, SIZE);
    this.renderer.setClearColor(0x000000, 1);
    this.renderer.resetState = () => console.error('resetState was called');
    this.camera = new THREE.PerspectiveCamera(50, 1, 1, 60);
    // Two rings that share all that three.js caches, so that it sets almost nothing between them.
    const [ring, mapped] = [new THREE.TorusGeometry(2, 0.5, 8, 16), new THREE.MeshLambertMaterial({ map: checkers() })];
    this.rings = [-1.5, 1.5].map((x, i) =>
      Object.assign(new THREE.Mesh(ring, mapped).translateX(x).rotateY(x), { renderOrder: 2 * i }),
    );
    const glass = new THREE.MeshBasicMaterial({
      color: 0x4080ff,
      transparent: true,
      opacity: 0.5,
      side: THREE.DoubleSide,
    });
    this.pane = new THREE.Mesh(new THREE.PlaneGeometry(7, 2), glass);
    this.moveTo(0);
  }

  /** A scene of these objects, with lights. */
  scene(...objects) {
    return new THREE.Scene().add(...lights(), ...objects);
  }

  moveTo(angle) {
    this.camera.position.set(11 * Math.sin(angle + 0.3), 3, 11 * Math.cos(angle + 0.3));
    this.camera.lookAt(0, 0, 0);
    this.camera.updateMatrixWorld();
  }

  /** Adds instances, the same in each host, and returns all that there are. */
  grow(count) {
    for (let i = 0; i < count; i++) {
      const matrix = new THREE.Matrix4().makeRotationFromQuaternion(new THREE.Quaternion(...this.#random.quaternion()));
      matrix.setPosition(...this.#random.vector(-3, 3));
      this.#placed.push({ matrix, color: new THREE.Color(...this.#random.vector(0.1, 1)) });
    }
    return this.#placed;
  }

  picture() {
    return Picture.ofCanvas(this.renderer.domElement);
  }
}

class WithGuest extends ThreeHost {
  mesh = new DynamicInstancedMesh(this.geometry, new Material(), { capacity: 4 });

  grow(count) {
    for (const { matrix, color } of super.grow(count).slice(-count)) this.mesh.addInstance(matrix, color);
  }

  drawInstances() {
    this.guest.render(this.mesh, this.camera);
  }

  /** Both rings and the pane, with the instances drawn from a hook between the rings. */
  wholeScene(hook) {
    this.rings[hook === 'onAfterRender' ? 0 : 1][hook] = () => this.drawInstances();
    return this.scene(...this.rings, this.pane);
  }
}

class Stock extends ThreeHost {
  mesh = Object.assign(new THREE.InstancedMesh(this.geometry, new THREE.MeshLambertMaterial(), 200), {
    renderOrder: 1,
    frustumCulled: false,
  });

  grow(count) {
    const placed = super.grow(count);
    for (const [i, { matrix, color }] of placed.entries()) this.mesh.setMatrixAt(i, matrix).setColorAt(i, color);
    this.mesh.count = placed.length;
    this.mesh.instanceMatrix.needsUpdate = this.mesh.instanceColor.needsUpdate = true;
  }

  drawInstances() {
    this.renderer.render(this.scene(this.mesh), this.camera);
  }

  wholeScene() {
    return this.scene(...this.rings, this.pane, this.mesh);
  }
}

/** Two hosts that are driven alike: one with a guest, and one with stock three.js alone. */
export async function threeHosts(parameters) {
  const [ours, stock] = [new WithGuest(parameters), new Stock(parameters)];
  ours.guest = await createRenderer({ context: ours.renderer.getContext() });
  return [ours, stock];
}
