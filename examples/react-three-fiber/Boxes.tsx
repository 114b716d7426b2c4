import { extend, type ThreeElement, type ThreeEvent, useFrame } from '@react-three/fiber';
import { DynamicInstancedMesh } from 'myriad-mesh/three';
import { useRef } from 'react';

extend({ DynamicInstancedMesh });

declare module '@react-three/fiber' {
  interface ThreeElements {
    dynamicInstancedMesh: ThreeElement<typeof DynamicInstancedMesh>;
  }
  interface Intersection {
    /** On a mesh of myriad-mesh, the instance that was hit. */
    handle: number;
  }
}

/** A spiral that gains a box on each frame, and loses the one that is clicked. */
export function Boxes() {
  const mesh = useRef<DynamicInstancedMesh>(null);
  const added = useRef(0);

  useFrame((_, seconds) => {
    if (!mesh.current) return;
    mesh.current.rotation.y += seconds / 4;
    if (added.current === 500) return;
    const [radius, angle] = [Math.sqrt(added.current), 2.4 * added.current];
    added.current++;
    mesh.current.addInstances({ positions: [radius * Math.cos(angle), 0, radius * Math.sin(angle)] });
  });

  function remove(event: ThreeEvent<MouseEvent>) {
    event.stopPropagation();
    mesh.current?.removeInstance(event.handle);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it is a mesh, not an element of the page
    <dynamicInstancedMesh ref={mesh} onClick={remove}>
      <boxGeometry />
      <meshStandardMaterial color="royalblue" />
    </dynamicInstancedMesh>
  );
}
