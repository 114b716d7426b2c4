#include "gpu/webgpu/wgpu.h"

WGPUCommandEncoder myr_wgpu_encoder(myr_wgpu *wgpu) {
    if (!wgpu->encoder) wgpu->encoder = wgpuDeviceCreateCommandEncoder(wgpu->device, NULL);
    return wgpu->encoder;
}

void myr_wgpu_submit(myr_wgpu *wgpu) {
    if (!wgpu->encoder) return;
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(wgpu->encoder, NULL);
    wgpuQueueSubmit(wgpu->queue, 1, &commands);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(wgpu->encoder);
    wgpu->encoder = NULL;
}

WGPUBindGroup myr_wgpu_create_group(const myr_wgpu *wgpu, WGPUBindGroupLayout layout, WGPUBindGroupEntry *entries,
                                    uint32_t count) {
    for (uint32_t i = 0; i < count; i++) entries[i].binding = i;
    return wgpuDeviceCreateBindGroup(
        wgpu->device, &(WGPUBindGroupDescriptor){.layout = layout, .entryCount = count, .entries = entries});
}

void myr_wgpu_watch_memory(myr_wgpu *wgpu) {
    wgpuDevicePushErrorScope(wgpu->device, WGPUErrorFilter_OutOfMemory);
    wgpu->watching_memory = true;
}

void myr_wgpu_report_memory(myr_wgpu *wgpu, WGPUErrorCallback callback, void *user) {
    wgpuDevicePopErrorScope(wgpu->device, callback, user);
    wgpu->watching_memory = false;
}
