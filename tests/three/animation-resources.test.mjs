// What animation asks of the GPU.
import assert from 'node:assert/strict';
import { drawnCrowd, NEWEST } from './crowds.mjs';

drawnCrowd(
  'a playing crowd under a still camera uploads less than 1 kB a frame',
  async ({ THREE, BatchedInstancedMesh, at, draw, lambert, makeCharacter, unlike }) => {
    const { scene, animations } = makeCharacter({ detail: 0.3, materials: lambert(0xff8060) });
    const mesh = new BatchedInstancedMesh();
    const model = mesh.addModel(scene, { animations });
    const small = new THREE.Vector3(0.25, 0.25, 0.25);
    for (let i = 0; i < 600; i++) {
      const handle = mesh.addInstance(model, at((i % 40) / 5 - 4, Math.floor(i / 40) / 2 - 4, 0).scale(small));
      mesh.playInstance(handle, animations[i % 3], { time: i / 100, loop: i % 7 > 0 });
    }
    const frames = [await draw(mesh)];
    for (let i = 0; i < 4; i++) {
      mesh.update(0.4);
      frames.push(await draw(mesh));
      unlike(`frame ${i}`, frames.at(-1), frames.at(-2));
    }
    return frames.map(({ uploaded, uniforms, compiles }) => ({ bytes: uploaded + uniforms, compiles }));
  },
  {
    verify([first, ...later]) {
      assert.ok(first.bytes > 600 * 48);
      for (const { bytes, compiles } of later) {
        assert.ok(bytes < 1000, `a frame uploads ${bytes} B`);
        assert.equal(compiles, 0);
      }
    },
  },
);

drawnCrowd(
  'a crowd is drawn without multi-draw, and by two renderers at once',
  async ({ THREE, anotherStage, front, gpu, lambert, makeCharacter, makeWindmill, at, renderer, same, crowdOfSix }) => {
    const material = lambert(0xff8060);
    const crowd = crowdOfSix(makeCharacter({ materials: material }));
    crowd.add(crowd.addModel(makeWindmill(material)), at(0.9, -1, 1), ['Spin', { time: 0.4 }]);
    await crowd.checkPlaying('with it');
    gpu.spyOnMultiDraw(false);
    const { getSupportedExtensions } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.getSupportedExtensions = function () {
      return getSupportedExtensions.call(this).filter((name) => name !== 'WEBGL_multi_draw');
    };
    const other = await anotherStage();
    other.renderer.setSize(...renderer.getSize(new THREE.Vector2()));
    const draws = [];
    for (const clip of ['Jump', 'Wave']) {
      crowd.play(crowd.handles[0], clip, { fade: 0.5 });
      crowd.update(0.2);
      const without = await other.draw(crowd.mesh, front);
      same(`${clip} without it`, without, await crowd.check(`${clip} with it`));
      draws.push(without.draws);
    }
    return draws;
  },
  {
    on: NEWEST.filter(({ renderer, forceWebGL }) => forceWebGL || renderer === 'WebGLRenderer'),
    // A draw for each of the character's four parts, and more for the windmill.
    verify: (draws) => assert.ok(Math.min(...draws) > 4, `${draws} draws`),
  },
);

drawnCrowd(
  'a mesh with no animated model has no animation in its shaders, and no texture for it',
  async ({ BatchedInstancedMesh, at, box, draw, lambert, makeCharacter, nodes, renderer }) => {
    let made;
    const spy = (owner, name, observe) => {
      const original = owner[name];
      owner[name] = function (...parameters) {
        observe(...parameters);
        return original.apply(this, parameters);
      };
    };
    const api = nodes && renderer.backend.isWebGPUBackend ? renderer.backend.device : renderer.getContext();
    const costOf = async (object) => {
      made = { textures: 0, code: '' };
      await draw(object);
      return made;
    };
    const crowdOf = (...model) => {
      const mesh = new BatchedInstancedMesh(lambert(0xff8060));
      mesh.addInstance(mesh.addModel(...model), at(0, 0, 0));
      mesh.update(1);
      return mesh;
    };
    spy(api, 'createTexture', () => made.textures++);
    const record = (code) => Object.assign(made, { code: made.code + code });
    if (api.shaderSource) spy(api, 'shaderSource', (_, code) => record(code));
    else spy(api, 'createShaderModule', ({ code }) => record(code));
    // The renderer makes its own textures in the first frame.
    await costOf(new BatchedInstancedMesh());
    const still = await costOf(crowdOf(box));
    const { scene, animations } = makeCharacter({ materials: lambert(0xff8060) });
    const animated = await costOf(crowdOf(scene, { animations }));
    return [still, animated].map(({ textures, code }) => ({
      textures,
      compiled: code.length > 0,
      animates: /myr_(skin|clock|frames|playbacks)|#define USE_SKINNING/.test(code),
    }));
  },
  {
    verify([still, animated]) {
      // Every batched mesh has a texture of its instances, and one that lists those in view.
      assert.deepEqual(still, { textures: 2, compiled: true, animates: false });
      assert.ok(animated.textures > 2 && animated.animates);
    },
  },
);
