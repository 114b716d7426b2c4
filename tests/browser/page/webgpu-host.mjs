// A program that draws with plain WebGPU, and lends its device to a guest.
import { createRenderer } from 'myriad-mesh';
import { encodeSrgb, HALF_DEPTH, HALF_SPAN } from './guest-scenes.mjs';
import { Picture } from './pictures.mjs';

const COPY_TEXELS = `
  @group(0) @binding(0) var image: texture_2d<f32>;
  @group(0) @binding(1) var<storage, read_write> texels: array<vec4f>;
  @compute @workgroup_size(1) fn copy(@builtin(global_invocation_id) at: vec3u) {
    texels[at.y * textureDimensions(image).x + at.x] = textureLoad(image, at.xy, 0);
  }`;

const hasStencil = ({ format }) => format.includes('stencil');

export class WebgpuHost {
  static async create() {
    const adapter = await navigator.gpu.requestAdapter();
    const requiredFeatures = ['depth32float-stencil8'].filter((feature) => adapter.features.has(feature));
    return Object.assign(new WebgpuHost(), {
      device: await adapter.requestDevice({ requiredFeatures }),
    });
  }

  createGuest(options) {
    return createRenderer({ device: this.device, ...options });
  }

  createTexture(format, { width = 64, height = width, sampleCount = 1, ...others } = {}) {
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING;
    return this.device.createTexture({ format, size: { width, height }, sampleCount, usage, ...others });
  }

  /** `{color, depth}`, as `render` takes it, and cleared. */
  createTarget({ format = 'rgba8unorm', depthFormat = 'depth24plus', clear, ...shape } = {}) {
    return this.clear(
      { color: this.createTexture(format, shape), depth: this.createTexture(depthFormat, shape) },
      clear,
    );
  }

  #pass(descriptor, draw) {
    const encoder = this.device.createCommandEncoder();
    const pass = encoder.beginRenderPass(descriptor);
    draw?.(pass);
    pass.end();
    this.device.queue.submit([encoder.finish()]);
  }

  #attachments({ color, depth }, loadOp, clear = {}) {
    const stencil = { stencilLoadOp: loadOp, stencilStoreOp: 'store', stencilClearValue: clear.stencil ?? 0 };
    return {
      colorAttachments: [
        { view: color.createView(), loadOp, storeOp: 'store', clearValue: clear.color ?? [0, 0, 0, 1] },
      ],
      depthStencilAttachment: {
        view: depth.createView(),
        depthLoadOp: loadOp,
        depthStoreOp: 'store',
        depthClearValue: clear.depth ?? 1,
        ...(hasStencil(depth) && stencil),
      },
    };
  }

  clear(target, values) {
    this.#pass(this.#attachments(target, 'clear', values));
    return target;
  }

  /** Draws a square where `frontCamera` would see it. With `stencil`, only where the stencil has that value. */
  drawSquare(target, [x, y, z], color, { side = 1, isReversed = false, stencil } = {}) {
    const depth = 0.5 + ((isReversed ? z : -z) / HALF_DEPTH) * 0.5;
    const module = this.device.createShaderModule({
      code: `
        @vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
          return vec4f((vec2f(${x}, ${y}) + (vec2f(f32(i & 1), f32(i >> 1)) - 0.5) * ${side}) / ${HALF_SPAN}, ${depth}, 1);
        }
        @fragment fn paint() -> @location(0) vec4f { return vec4f(${color}, 255) / 255; }`,
    });
    const pipeline = this.device.createRenderPipeline({
      layout: 'auto',
      vertex: { module },
      fragment: { module, targets: [{ format: target.color.format }] },
      primitive: { topology: 'triangle-strip' },
      multisample: { count: target.color.sampleCount },
      depthStencil: {
        format: target.depth.format,
        depthWriteEnabled: true,
        depthCompare: isReversed ? 'greater' : 'less',
        ...(stencil !== undefined && { stencilFront: { compare: 'equal' }, stencilBack: { compare: 'equal' } }),
      },
    });
    this.#pass(this.#attachments(target, 'load'), (pass) => {
      pass.setPipeline(pipeline);
      pass.setStencilReference(stencil ?? 0);
      pass.draw(4);
    });
  }

  async #texels(texture) {
    const { device } = this;
    const size = texture.width * texture.height * 16;
    const texels = device.createBuffer({ size, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC });
    const readable = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    this.copier ??= device.createComputePipeline({
      layout: 'auto',
      compute: { module: device.createShaderModule({ code: COPY_TEXELS }) },
    });
    const entries = [texture.createView(), { buffer: texels }].map((resource, binding) => ({ binding, resource }));
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(this.copier);
    pass.setBindGroup(0, device.createBindGroup({ layout: this.copier.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(texture.width, texture.height);
    pass.end();
    encoder.copyBufferToBuffer(texels, 0, readable, 0, size);
    device.queue.submit([encoder.finish()]);
    await readable.mapAsync(GPUMapMode.READ);
    const values = new Float32Array(readable.getMappedRange().slice());
    for (const buffer of [texels, readable]) buffer.destroy();
    return values;
  }

  /** What a target holds. Floats are taken as linear, and encoded as sRGB. */
  async picture({ color }) {
    const { format, width, height } = color;
    if (color.sampleCount > 1) {
      const resolved = this.createTexture(format, { width, height });
      const attachment = {
        view: color.createView(),
        resolveTarget: resolved.createView(),
        loadOp: 'load',
        storeOp: 'store',
      };
      this.#pass({ colorAttachments: [attachment] });
      return this.picture({ color: resolved });
    }
    const isLinear = /float|srgb/.test(format);
    const bytes = (await this.#texels(color)).map(
      (value, i) => 255 * (isLinear && i % 4 < 3 ? encodeSrgb(value) : value),
    );
    return new Picture(Uint8ClampedArray.from(bytes), width, height);
  }
}
