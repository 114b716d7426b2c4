// Meshes that between them need every kind of program and pipeline.
import { BatchedInstancedMesh, ChunkedInstancedMesh, DynamicInstancedMesh, Geometry, Material } from 'myriad-mesh';
import { Matrix4 } from 'three';

/** A material with a program of its own. */
export function snippetMaterial(fragment, options) {
  return new Material({ ...options, shader: { glsl: { fragment }, wgsl: { fragment } } });
}

/** One square of 64 pixels on the stage of roles.mjs. */
export function square(material, x = 0) {
  return new DynamicInstancedMesh(Geometry.plane(), material, 1).setMatrixAt(0, new Matrix4().makeTranslation(x, 0, 0));
}

/** The same for each call. `reveal` brings on the meshes that are at first invisible, empty or out of view. */
export function variedScene() {
  let serial = 0;
  const own = (options) => snippetMaterial(`color.g = 0.${++serial}5;`, options);
  const box = Geometry.box();
  const placed = (x, y, flip = 1) =>
    new Matrix4()
      .makeRotationX(0.4)
      .multiply(new Matrix4().makeScale(flip, 1, 1))
      .setPosition(x, y, 0);
  const one = (material, ...place) => new DynamicInstancedMesh(box, material, 1).setMatrixAt(0, placed(...place));
  const map = { width: 2, height: 1, data: Uint8Array.of(255, 255, 0, 255, 0, 255, 255, 255) };

  const invisible = Object.assign(one(own(), -3, 3), { visible: false });
  const empty = new ChunkedInstancedMesh(box, own({ transparent: true, opacity: 0.7 }));
  const away = one(own({ map, alphaTest: 0.5 }), 100, 0);
  const mirroredInstance = one(own(), 3, 3, -1);
  const mirroredMesh = one(own({ side: 'back' }), 3, 1);
  mirroredMesh.matrixWorld.elements[0] = -1;
  const levelled = new ChunkedInstancedMesh(box, own())
    .addLevel(Geometry.plane(), 30, { material: own({ blending: 'additive' }) })
    .addLevel(box, 50, { material: own({ lit: false }) });
  levelled.addInstances({ positions: [-1, 1, 0, 1, 1, -20, 3, 1, -40] });
  const glowing = new DynamicInstancedMesh(box, snippetMaterial('color.b = glow;'), {
    attributes: { other: { itemSize: 2 }, glow: { itemSize: 1, default: [0.5] } },
  });
  glowing.addInstance(placed(-3, -1));
  const batched = new BatchedInstancedMesh(own());
  const model = batched.addModel(
    [{ geometry: box }, { geometry: box, material: own({ side: 'double' }), matrix: placed(0, -2) }],
    { levels: [{ shape: [{ geometry: box, material: own({ depthWrite: false }) }], distance: 30 }] },
  );
  batched.addInstances({ model, positions: [-1, -1, 0, 1, -1, -20] });

  const meshes = [
    invisible,
    empty,
    away,
    mirroredInstance,
    mirroredMesh,
    levelled,
    glowing,
    batched,
    one(undefined, 3, -3),
  ];
  const reveal = () => {
    invisible.visible = true;
    empty.addInstance(placed(-1, 3));
    away.setMatrixAt(0, placed(1, 3));
  };
  return { meshes, reveal };
}
