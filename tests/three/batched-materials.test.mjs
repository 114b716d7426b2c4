// Materials on a BatchedInstancedMesh. The reference is the same scene of plain meshes.
import assert from 'node:assert/strict';
import { BATCHED, drawn } from './harness.mjs';

const ON_WEBGL = { on: BATCHED.on.slice(0, 2) };
const WITH_NODES = { on: BATCHED.on.slice(2) };

drawn(
  'maps, normal maps, vertex colours, sides and wireframes look as on plain meshes',
  async ({ THREE, checker, lambert, likePlain, nineMeshes, threeShapes }) => {
    const unlikeThis = await likePlain('nothing', nineMeshes(lambert(0xffffff)));
    const map = checker([255, 80, 0, 255], [0, 120, 255, 255]);
    const normalMap = checker([210, 170, 215, 255], [60, 90, 225, 255]);
    const withTangents = threeShapes();
    const withColors = threeShapes();
    for (const geometry of withTangents) geometry.computeTangents();
    for (const geometry of withColors.slice(1)) geometry.setAttribute('color', geometry.attributes.normal.clone());
    const cases = {
      map: [{ map }],
      normalMap: [{ normalMap }],
      'normalMap with tangents': [{ normalMap }, withTangents],
      'normalMap in object space': [{ normalMap, normalMapType: THREE.ObjectSpaceNormalMap }],
      bumpMap: [{ bumpMap: map, bumpScale: 5 }],
      vertexColors: [{ vertexColors: true }, withColors.slice(1)],
      flatShading: [{ flatShading: true }],
      back: [{ side: THREE.BackSide }],
    };
    for (const [name, [settings, geometries]] of Object.entries(cases))
      await likePlain(name, nineMeshes(lambert(0xffffff, settings), geometries), { unlikeThis });
    // Unlit, since rounding decides which of two lines on one edge shows.
    await likePlain('wireframe', nineMeshes(new THREE.MeshBasicMaterial({ wireframe: true })), { unlikeThis });
    const kinds = ['Normal', 'Phong', 'Toon', 'Matcap'].map((kind) => new THREE[`Mesh${kind}Material`]());
    await likePlain('other materials', nineMeshes(kinds), { unlikeThis });
  },
  undefined,
  BATCHED,
);

drawn(
  'transmission goes by the scale of each instance, and sorted transparent parts by their distance across models',
  async (kit) => {
    const { THREE, BatchedInstancedMesh, at, checker, ground, lambert, likePlain, nineMeshes, perspective } = kit;
    ground.material.map = checker([255, 80, 0, 255], [0, 120, 255, 255]);
    const glass = new THREE.MeshPhysicalMaterial({ transmission: 1, roughness: 0, thickness: 0 });
    const balls = (scaleOf) => {
      const group = new THREE.Group();
      const ball = new THREE.SphereGeometry(0.5, 12, 8);
      for (let i = 0; i < 3; i++)
        group.add(kit.placed(new THREE.Mesh(ball, glass), at(2.2 * i - 2.4, 0.5, 0).multiply(scaleOf(i))));
      return group;
    };
    const even = (i) => new THREE.Matrix4().makeScale(1 + 0.7 * i, 1 + 0.7 * i, 1 + 0.7 * i);
    const uneven = (i) => new THREE.Matrix4().makeScale(1.5, 1 + i, 3 - i);
    const beside = [ground];
    const thin = await likePlain('thin', balls(even), { beside });
    glass.thickness = 1.5;
    await likePlain('thick', balls(even), { beside, unlikeThis: thin });
    await likePlain('thick and stretched', balls(uneven), { beside, unlikeThis: thin });

    const map = checker([255, 0, 0, 255], [0, 255, 255, 255]);
    const plain = nineMeshes(lambert(0xffffff, { map, transparent: true, opacity: 0.6, depthWrite: false }), [
      new THREE.BoxGeometry(1.2, 1.5, 1),
      new THREE.SphereGeometry(0.8, 8, 6),
    ]);
    const mesh = BatchedInstancedMesh.from(plain);
    for (const eye of [
      [1, 1.5, 8],
      [-7, 1.2, -2],
    ]) {
      const camera = perspective(eye);
      mesh.sortObjects = false;
      const unlikeThis = await kit.draw(mesh, camera);
      mesh.sortObjects = true;
      await likePlain(`sorted from ${eye}`, plain, { mesh, camera, unlikeThis });
    }
  },
  undefined,
  BATCHED,
);

