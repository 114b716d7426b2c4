// What pages use of drei and troika. tests/three/packages.test.mjs bundles it.

import { Instance, Instances } from '@react-three/drei/core/Instances.js';
import { Outlines } from '@react-three/drei/core/Outlines.js';
import { Sampler } from '@react-three/drei/core/Sampler.js';
import { Canvas, extend } from '@react-three/fiber';
import { createRoot } from 'react-dom/client';
import { InstancedUniformsMesh } from 'three-instanced-uniforms-mesh';
import { rootWith } from './fiber.mjs';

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
  Outlines: ({ color, ...props }) => (
    <instancedMesh args={[null, null, 12]} {...props}>
      <boxGeometry />
      <meshNormalMaterial />
      <Outlines color={color} thickness={2} />
    </instancedMesh>
  ),
};

/** Mounts one of drei's components with `Mesh` behind `<instancedMesh>`, and resolves to a function that updates it. */
export async function mountDrei(name, Mesh, stage) {
  const root = await rootWith(Mesh, stage);
  const Scene = SCENES[name];
  return async (props) => {
    const store = root.render(<Scene {...props} />);
    await new Promise((resolve) => setTimeout(resolve, 200));
    // <Instances> reads the places of its children from the frame before.
    for (const time of [0, 1]) store.getState().advance(time);
    return store.getState().scene;
  };
}

/** Resolves to the mesh that <Instances> makes in a <Canvas>, with `beforeCanvas` and `inCanvas` given to `extend`. */
export function meshOfInstances({ beforeCanvas = {}, inCanvas = {} }) {
  const { promise, resolve } = Promise.withResolvers();
  function Scene() {
    extend(inCanvas);
    return (
      <Instances ref={resolve}>
        <boxGeometry />
      </Instances>
    );
  }
  extend(beforeCanvas);
  createRoot(document.body.appendChild(document.createElement('div'))).render(
    <Canvas frameloop="never">
      <Scene />
    </Canvas>,
  );
  return promise;
}
