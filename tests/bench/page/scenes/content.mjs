// What every side is given in a whole scene: geometries with their bounds, as a loader leaves them, materials, and
// instances as flat arrays. The instances of a model are next to each other in the arrays, and scattered in space.
import {
  BoxGeometry,
  Color,
  CylinderGeometry,
  DirectionalLight,
  Frustum,
  Matrix4,
  MeshStandardMaterial,
  Quaternion,
  Sphere,
  SphereGeometry,
  TorusGeometry,
  Vector3,
} from 'three';
import { seeded } from '../../../support/random.mjs';
import { IN_A_MODEL } from '../../rows.mjs';
import { compose, countOf, Scene, slice } from '../scene.mjs';

const MATERIALS = 5;
const SPECIES = 12;
const METRES_BETWEEN_TREES = 5;
const VIEW_DISTANCE = 1000;
const SHADOW_REACH = 150;

/** `shadow` is the level whose shape casts the shadow. `sides` is the number of faces around a trunk and a crown. */
export const LEVELS = [
  { distance: 0, shadow: 1, sides: 24 },
  { distance: 60, shadow: 2, sides: 10 },
  { distance: 200, shadow: 2, sides: 4 },
];

const createMaterial = (hue) => new MeshStandardMaterial({ color: new Color().setHSL(hue, 0.5, 0.5) });

function asLoaded(geometry) {
  geometry.clearGroups();
  geometry.computeBoundingBox();
  geometry.computeBoundingSphere();
  return geometry;
}

export function frustumOf({ projectionMatrix, matrixWorldInverse, coordinateSystem }) {
  const clip = new Matrix4().multiplyMatrices(projectionMatrix, matrixWorldInverse);
  return new Frustum().setFromProjectionMatrix(clip, coordinateSystem);
}

const FITTINGS = [
  (random) => new BoxGeometry(...random.vector(0.3, 1), 1 + random.below(3), 1 + random.below(3)),
  (random) => new CylinderGeometry(random.between(0.1, 0.5), 0.4, 1, 6 + random.below(19)),
  (random) => new SphereGeometry(random.between(0.3, 0.6), 6 + random.below(11), 4 + random.below(7)),
  (random) => new TorusGeometry(0.5, random.between(0.05, 0.2), 4 + random.below(5), 6 + random.below(11), Math.PI / 2),
];

/** The cube of scene.mjs, in which every 50 instances have a geometry of their own. */
export class Building extends Scene {
  materials = Array.from({ length: MATERIALS }, (_, i) => createMaterial(i / MATERIALS));
  light = new DirectionalLight(0xffffff, 3);
  modelCount = Math.ceil(this.size / IN_A_MODEL);

  /** A new geometry each time. Numbers past the last model give further shapes, in the places of the first ones. */
  model(number) {
    const first = (number % this.modelCount) * IN_A_MODEL;
    return {
      geometry: asLoaded(FITTINGS[number % FITTINGS.length](seeded(number + 1))),
      material: this.materials[number % MATERIALS],
      batch: slice(this.batch, first, first + IN_A_MODEL),
    };
  }

  models(count = this.modelCount) {
    return Array.from({ length: count }, (_, number) => this.model(number));
  }

  /** The triangles of all instances, and of those whose spheres reach into the camera's view. */
  countTriangles() {
    const [frustum, matrix, sphere] = [frustumOf(this.camera), new Matrix4(), new Sphere()];
    const counts = { all: 0, inView: 0 };
    for (const { geometry, batch } of this.models()) {
      for (let i = 0; i < countOf(batch); i++) {
        sphere.copy(geometry.boundingSphere).applyMatrix4(compose(batch, i, matrix));
        counts.all += geometry.index.count / 3;
        if (frustum.intersectsSphere(sphere)) counts.inView += geometry.index.count / 3;
      }
    }
    return counts;
  }
}

/** A trunk and a crown for each level. */
function treeLevels(random) {
  const [height, radius] = [random.between(3, 6), random.between(1.5, 2.5)];
  return LEVELS.map(({ sides }) =>
    [
      new CylinderGeometry(0.2, 0.3, height, sides, 1, true).translate(0, height / 2, 0),
      new SphereGeometry(radius, sides, sides / 2).translate(0, height + radius / 2, 0),
    ].map(asLoaded),
  );
}

function createSun() {
  const sun = new DirectionalLight(0xffffff, 3);
  const [near, far] = [-SHADOW_REACH, SHADOW_REACH];
  sun.position.set(100, 200, 50);
  sun.castShadow = true;
  Object.assign(sun.shadow.camera, { left: near, right: far, bottom: near, top: far });
  sun.shadow.camera.updateProjectionMatrix();
  sun.updateMatrixWorld();
  sun.shadow.updateMatrices(sun);
  return sun;
}

/** Scatters a scene's instances upright on level ground, `spacing` apart on average, with the camera among them. */
export function standOnGround({ size, batch, camera }, spacing, random) {
  const reach = (Math.sqrt(size) * spacing) / 2;
  const [turn, up] = [new Quaternion(), new Vector3(0, 1, 0)];
  for (let i = 0; i < size; i++) {
    batch.positions.set([random.between(-reach, reach), 0, random.between(-reach, reach)], i * 3);
    turn.setFromAxisAngle(up, random.between(0, 2 * Math.PI)).toArray(batch.quaternions, i * 4);
  }
  camera.position.y = 2;
  camera.far = VIEW_DISTANCE;
  camera.updateProjectionMatrix();
}

/** Upright trees on level ground, seen from among them. A species is `{ levels, materials, batch }`. */
export class Forest extends Scene {
  light = createSun();
  lit = frustumOf(this.light.shadow.camera);

  constructor(size) {
    super(size);
    const random = seeded(3);
    standOnGround(this, METRES_BETWEEN_TREES, random);
    const firstOf = (species) => Math.floor((species * size) / SPECIES);
    this.species = Array.from({ length: SPECIES }, (_, i) => ({
      levels: treeLevels(random),
      materials: [createMaterial(0.05 + i / 200), createMaterial(0.2 + i / 60)],
      batch: slice(this.batch, firstOf(i), firstOf(i + 1)),
    }));
  }

  /** The triangles that the trees in the light's reach cast: of each level's shadow shape, or of its own. */
  countShadowTriangles(ownShapes) {
    let triangles = 0;
    const [matrix, sphere] = [new Matrix4(), new Sphere()];
    for (const { levels, batch } of this.species) {
      for (let i = 0; i < countOf(batch); i++) {
        const level = levelOf(batch, i, this.camera.position);
        compose(batch, i, matrix);
        for (const { boundingSphere, index } of levels[ownShapes ? level : LEVELS[level].shadow]) {
          if (this.lit.intersectsSphere(sphere.copy(boundingSphere).applyMatrix4(matrix))) triangles += index.count / 3;
        }
      }
    }
    return triangles;
  }
}

/** The level of tree `i` of a batch, for the sides that leave the choice to their user. */
export function levelOf({ positions }, i, eye) {
  const squared =
    (positions[i * 3] - eye.x) ** 2 + (positions[i * 3 + 1] - eye.y) ** 2 + (positions[i * 3 + 2] - eye.z) ** 2;
  let level = LEVELS.length - 1;
  while (squared < LEVELS[level].distance ** 2) level--;
  return level;
}