drawn(
  'clipping planes cut a batched mesh and its shadow',
  async ({
    THREE,
    BatchedInstancedMesh,
    above,
    draw,
    ground,
    lambert,
    likePlain,
    nineMeshes,
    nodes,
    renderer,
    ...kit
  }) => {
    const planes = [new THREE.Plane(new THREE.Vector3(0, -1, 0), 0.2), new THREE.Plane(new THREE.Vector3(1, 0, 0), 1)];
    const materials = [lambert(0xff8060, { side: THREE.DoubleSide }), lambert(0x60ff80)];
    const plain = nineMeshes(materials);
    const mesh = BatchedInstancedMesh.from(plain);
    const beside = [ground];
    kit.sun.castShadow = true;
    let unlikeThis = await likePlain('whole', plain, { mesh, beside });
    if (nodes) {
      const group = Object.assign(new nodes.ClippingGroup(), { clippingPlanes: planes, clipShadows: true });
      for (const clipIntersection of [false, true]) {
        group.clipIntersection = clipIntersection;
        const expected = await draw([group.clear().add(plain), ground], above);
        kit.same(`a group, ${clipIntersection}`, await draw([group.clear().add(mesh), ground], above), expected);
        kit.unlike('a group', expected, unlikeThis);
      }
      return;
    }
    renderer.clippingPlanes = planes;
    unlikeThis = await likePlain('global', plain, { mesh, beside, unlikeThis });
    Object.assign(renderer, { clippingPlanes: [], localClippingEnabled: true });
    Object.assign(materials[0], { clippingPlanes: planes, clipShadows: true });
    unlikeThis = await likePlain('local', plain, { mesh, beside, unlikeThis });
    planes[0].constant = -0.2;
    await likePlain('moved', plain, { mesh, beside, unlikeThis });
  },
  undefined,
  BATCHED,
);

drawn(
  "a caller's onBeforeCompile and ShaderMaterials work, with uniforms that change later",
  async (kit) => {
    const { THREE, BatchedInstancedMesh, above, draw, lambert, likePlain, nineMeshes, same, unlike } = kit;
    const patched = () => {
      const material = lambert(0xffffff);
      material.onBeforeCompile = (shader) => {
        shader.uniforms.lean = { value: 0.3 };
        shader.vertexShader = `uniform float lean; varying vec3 world;\n${shader.vertexShader}`.replace(
          '#include <begin_vertex>',
          '$&\ntransformed.x += lean * position.y; world = (modelMatrix * vec4(transformed, 1)).xyz;',
        );
        shader.fragmentShader = `varying vec3 world;\n${shader.fragmentShader}`.replace(
          '#include <color_fragment>',
          '$&\ndiffuseColor.rgb *= 0.5 + 0.2 * world;',
        );
        material.userData.shader = shader;
      };
      return material;
    };
    for (const order of ['alone', 'batched first', 'plain first']) {
      const [ours, theirs] = [patched(), patched()];
      const [mesh, plain, sharing] = [
        BatchedInstancedMesh.from(nineMeshes(ours)),
        nineMeshes(theirs),
        nineMeshes(ours),
      ];
      if (order === 'plain first') await draw(sharing, above);
      const before = await likePlain(order, plain, { mesh });
      if (order === 'batched first') await draw(sharing, above);
      for (const { userData } of [ours, theirs]) userData.shader.uniforms.lean.value = -0.8;
      const after = await likePlain(`${order}, changed`, plain, { mesh, unlikeThis: before });
      if (order !== 'alone') same(`${order}, on plain meshes`, await draw(sharing, above), after);
    }

    const uniforms = { gain: { value: 0.5 } };
    const shaderWith = (body) =>
      new THREE.ShaderMaterial({
        uniforms,
        vertexShader: `varying vec3 shown; void main() { ${body} }`,
        fragmentShader: `uniform float gain; varying vec3 shown;
          void main() { gl_FragColor = vec4(0.5 + gain * shown, 1); }`,
      });
    const forPlain = shaderWith(`shown = normalize(normalMatrix * normal) + 0.2 * modelMatrix[3].xyz;
      gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1);`);
    const forInstances = shaderWith(`mat4 placed = modelViewMatrix * instanceMatrix;
      shown = normalize(transpose(inverse(mat3(placed))) * normal) + 0.2 * instanceMatrix[3].xyz;
      gl_Position = projectionMatrix * placed * vec4(position, 1);`);
    const plain = nineMeshes(forPlain);
    const meshes = [plain, nineMeshes(forInstances)].map((each) => BatchedInstancedMesh.from(each));
    const pictures = [];
    for (const gain of [0.5, -0.4]) {
      uniforms.gain.value = gain;
      for (const [i, mesh] of meshes.entries()) pictures.push(await likePlain(`shader ${i}, ${gain}`, plain, { mesh }));
    }
    unlike('gain', pictures[0], pictures[2]);
  },
  undefined,
  ON_WEBGL,
);

