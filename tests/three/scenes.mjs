// Instances as plain lists, and the stock meshes that show what they should look like.
import {
  BoxGeometry,
  BufferAttribute,
  Color,
  InstancedBufferAttribute,
  InstancedMesh,
  Matrix4,
  Mesh,
  Quaternion,
  Vector3,
} from 'three';
import { seeded } from '../support/random.mjs';

export function at(x, y = 0, z = 0) {
  return new Matrix4().makeTranslation(x, y, z);
}

export function scattered(count, reach = 3.5, seed = 1) {
  const random = seeded(seed);
  return Array.from({ length: count }, () => ({
    matrix: new Matrix4().compose(
      new Vector3(...random.vector(-reach, reach)),
      new Quaternion(...random.quaternion()),
      new Vector3(...random.vector(0.5, 1.5)),
    ),
    color: new Color(...random.vector(0.2, 1)),
  }));
}

export function stockMesh(geometry, material, instances) {
  const mesh = new InstancedMesh(geometry, material, instances.length);
  instances.forEach(({ matrix, color, morphTargetInfluences }, index) => {
    mesh.setMatrixAt(index, matrix);
    if (color) mesh.setColorAt(index, color);
    if (morphTargetInfluences) mesh.setMorphAt(index, { morphTargetInfluences });
  });
  if (mesh.morphTexture) mesh.morphTexture.needsUpdate = true;
  return mesh;
}

/** A `THREE.Mesh` for each instance, whose own copy of the material has its colour and opacity multiplied in. */
export function plainMeshes(geometry, material, instances) {
  return instances.map(({ matrix, color, opacity = 1 }) => {
    const copyOf = (source) => {
      const copy = source.clone();
      copy.onBeforeCompile = source.onBeforeCompile;
      if (color) copy.color?.multiply(color);
      if (copy.opacityNode) copy.opacityNode = copy.opacityNode.mul(opacity);
      copy.opacity *= opacity;
      return copy;
    };
    const mesh = new Mesh(geometry, Array.isArray(material) ? material.map(copyOf) : copyOf(material));
    mesh.applyMatrix4(matrix);
    return mesh;
  });
}

/** Instances side by side in a square, so that none covers another. Each has its own colour and opacity. */
export function grid(side, spacing = 7 / side) {
  const random = seeded(side);
  const place = (i) => (i - (side - 1) / 2) * spacing;
  return Array.from({ length: side * side }, (_, i) => ({
    matrix: at(place(i % side), place(Math.floor(i / side))),
    color: new Color(...random.vector(0.3, 1)),
    opacity: ((i % 8) + 1) / 8,
  }));
}

/** A box with `targets` morph targets, each of which stretches it along another axis. */
export function morphingBox(targets = 2) {
  const geometry = new BoxGeometry(0.5, 0.5, 0.5);
  geometry.morphAttributes.position = Array.from({ length: targets }, (_, i) => {
    const stretch = new Matrix4().makeScale(...[1, 1, 1].with(i % 3, 3));
    return geometry.attributes.position.clone().applyMatrix4(stretch);
  });
  return geometry;
}

/** Ways in which a box's attributes can be wrong while stock still draws it. */
export const FLAWS = {
  'a NaN normal': ({ attributes }) => attributes.normal.setX(0, NaN),
  'a NaN uv': ({ attributes }) => attributes.uv.setX(0, NaN),
  'a NaN position': ({ attributes }) => attributes.position.setX(0, NaN),
  'an empty uv': (geometry) => geometry.setAttribute('uv', new BufferAttribute(new Float32Array(), 2)),
  'a short uv': (geometry) => geometry.setAttribute('uv', new BufferAttribute(new Float32Array(4), 2)),
  'an instanced colour': (geometry) =>
    geometry.setAttribute('color', new InstancedBufferAttribute(new Float32Array(60).fill(0.5), 3)),
};
