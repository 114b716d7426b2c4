import { createRoot, extend } from '@react-three/fiber';
import * as THREE from 'three';

/** A react-three-fiber root on a stage of the kit, with `Mesh` behind `<instancedMesh>`. It draws only when advanced. */
export async function rootWith(Mesh, { renderer, camera }) {
  extend({ ...THREE, InstancedMesh: Mesh });
  const root = createRoot(document.createElement('canvas'));
  await root.configure({
    gl: renderer,
    camera: Object.assign(camera, { manual: true }),
    size: { width: 96, height: 96, top: 0, left: 0 },
    frameloop: 'never',
    dpr: 1,
  });
  return root;
}