drawn(
  "a node material's own nodes see each part as a plain mesh",
  async ({ BatchedInstancedMesh, ground, likePlain, nineMeshes, nodes, renderer, sun }) => {
    const { modelPosition, normalLocal, normalWorld, positionGeometry, positionLocal, positionWorld } = nodes.TSL;
    const { cameraProjectionMatrix, modelDirection, modelScale, modelViewMatrix, modelViewPosition } = nodes.TSL;
    const { modelWorldMatrixInverse, uniform, vec3, vec4 } = nodes.TSL;
    const lean = uniform(0.3);
    const beside = [ground];
    const material = (members) => new nodes.MeshLambertNodeMaterial(members);
    sun.castShadow = true;
    const unlikeThis = await likePlain('none', nineMeshes(material()), { beside });
    const plain = nineMeshes(material({ positionNode: positionLocal.add(vec3(positionLocal.y.mul(lean), 0, 0)) }));
    const mesh = BatchedInstancedMesh.from(plain);
    const leaning = await likePlain('positionNode', plain, { mesh, beside, unlikeThis });
    lean.value = -0.8;
    await likePlain('a changed uniform', plain, { mesh, beside, unlikeThis: leaning });
    const cases = {
      'along normals': { positionNode: positionLocal.add(normalLocal.mul(0.2)) },
      'in the world': { colorNode: positionWorld.mul(0.1).add(normalWorld.mul(0.3)).add(0.5) },
      positionLocal: { colorNode: positionLocal.add(0.5) },
      'its place': {
        colorNode: modelPosition.add(modelDirection).add(modelScale).mul(0.2),
        emissiveNode: modelViewPosition.abs().mul(0.03),
      },
      'the inverse matrix': {
        colorNode: modelWorldMatrixInverse
          .mul(vec4(0, 0, 0, 1))
          .xyz.abs()
          .mul(0.4),
      },
      vertexNode: { vertexNode: cameraProjectionMatrix.mul(modelViewMatrix).mul(vec4(positionGeometry.mul(1.3), 1)) },
      castShadowPositionNode: { castShadowPositionNode: positionLocal.mul(0.4) },
      maskNode: { maskNode: positionGeometry.y.lessThan(0.1) },
    };
    for (const [name, members] of Object.entries(cases))
      await likePlain(name, nineMeshes(material(members)), { beside, unlikeThis });
    renderer.highPrecision = true;
    await likePlain('highPrecision', nineMeshes(material({ color: 0xff8060 })), { beside, unlikeThis });
  },
  undefined,
  WITH_NODES,
);

drawn(
  "the caller's materials stay as they are, draw plain meshes beside the batched one, and can be changed",
  async ({ THREE, BatchedInstancedMesh, above, at, box, checker, draw, ground, lambert, trackerOf, ...kit }) => {
    const materials = [lambert(0xff8060), lambert(0x60ff80, { transparent: true, side: THREE.DoubleSide })];
    const describe = () =>
      materials.map((each) => JSON.stringify([each, Object.keys(each).filter((key) => key !== '_listeners')]));
    const before = describe();
    const tracker = trackerOf(materials);
    const { mesh } = tracker;
    tracker.add(mesh.models()[0], at(0, 2, 0), new THREE.Color(0.2, 0.5, 1));
    mesh.castShadow = kit.sun.castShadow = mesh.sortObjects = true;
    const others = materials.map((material, i) => kit.placed(new THREE.Mesh(box, material), at(6 * i - 3, 1, 0)));
    for (const each of others) each.castShadow = true;
    const beside = [ground, ...others];
    materials[1].side = THREE.FrontSide;
    let unlikeThis = await kit.likePlain('side by side', tracker.plain(), { mesh, beside });
    materials[1].side = THREE.DoubleSide;
    await draw([mesh, ...beside], above);
    const after = describe();
    materials[1].side = THREE.FrontSide;
    const changes = {
      color: () => materials[0].color.set(0x4040ff),
      map: () => Object.assign(materials[0], { map: checker([255, 255, 0, 255], [0, 0, 90, 255]), needsUpdate: true }),
      opacity: () => Object.assign(materials[1], { opacity: 0.3, needsUpdate: true }),
      disposal: () => materials[0].setValues({ color: 0xffffff }) ?? materials[0].dispose(),
      visible: () => Object.assign(materials[0], { visible: false }),
    };
    for (const [name, change] of Object.entries(changes)) {
      change();
      unlikeThis = await kit.likePlain(name, tracker.plain(), { mesh, beside, unlikeThis });
    }
    return { before, after };
  },
  ({ before, after }) => assert.deepEqual(after, before),
  BATCHED,
);

