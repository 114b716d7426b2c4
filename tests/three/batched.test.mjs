// The pictures of BatchedInstancedMesh. The reference is the same scene of plain meshes.
import { BATCHED, drawn } from './harness.mjs';

drawn(
  'a batched mesh shows models of several parts with colours, mirrored or not, and their shadows',
  async ({ THREE, BatchedInstancedMesh, at, draw, perspective, same, sun }) => {
    const red = new THREE.MeshStandardMaterial({ color: 0xff6040 });
    const grey = new THREE.MeshLambertMaterial();
    const mirror = new THREE.Matrix4().makeScale(-1, 1, 1);
    const shapes = [
      [{ geometry: new THREE.BoxGeometry(0.8, 1.2, 0.8), material: red }],
      [
        { geometry: new THREE.ConeGeometry(0.5, 1).toNonIndexed(), matrix: at(0, 0.8, 0) },
        { geometry: new THREE.TorusGeometry(0.4, 0.15), material: red, matrix: at(0.2, 0, 0).multiply(mirror) },
      ],
    ];
    const mesh = new BatchedInstancedMesh(grey);
    const models = shapes.map((shape) => mesh.addModel(shape));
    const plain = [];
    for (let i = 0; i < 12; i++) {
      const matrix = at((i % 4) * 1.6 - 2.4, 0, Math.floor(i / 4) * 1.6 - 1.6).multiply(
        new THREE.Matrix4().makeRotationY(i).scale(new THREE.Vector3(i % 3 ? 1 : -1, 1 + i / 20, 1)),
      );
      const color = new THREE.Color(1, 1 - i / 16, 0.3 + i / 20);
      mesh.addInstance(models[i % 2], matrix, color);
      for (const { geometry, material = grey, matrix: own = at(0, 0, 0) } of shapes[i % 2]) {
        const part = new THREE.Mesh(geometry, material.clone());
        part.material.color.multiply(color);
        part.matrix.multiplyMatrices(matrix, own);
        plain.push(Object.assign(part, { matrixAutoUpdate: false }));
      }
    }
    const ground = new THREE.Mesh(new THREE.PlaneGeometry(12, 12).rotateX(-Math.PI / 2).translate(0, -0.7, 0), grey);
    for (const each of [mesh, ...plain, sun]) each.castShadow = true;
    ground.receiveShadow = true;
    for (const eye of [
      [0, 5, 7],
      [3, 2, 2],
    ]) {
      const camera = perspective(eye);
      same(`from ${eye}`, await draw([mesh, ground], camera), await draw([...plain, ground], camera));
    }
  },
  undefined,
  BATCHED,
);

drawn(
  "a batched mesh gives shaders its instances' attributes and opacities",
  async ({ THREE, BatchedInstancedMesh, at, box, draw, same, tinted }) => {
    const glass = new THREE.MeshBasicMaterial({ transparent: true, color: 0x80ff80 });
    const mesh = new BatchedInstancedMesh(tinted, { attributes: { tint: { itemSize: 3 } } });
    const [solid, clear] = [mesh.addModel(box), mesh.addModel([{ geometry: box, material: glass }])];
    const plain = [];
    for (let i = 0; i < 6; i++) {
      const tint = [i & 1, (i >> 1) & 1, i >> 2 || +!i];
      mesh.setInstanceAttribute(mesh.addInstance(solid, at(i - 2.5, 0, 0)), 'tint', tint);
      mesh.setInstanceOpacity(mesh.addInstance(clear, at(i - 2.5, 0.4, 2)), i / 6);
      const behind = new THREE.Mesh(box, new THREE.MeshBasicMaterial({ color: new THREE.Color(...tint) }));
      const before = new THREE.Mesh(box, Object.assign(glass.clone(), { opacity: i / 6 }));
      behind.position.set(i - 2.5, 0, 0);
      before.position.set(i - 2.5, 0.4, 2);
      plain.push(behind, before);
    }
    same('all', await draw(mesh), await draw(plain));
  },
  undefined,
  BATCHED,
);
