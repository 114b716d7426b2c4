// The kit's stage, for a renderer that owns its canvas or is a guest on it.
import { Camera, createRenderer } from 'myriad-mesh';
import { Picture } from './pictures.mjs';

/** `options` go to `createRenderer`, `target` gives what `render` needs, and `lose` takes the GPU away for good. */
async function hostFor(role, canvas) {
  const [backend] = role.split(' ');
  const loseContext = () => canvas.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext();
  const loseDevice = () => canvas.getContext('webgpu').getConfiguration().device.destroy();
  const lose = backend === 'webgl2' ? loseContext : loseDevice;
  if (!role.includes('guest')) return { options: { canvas, backend, antialias: false }, lose };
  if (backend === 'webgl2') return { options: { context: canvas.getContext('webgl2', { antialias: false }) }, lose };
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const context = canvas.getContext('webgpu');
  context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat(), alphaMode: 'premultiplied' });
  const { width, height } = canvas;
  const usage = GPUTextureUsage.RENDER_ATTACHMENT;
  const depth = device.createTexture({ size: { width, height }, format: 'depth24plus', usage });
  return { options: { device }, target: () => ({ color: context.getCurrentTexture(), depth }), lose };
}

/** A role is a backend, with ' guest' after it for a guest. `show` draws, and gives what the canvas then shows. */
export async function stageAs(role, size = 64) {
  const canvas = Object.assign(document.createElement('canvas'), { width: size, height: size });
  document.body.append(canvas);
  const { options, target, lose } = await hostFor(role, canvas);
  const renderer = await createRenderer(options);
  const isGuest = role.includes('guest');
  if (isGuest) renderer.autoClear = true;
  const camera = Camera.orthographic({ left: -4, right: 4, top: 4, bottom: -4, near: 0.1, far: 100 });
  camera.lookAt([0, 0, 20], [0, 0, 0]);
  const render = (meshes, through = camera) => renderer.render(meshes, through, target?.());
  const show = (meshes, through) => {
    render(meshes, through);
    return Picture.ofCanvas(canvas);
  };
  return { canvas, renderer, camera, isGuest, device: options.device, render, show, lose };
}
