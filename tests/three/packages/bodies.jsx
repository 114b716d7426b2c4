// What pages use of @react-three/rapier. tests/three/packages-rapier.test.mjs bundles it.
import { CuboidCollider, InstancedRigidBodies, Physics, useRapier } from '@react-three/rapier';
import { Suspense, useEffect } from 'react';
import { rootWith } from './fiber.mjs';

const INSTANCES = Array.from({ length: 8 }, (_, i) => ({
  key: i,
  position: [(i % 4) * 1.7 - 2.7 + 0.1 * i, 1 + 2 * (i >> 2), 0],
  rotation: [0.3 * i, 0, 0.2 * i],
}));

function Boxes({ onReady, ...props }) {
  const { world } = useRapier();
  useEffect(() => onReady(world), [onReady, world]);
  return (
    <InstancedRigidBodies instances={INSTANCES} colliders="cuboid">
      <instancedMesh args={[undefined, undefined, INSTANCES.length]} {...props}>
        <boxGeometry />
        <meshNormalMaterial />
      </instancedMesh>
    </InstancedRigidBodies>
  );
}

/** Mounts boxes above a floor whose top is at y = -3, and resolves to the root's state once all of them are in the world. */
export async function mountBodies(Mesh, stage, props) {
  const root = await rootWith(Mesh, stage);
  const { promise: ready, resolve } = Promise.withResolvers();
  const store = root.render(
    <Suspense>
      <Physics>
        <Boxes onReady={resolve} {...props} />
        <CuboidCollider args={[20, 1, 20]} position={[0, -4, 0]} />
      </Physics>
    </Suspense>,
  );
  const world = await ready;
  // The boxes' colliders come in a later render than their bodies.
  while (world.colliders.len() <= INSTANCES.length) await new Promise((resolve) => setTimeout(resolve));
  return { state: store.getState(), unmount: () => root.unmount() };
}
