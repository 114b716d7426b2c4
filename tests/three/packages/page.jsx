// The same for tests in a page. tests/three/packages.test.mjs bundles it.

import { Instance, Instances } from '@react-three/drei/core/Instances.js';
import { Sampler } from '@react-three/drei/core/Sampler.js';
import { createRoot, extend } from '@react-three/fiber';
import * as THREE from 'three';
import { InstancedUniformsMesh } from 'three-instanced-uniforms-mesh';

export { InstancedUniformsMesh };

const SCENES = {
  Sampler: () => (
    <Sampler count={30}>
      <mesh visible={false}>
        <planeGeometry args={[7, 7]} />
      </mesh>
      <instancedMesh args={[null, null, 30]}>
        <boxGeometry args={[0.4, 0.4, 0.4]} />
        <meshBasicMaterial />
      </instancedMesh>
    </Sampler>
  ),
  Instances: ({ shift }) => (
    <Instances limit={8} frustumCulled={false}>
      <boxGeometry />
      <meshBasicMaterial />
      {['red', 'lime', 'blue'].map((color, i) => (
        <Instance key={color} color={color} position={[i * 2 - 2, shift, 0]} />
      ))}
    </Instances>
  ),
};

/** Mounts one of drei's components with `Mesh` behind `<instancedMesh>`, and resolves to a function that updates it. */
export async function mountDrei(name, Mesh, { renderer, camera }) {
  extend({ ...THREE, InstancedMesh: Mesh });
  const root = createRoot(document.createElement('canvas'));
  const size = { width: 96, height: 96, top: 0, left: 0 };
  await root.configure({
    gl: renderer,
    camera: Object.assign(camera, { manual: true }),
    size,
    frameloop: 'never',
    dpr: 1,
  });
  const Scene = SCENES[name];
  return async (props) => {
    const store = root.render(<Scene {...props} />);
    await new Promise((resolve) => setTimeout(resolve, 200));
    // <Instances> reads the places of its children from the frame before.
    for (const time of [0, 1]) store.getState().advance(time);
    return store.getState().scene;
  };
}
