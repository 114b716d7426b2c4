// Materials on animated instances. The reference is a clone of the character with a mixer of its own.
import { drawnCrowd, ON_WEBGL, WITH_NODES } from './crowds.mjs';

drawnCrowd(
  'normal maps with tangents, and the colours, opacities and attributes of instances, follow the pose',
  async (kit) => {
    const { THREE, checker, forMeshes, lambert, makeCharacter, nodes, crowdOfSix } = kit;
    const normalMap = checker([210, 170, 215, 255], [60, 90, 225, 255]);
    const bumpy = makeCharacter({ materials: lambert(0xffffff, { normalMap }) });
    forMeshes(bumpy.scene, ({ geometry }) => geometry.computeTangents());
    await crowdOfSix(bumpy).checkPlaying('tangents');

    const glowing = nodes ? new nodes.MeshLambertNodeMaterial() : lambert(0xffffff);
    if (nodes) glowing.emissiveNode = nodes.TSL.attribute('glow', 'vec3');
    else {
      glowing.onBeforeCompile = (shader) => {
        shader.vertexShader = `attribute vec3 glow; varying vec3 shown;\n${shader.vertexShader}`.replace(
          '#include <begin_vertex>',
          '$&\nshown = glow;',
        );
        shader.fragmentShader = `varying vec3 shown;\n${shader.fragmentShader}`.replace(
          '#include <emissivemap_fragment>',
          'totalEmissiveRadiance = shown;',
        );
      };
    }
    // Added light is the same in any order of drawing.
    const blending = { transparent: true, depthWrite: false, blending: THREE.AdditiveBlending };
    const crowd = crowdOfSix(makeCharacter({ materials: Object.assign(glowing, blending) }), {
      attributes: { glow: { itemSize: 3 } },
    });
    for (const [i, handle] of crowd.handles.entries()) {
      const [color, emissive] = [new THREE.Color(0.5, 0.5 - i / 12, i / 12), new THREE.Color(0, 0.05 * (i % 3), 0.1)];
      const opacity = 0.8 - i / 10;
      crowd.mesh.setInstanceColor(handle, color).setInstanceOpacity(handle, opacity);
      crowd.mesh.setInstanceAttribute(handle, 'glow', emissive.toArray());
      const material = lambert(color, { emissive, opacity, ...blending });
      forMeshes(crowd.clones.get(handle).object, (mesh) => Object.assign(mesh, { material }));
    }
    await crowd.checkPlaying('tinted');
  },
);

drawnCrowd(
  "a caller's onBeforeCompile and ShaderMaterials see the vertices of a SkinnedMesh",
  async ({ THREE, lambert, makeCharacter, crowdOfSix, unlike }) => {
    const patched = (chunk) =>
      Object.assign(lambert(0xffffff), {
        customProgramCacheKey: () => chunk,
        onBeforeCompile(shader) {
          const lean = '$&\ntransformed.x += 0.2 * transformed.z - 0.1 * transformed.y;';
          shader.vertexShader = shader.vertexShader.replace(`#include <${chunk}>`, lean);
        },
      });
    const shaderWith = (...chunks) =>
      new THREE.ShaderMaterial({
        vertexShader: `#include <common>
          #include <skinning_pars_vertex>
          varying vec3 shown;
          void main() {
            ${chunks.map((chunk) => `#include <${chunk}>`).join('\n')}
            #include <project_vertex>
            shown = normalize(normalMatrix * objectNormal);
          }`,
        fragmentShader: 'varying vec3 shown; void main() { gl_FragColor = vec4(0.5 + 0.5 * shown, 1); }',
      });
    const skinning = ['skinbase_vertex', 'skinnormal_vertex', 'skinning_vertex'];
    const cases = {
      'no change': lambert(0xffffff),
      'a change before skinning': patched('begin_vertex'),
      'a change after skinning': patched('skinning_vertex'),
      'the skinning chunks': shaderWith('beginnormal_vertex', 'begin_vertex', ...skinning),
      // The skin stays as it is, and the hat still moves.
      'no skinning chunks': shaderWith('beginnormal_vertex', 'begin_vertex'),
    };
    let before;
    for (const [name, materials] of Object.entries(cases)) {
      const picture = await crowdOfSix(makeCharacter({ materials })).checkPlaying(name);
      if (before) unlike(name, picture, before);
      before = picture;
    }
  },
  // Normals as colours show the blending between samples more than light does.
  { on: ON_WEBGL, tolerance: 0.01 },
);

drawnCrowd(
  "a node material's own nodes see the vertices of a SkinnedMesh",
  async ({ makeCharacter, nodes, crowdOfSix, unlike }) => {
    const { normalWorld, positionLocal, positionWorld, vec3 } = nodes.TSL;
    const colorNode = positionWorld.mul(0.1).add(normalWorld.mul(0.3)).add(0.5);
    const positionNode = positionLocal.add(vec3(positionLocal.z.mul(0.2).sub(positionLocal.y.mul(0.1)), 0, 0));
    const picture = (name, members) =>
      crowdOfSix(makeCharacter({ materials: new nodes.MeshBasicNodeMaterial(members) })).checkPlaying(name);
    const unmoved = await picture('colorNode', { colorNode });
    unlike('positionNode', await picture('positionNode', { colorNode, positionNode }), unmoved);
  },
  { on: WITH_NODES },
);
