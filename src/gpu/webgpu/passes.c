/* Targets, and drawing into them. A frame goes to a texture of our own and is then copied to the canvas, so
 * that it can still be read after the browser has shown it. A guest's goes straight to its host's textures. */
#include "gpu/webgpu/wgpu.h"

void myr_wgpu_create_target(const myr_wgpu *wgpu, const myr_resource *resource, myr_wgpu_target *target) {
    uint32_t samples = myr_wgpu_samples(wgpu, resource->kind);
    for (int i = 0; i < (samples > 1 ? MYR_TARGET_TEXTURES : MYR_TARGET_SAMPLES); i++) {
        WGPUTextureDescriptor descriptor = {
            .usage = WGPUTextureUsage_RenderAttachment | (i == MYR_TARGET_COLOR ? WGPUTextureUsage_CopySrc : 0),
            .dimension = WGPUTextureDimension_2D,
            .size = {resource->width, resource->height, 1},
            .format = i == MYR_TARGET_DEPTH ? WGPUTextureFormat_Depth24Plus : wgpu->format,
            .mipLevelCount = 1,
            .sampleCount = i == MYR_TARGET_COLOR ? 1 : samples,
        };
        target->textures[i] = wgpuDeviceCreateTexture(wgpu->device, &descriptor);
        target->views[i] = wgpuTextureCreateView(target->textures[i], NULL);
    }
}

void myr_wgpu_destroy_target(myr_wgpu_target *target) {
    for (int i = 0; i < MYR_TARGET_TEXTURES && target->textures[i]; i++) {
        wgpuTextureViewRelease(target->views[i]);
        wgpuTextureDestroy(target->textures[i]);
        wgpuTextureRelease(target->textures[i]);
    }
}

static WGPUBindGroup instances_group(const myr_wgpu *wgpu, const myr_draw *draw) {
    myr_wgpu_buffer *matrices = draw->inputs[MYR_INPUT_MATRICES]->object;
    uint32_t extras = draw->inputs[MYR_INPUT_EXTRAS]->serial, list = draw->inputs[MYR_INPUT_LIST]->serial;
    uint32_t parts = draw->inputs[MYR_INPUT_PARTS] ? draw->inputs[MYR_INPUT_PARTS]->serial : 0;
    if (matrices->extras_serial == extras && matrices->list_serial == list && matrices->parts_serial == parts)
        return matrices->group;
    WGPUBindGroupEntry entries[4];
    for (int i = 0; i < 4; i++) {
        const myr_resource *input = draw->inputs[MYR_INPUT_MATRICES + i];
        if (!input) input = draw->inputs[MYR_INPUT_MATRICES]; /* a group has no empty bindings */
        entries[i] = (WGPUBindGroupEntry){.buffer = myr_wgpu_buffer_of(input), .size = input->bytes};
    }
    if (matrices->group) wgpuBindGroupRelease(matrices->group);
    *matrices = (myr_wgpu_buffer){matrices->buffer,
                                  myr_wgpu_create_group(wgpu, wgpu->group_layouts[MYR_GROUP_INSTANCES], entries, 4),
                                  extras, list, parts};
    return matrices->group;
}

static bool has_stencil(const myr_host_target *host) {
    return host->depth_format == WGPUTextureFormat_Depth24PlusStencil8 ||
           host->depth_format == WGPUTextureFormat_Depth32FloatStencil8;
}

static WGPURenderPassEncoder begin(myr_wgpu *wgpu, const myr_pass *pass) {
    const myr_host_target *host = pass->host;
    myr_wgpu_target target =
        host ? (myr_wgpu_target){.views = {host->color, host->depth}} : *(const myr_wgpu_target *)pass->target->object;
    const WGPUTextureView *views = target.views;
    bool resolves = views[MYR_TARGET_SAMPLES];
    WGPULoadOp load = pass->loads ? WGPULoadOp_Load : WGPULoadOp_Clear;
    WGPUStoreOp store = pass->stores ? WGPUStoreOp_Store : WGPUStoreOp_Discard;
    WGPURenderPassColorAttachment color = {
        .view = views[resolves ? MYR_TARGET_SAMPLES : MYR_TARGET_COLOR],
        .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
        .resolveTarget = resolves ? views[MYR_TARGET_COLOR] : NULL,
        .loadOp = load,
        .storeOp = resolves ? store : WGPUStoreOp_Store,
        .clearValue = {pass->clear[0], pass->clear[1], pass->clear[2], pass->clear[3]},
    };
    WGPURenderPassDepthStencilAttachment depth = {.view = views[MYR_TARGET_DEPTH],
                                                  .depthLoadOp = load,
                                                  .depthStoreOp = store,
                                                  .depthClearValue = pass->reversed ? 0 : 1,
                                                  .stencilReadOnly = host && has_stencil(host)};
    WGPURenderPassDescriptor descriptor = {
        .colorAttachmentCount = 1, .colorAttachments = &color, .depthStencilAttachment = &depth};
    return wgpuCommandEncoderBeginRenderPass(myr_wgpu_encoder(wgpu), &descriptor);
}

