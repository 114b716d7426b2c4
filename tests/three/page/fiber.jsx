// Mounts scenes with react-three-fiber in strict mode. tests/three/fiber.test.mjs bundles it and drives it.
import { Canvas, extend } from '@react-three/fiber';
import { BatchedInstancedMesh, ChunkedInstancedMesh, DynamicInstancedMesh } from 'myriad-mesh/three';
import { StrictMode, useEffect, useLayoutEffect, useRef } from 'react';
import { createRoot } from 'react-dom/client';
import { BoxGeometry, Matrix4 } from 'three';
import { gpu } from '../../browser/page/gpu-spy.mjs';
import { compare, Picture } from '../../browser/page/pictures.mjs';

extend({ DynamicInstancedMesh, ChunkedInstancedMesh, BatchedInstancedMesh });

const SIZE = 96;
const at = (x) => new Matrix4().makeTranslation(x, 0, 0);
const log = [];

/** Adds an instance at each of `xs` for as long as it is mounted. */
function Row({ Element, xs, ...props }) {
  const mesh = useRef();
  const isBatched = Element === 'batchedInstancedMesh';
  useLayoutEffect(() => {
    const { current } = mesh;
    const model = isBatched && current.addModel(new BoxGeometry());
    const handles = xs.map((x) => (model ? current.addInstance(model, at(x)) : current.addInstance(at(x))));
    log.push('effect');
    return () => void (model ? current.removeModel(model) : current.removeInstances(handles));
  }, [xs, isBatched]);
  const note = (kind) => (event) => log.push(`${kind} ${event.object.getInstanceMatrix(event.handle, [])[12]}`);
  return (
    <Element ref={mesh} name="row" onClick={note('click')} onPointerOver={note('over')} {...props}>
      {!isBatched && <boxGeometry />}
      <meshBasicMaterial />
    </Element>
  );
}

/** As programs for `<instancedMesh>` are written. */
function Stock({ Element, colors, ...props }) {
  const mesh = useRef();
  useLayoutEffect(() => {
    for (let i = 0; i < 4; i++) mesh.current.setMatrixAt(i, at(i * 2 - 3));
    mesh.current.instanceMatrix.needsUpdate = true;
  }, []);
  return (
    <Element ref={mesh} args={[null, null, 4]} frustumCulled={false} {...props}>
      <sphereGeometry args={[0.9]} />
      <meshBasicMaterial />
      <instancedBufferAttribute attach="instanceColor" args={[colors, 3]} />
    </Element>
  );
}

/** Strict mode repeats effects after the first passive ones. */
function Committed({ resolve }) {
  useEffect(() => void setTimeout(resolve), [resolve]);
}

async function nodeRenderer(parameters) {
  const { WebGPURenderer } = await import('three/webgpu');
  await import('myriad-mesh/three/webgpu');
  return new WebGPURenderer({ ...parameters, antialias: false }).init();
}

const root = createRoot(document.body.appendChild(document.createElement('div')));
const gl = location.search.includes('WebGPURenderer') ? nodeRenderer : { antialias: false };
const created = Promise.withResolvers();

/** Renders the component with `props`, and resolves to its picture. */
async function show(Component, props) {
  await new Promise((resolve) =>
    root.render(
      <StrictMode>
        <Canvas
          flat
          orthographic
          frameloop="never"
          camera={{ zoom: SIZE / 8 }}
          gl={gl}
          style={{ position: 'fixed', left: 0, top: 0, width: SIZE, height: SIZE }}
          onCreated={created.resolve}
        >
          {Component && <Component key={props.Element} {...props} />}
          <Committed resolve={resolve} />
        </Canvas>
      </StrictMode>,
    ),
  );
  const state = await created.promise;
  state.advance(0);
  return Picture.ofCanvas(state.gl.domElement);
}

globalThis.fiber = { Row, Stock, compare, created: created.promise, gpu, log, show };