drawn(
  "instances' colours, opacities and attributes combine with vertex colours, alpha tests and shadows",
  async (kit) => {
    const { THREE, BatchedInstancedMesh, ground, lambert, likePlain, nineMeshes, nodes, placeOf, sun, threeShapes } =
      kit;
    const geometries = threeShapes();
    // Three floats and four, so they cannot share a buffer.
    for (const [i, geometry] of geometries.entries()) {
      const { count } = geometry.attributes.position;
      const values = Float32Array.from({ length: count * (i ? 4 : 3) }, (_, k) => 0.5 + (k % 5) / 8);
      geometry.setAttribute('color', new THREE.BufferAttribute(values, i ? 4 : 3));
    }
    const painted = lambert(0xffffff, { vertexColors: true, alphaTest: 0.4 });
    const plain = nineMeshes(painted, geometries);
    const mesh = BatchedInstancedMesh.from(plain);
    // The same material, and so the same shader, with other textures.
    const second = BatchedInstancedMesh.from(nineMeshes(painted, geometries.slice(1)));
    const ofSecond = nineMeshes(painted, geometries.slice(1));
    for (const each of [second, ofSecond]) each.position.set(0.9, 1, 0);
    const unlikeThis = await likePlain('two meshes', new THREE.Group().add(plain.clone(), ofSecond), {
      mesh: new THREE.Group().add(mesh, second),
      beside: [ground],
    });
    for (const [i, handle] of mesh.handles().entries()) {
      const [color, opacity] = [new THREE.Color(1, 1 - i / 9, i / 9), 1 - i / 12];
      mesh.setInstanceColor(handle, color).setInstanceOpacity(handle, opacity);
      plain.children[i].material = Object.assign(painted.clone(), { color, opacity });
    }
    await likePlain('tinted', plain, { mesh, beside: [ground], unlikeThis });

    const [stretching, depth] = [
      nodes ? new nodes.MeshLambertNodeMaterial() : lambert(0xffffff),
      new THREE.MeshDepthMaterial(),
    ];
    if (nodes) stretching.positionNode = nodes.TSL.positionLocal.mul(nodes.TSL.attribute('size', 'float'));
    for (const material of nodes ? [] : [stretching, depth]) {
      material.onBeforeCompile = (shader) => {
        shader.vertexShader = `attribute float size;\n${shader.vertexShader}`.replace(
          '#include <begin_vertex>',
          '$&\ntransformed *= size;',
        );
      };
    }
    if (THREE.REVISION === '172') depth.depthPacking = THREE.RGBADepthPacking;
    const sized = new BatchedInstancedMesh(stretching, { attributes: { size: { itemSize: 1 } } });
    const model = sized.addModel(geometries[0]);
    const scaled = nineMeshes(lambert(0xffffff), [geometries[0]]);
    for (const [i, { matrix }] of scaled.children.entries()) {
      sized.setInstanceAttribute(sized.addInstance(model, placeOf(i)), 'size', 1.3 - i / 9);
      matrix.scale(new THREE.Vector3().setScalar(1.3 - i / 9));
    }
    Object.assign(sized, { castShadow: true, customDepthMaterial: depth });
    sun.castShadow = true;
    await likePlain('an attribute in shadows', scaled, { mesh: sized, beside: [ground] });
  },
  undefined,
  BATCHED,
);