static bool changes(const myr_pass *pass, uint32_t draw, int input) {
    return draw == 0 || pass->draws[draw].inputs[input] != pass->draws[draw - 1].inputs[input];
}

static void encode_subdraws(const myr_subdraws *all, WGPURenderPassEncoder encoder) {
    for (uint32_t i = 0; i < all->count; i++) {
        wgpuRenderPassEncoderDrawIndexed(encoder, all->index_counts[i], all->instance_counts[i],
                                         all->index_offsets[i] / sizeof(uint32_t), 0, all->first_instances[i]);
    }
}

static void encode_draws(const myr_wgpu *wgpu, const myr_pass *pass, WGPURenderPassEncoder encoder) {
    WGPURenderPipeline bound = NULL;
    WGPUBindGroup bound_instances = NULL;
    for (uint32_t i = 0; i < pass->draw_count; i++) {
        const myr_draw *draw = &pass->draws[i];
        const myr_resource *vertices = draw->inputs[MYR_INPUT_VERTICES], *indices = draw->inputs[MYR_INPUT_INDICES];
        uint32_t offset = i * MYR_UNIFORM_BYTES;
        WGPURenderPipeline pipeline = myr_wgpu_pipeline(pass, draw);
        if (pipeline != bound) wgpuRenderPassEncoderSetPipeline(encoder, pipeline);
        bound = pipeline;
        wgpuRenderPassEncoderSetBindGroup(encoder, MYR_GROUP_UNIFORMS,
                                          ((const myr_wgpu_buffer *)pass->uniforms->object)->group, 1, &offset);
        WGPUBindGroup instances = instances_group(wgpu, draw);
        if (instances != bound_instances)
            wgpuRenderPassEncoderSetBindGroup(encoder, MYR_GROUP_INSTANCES, instances, 0, NULL);
        bound_instances = instances;
        if (changes(pass, i, MYR_INPUT_TEXTURE)) {
            wgpuRenderPassEncoderSetBindGroup(
                encoder, MYR_GROUP_TEXTURE, ((const myr_wgpu_texture *)draw->inputs[MYR_INPUT_TEXTURE]->object)->group,
                0, NULL);
        }
        if (changes(pass, i, MYR_INPUT_VERTICES)) {
            wgpuRenderPassEncoderSetVertexBuffer(encoder, 0, myr_wgpu_buffer_of(vertices), 0, vertices->bytes);
            wgpuRenderPassEncoderSetIndexBuffer(encoder, myr_wgpu_buffer_of(indices), WGPUIndexFormat_Uint32, 0,
                                                indices->bytes);
        }
        if (draw->arguments) {
            wgpuRenderPassEncoderDrawIndexedIndirect(encoder, myr_wgpu_buffer_of(draw->arguments),
                                                     draw->arguments_offset);
        } else if (draw->subdraws) {
            encode_subdraws(draw->subdraws, encoder);
        } else {
            wgpuRenderPassEncoderDrawIndexed(encoder, draw->index_count, draw->instance_count, 0, 0, 0);
        }
    }
}

static void present(myr_wgpu *wgpu, const myr_resource *target) {
    WGPUSurfaceTexture canvas = {0};
    wgpuSurfaceGetCurrentTexture(wgpu->surface, &canvas);
    if (!canvas.texture) return;
    WGPUImageCopyTexture from = myr_wgpu_color_of(target),
                         to = {.texture = canvas.texture, .aspect = WGPUTextureAspect_All};
    WGPUExtent3D size = {MYR_MIN(target->width, wgpuTextureGetWidth(canvas.texture)),
                         MYR_MIN(target->height, wgpuTextureGetHeight(canvas.texture)), 1};
    wgpuCommandEncoderCopyTextureToTexture(myr_wgpu_encoder(wgpu), &from, &to, &size);
    wgpuTextureRelease(canvas.texture);
}

void myr_wgpu_draw(const myr_pass *pass) {
    myr_wgpu *wgpu = (myr_wgpu *)pass->gpu;
    /* A shader that does not compile voids all that is submitted with it, and a copy for growth must not be. */
    myr_wgpu_submit(wgpu);
    WGPURenderPassEncoder encoder = begin(wgpu, pass);
    encode_draws(wgpu, pass, encoder);
    wgpuRenderPassEncoderEnd(encoder);
    wgpuRenderPassEncoderRelease(encoder);
    if (pass->target && pass->target->kind == MYR_RESOURCE_FRAME) present(wgpu, pass->target);
    myr_wgpu_submit(wgpu);
}
