import { options } from '../../arguments.js';
import { outOfRange, wrongType } from '../../engine/errors.js';
import { rootEngine } from '../../engine/root.js';
import { MYR_VERTEX_STORAGE_BUFFERS } from '../../generated/abi.js';
import { type Backend, startOnDevice, unavailable } from '../backends.js';
import type { HostTextures, Output } from '../Output.js';
import { type ColorSpace, type HostTarget, putHostTarget } from './hostTarget.js';

const RENDER_ATTACHMENT = 0x10;
const FIRST_IMAGE: GPUTextureViewDescriptor = { dimension: '2d', mipLevelCount: 1, arrayLayerCount: 1 };

function checkTexture(method: string, name: string, value: unknown): GPUTexture {
  const texture = value as GPUTexture | undefined;
  if (typeof texture?.createView !== 'function') throw wrongType(method, name, value, 'a GPUTexture, not a view');
  if (!(texture.usage & RENDER_ATTACHMENT))
    throw outOfRange(method, `${name}.usage`, texture.usage, 'a texture with RENDER_ATTACHMENT');
  if (texture.dimension !== '2d') throw outOfRange(method, `${name}.dimension`, texture.dimension, "a '2d' texture");
  return texture;
}

function formatNumber(format: string): number {
  return rootEngine().c.WebGPU.TextureFormat.indexOf(format);
}

/** A guest's side of a host's WebGPU device. */
export class WebGPUHost implements Output {
  readonly isGuest = true;
  readonly #device: GPUDevice;
  readonly #colorSpace: ColorSpace;
  /** Those of the last frame; at first, the likeliest. */
  #formats: HostTarget;
  /** The ids of the views of the frame under way. */
  #views: number[] = [];

  /** @internal */
  constructor(device: GPUDevice, colorSpace: ColorSpace) {
    this.#device = device;
    this.#colorSpace = colorSpace;
    const color_format = formatNumber(navigator.gpu.getPreferredCanvasFormat());
    this.#formats = { color_format, depth_format: formatNumber('depth24plus'), samples: 1 };
  }

  open(): Backend {
    const limits = this.#device.limits as { maxStorageBuffersInVertexStage?: number };
    if ((limits.maxStorageBuffersInVertexStage ?? Infinity) < MYR_VERTEX_STORAGE_BUFFERS) {
      const cure = `request it with maxStorageBuffersInVertexStage of ${MYR_VERTEX_STORAGE_BUFFERS} or more`;
      throw unavailable('WebGPU', "the device's vertex shaders have too few storage buffers", cure);
    }
    return startOnDevice(this.#device);
  }

  #check(method: string, textures: HostTextures | undefined): GPUTexture[] {
    options(method, 'target', textures, ['color', 'depth']);
    const color = checkTexture(method, 'target.color', textures?.color);
    const depth = checkTexture(method, 'target.depth', textures?.depth);
    const { format } = color;
    const blends = format.endsWith('32float')
      ? this.#device.features.has('float32-blendable')
      : !format.endsWith('int');
    if (!blends || /^(depth|stencil)/.test(format) || formatNumber(format) < 0)
      throw outOfRange(method, 'target.color.format', format, 'a colour format that blends, such as "rgba8unorm"');
    if (!depth.format.startsWith('depth'))
      throw outOfRange(method, 'target.depth.format', depth.format, 'a depth format, such as "depth24plus"');
    for (const key of ['width', 'height', 'sampleCount'] as const) {
      if (depth[key] !== color[key])
        throw outOfRange(method, `target.depth.${key}`, depth[key], `that of target.color, ${color[key]}`);
    }
    return [color, depth];
  }

  static #formatsOf([color, depth]: GPUTexture[]): HostTarget {
    const [color_format, depth_format] = [formatNumber(color.format), formatNumber(depth.format)];
    return { color_format, depth_format, samples: color.sampleCount };
  }

  putFormats(method: string, textures?: HostTextures): number {
    return putHostTarget(textures === undefined ? this.#formats : WebGPUHost.#formatsOf(this.#check(method, textures)));
  }

  beginFrame(method: string, _renderer: number, _reversed: boolean, textures?: HostTextures): number {
    const { mgrTextureView } = rootEngine().c.WebGPU;
    const checked = this.#check(method, textures);
    const [{ width, height, format }] = checked;
    const linear = this.#colorSpace === 'auto' ? /(srgb|float)$/.test(format) : this.#colorSpace === 'srgb-linear';
    this.#formats = WebGPUHost.#formatsOf(checked);
    this.#views = checked.map((texture) => mgrTextureView.create(texture.createView(FIRST_IMAGE)));
    const [color, depth] = this.#views;
    return putHostTarget({ ...this.#formats, width, height, linear, color, depth });
  }

  endFrame(): void {
    for (const id of this.#views.splice(0)) rootEngine().c.WebGPU.mgrTextureView.release(id);
  }
}
