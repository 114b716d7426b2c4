/* Buffers and textures. */
#include "gpu/webgpu/wgpu.h"

void myr_wgpu_create_buffer(const myr_wgpu *wgpu, const myr_resource *resource, myr_wgpu_buffer *buffer) {
    static const WGPUBufferUsageFlags usages[] = {
        [MYR_RESOURCE_VERTICES] = WGPUBufferUsage_Vertex | WGPUBufferUsage_CopySrc,
        [MYR_RESOURCE_INDICES] = WGPUBufferUsage_Index | WGPUBufferUsage_CopySrc,
        [MYR_RESOURCE_UNIFORMS] = WGPUBufferUsage_Uniform | WGPUBufferUsage_Storage,
        [MYR_RESOURCE_MATRICES] = WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc,
        [MYR_RESOURCE_WORDS] = WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc | WGPUBufferUsage_Indirect,
    };
    buffer->buffer = wgpuDeviceCreateBuffer(
        wgpu->device,
        &(WGPUBufferDescriptor){.usage = usages[resource->kind] | WGPUBufferUsage_CopyDst, .size = resource->bytes});
    if (resource->kind != MYR_RESOURCE_UNIFORMS) return;
    buffer->group =
        myr_wgpu_create_group(wgpu, wgpu->group_layouts[MYR_GROUP_UNIFORMS],
                              &(WGPUBindGroupEntry){.buffer = buffer->buffer, .size = MYR_UNIFORM_BYTES}, 1);
}

void myr_wgpu_destroy_buffer(myr_wgpu_buffer *buffer) {
    if (buffer->group) wgpuBindGroupRelease(buffer->group);
    wgpuBufferDestroy(buffer->buffer);
    wgpuBufferRelease(buffer->buffer);
}

static WGPUSampler create_sampler(const myr_wgpu *wgpu, const myr_image *image) {
    WGPUAddressMode wrap = image->repeats ? WGPUAddressMode_Repeat : WGPUAddressMode_ClampToEdge;
    WGPUFilterMode filter = image->nearest ? WGPUFilterMode_Nearest : WGPUFilterMode_Linear;
    WGPUSamplerDescriptor descriptor = {
        .addressModeU = wrap,
        .addressModeV = wrap,
        .addressModeW = wrap,
        .magFilter = filter,
        .minFilter = filter,
        .mipmapFilter = WGPUMipmapFilterMode_Linear,
        .lodMaxClamp = 32,
        .maxAnisotropy = 1,
    };
    return wgpuDeviceCreateSampler(wgpu->device, &descriptor);
}

void myr_wgpu_create_texture(const myr_wgpu *wgpu, const myr_image *image, myr_wgpu_texture *texture) {
    WGPUTextureDescriptor descriptor = {
        .usage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst,
        .dimension = WGPUTextureDimension_2D,
        .size = {image->width, image->height, 1},
        .format = WGPUTextureFormat_RGBA8UnormSrgb,
        .mipLevelCount = image->levels,
        .sampleCount = 1,
    };
    texture->texture = wgpuDeviceCreateTexture(wgpu->device, &descriptor);
    const uint8_t *pixels = image->pixels;
    for (uint32_t level = 0; level < image->levels; level++) {
        WGPUExtent3D size = {myr_mipmap_side(image->width, level), myr_mipmap_side(image->height, level), 1};
        WGPUImageCopyTexture destination = {
            .texture = texture->texture, .mipLevel = level, .aspect = WGPUTextureAspect_All};
        size_t bytes = (size_t)size.width * size.height * 4;
        wgpuQueueWriteTexture(wgpu->queue, &destination, pixels, bytes,
                              &(WGPUTextureDataLayout){.bytesPerRow = size.width * 4, .rowsPerImage = size.height},
                              &size);
        pixels += bytes;
    }
    WGPUBindGroupEntry entries[] = {{.textureView = wgpuTextureCreateView(texture->texture, NULL)},
                                    {.sampler = create_sampler(wgpu, image)}};
    texture->group = myr_wgpu_create_group(wgpu, wgpu->group_layouts[MYR_GROUP_TEXTURE], entries, 2);
    wgpuTextureViewRelease(entries[0].textureView);
    wgpuSamplerRelease(entries[1].sampler);
}

void myr_wgpu_destroy_texture(myr_wgpu_texture *texture) {
    wgpuBindGroupRelease(texture->group);
    wgpuTextureDestroy(texture->texture);
    wgpuTextureRelease(texture->texture);
}

void myr_wgpu_write(myr_resource *buffer, size_t offset, const void *data, size_t bytes) {
    /* A write goes ahead of commands that are still unsubmitted, and a copy among them would undo it. */
    myr_wgpu_submit(myr_wgpu_of(buffer));
    wgpuQueueWriteBuffer(myr_wgpu_of(buffer)->queue, myr_wgpu_buffer_of(buffer), offset, data, bytes);
}

void myr_wgpu_copy(myr_resource *from, size_t from_offset, myr_resource *to, size_t to_offset, size_t bytes) {
    wgpuCommandEncoderCopyBufferToBuffer(myr_wgpu_encoder(myr_wgpu_of(to)), myr_wgpu_buffer_of(from), from_offset,
                                         myr_wgpu_buffer_of(to), to_offset, bytes);
}
