#include "gpu/webgpu/compute.h"

void myr_compute_create(myr_compute *compute, const myr_resource *program, const char *const *entry_points,
                        uint32_t count, uint32_t read_only) {
    *compute = (myr_compute){.wgpu = myr_wgpu_of(program), .count = count};
    WGPUDevice device = compute->wgpu->device;
    WGPUBindGroupLayoutEntry entries[MYR_COMPUTE_BINDINGS];
    for (uint32_t i = 0; i < MYR_COMPUTE_BINDINGS; i++) {
        entries[i] = (WGPUBindGroupLayoutEntry){.binding = i, .visibility = WGPUShaderStage_Compute};
        entries[i].buffer.type = i < read_only ? WGPUBufferBindingType_ReadOnlyStorage : WGPUBufferBindingType_Storage;
    }
    compute->group_layout = wgpuDeviceCreateBindGroupLayout(
        device, &(WGPUBindGroupLayoutDescriptor){.entryCount = MYR_COMPUTE_BINDINGS, .entries = entries});
    WGPUComputePipelineDescriptor descriptor = {
        .layout = wgpuDeviceCreatePipelineLayout(
            device,
            &(WGPUPipelineLayoutDescriptor){.bindGroupLayoutCount = 1, .bindGroupLayouts = &compute->group_layout}),
        .compute.module = ((const myr_wgpu_program *)program->object)->module,
    };
    myr_wgpu_watch_pipelines(program);
    for (uint32_t i = 0; i < count; i++) {
        descriptor.compute.entryPoint = entry_points[i];
        compute->pipelines[i] = wgpuDeviceCreateComputePipeline(device, &descriptor);
    }
    myr_wgpu_report_pipelines(program);
    wgpuPipelineLayoutRelease(descriptor.layout);
}

void myr_compute_destroy(myr_compute *compute) {
    for (uint32_t i = 0; i < compute->count; i++) wgpuComputePipelineRelease(compute->pipelines[i]);
    if (compute->group_layout) wgpuBindGroupLayoutRelease(compute->group_layout);
    *compute = (myr_compute){0};
}

void myr_compute_dispatch(const myr_compute *compute, const myr_resource *const buffers[MYR_COMPUTE_BINDINGS],
                          const uint32_t *workgroups) {
    WGPUBindGroupEntry entries[MYR_COMPUTE_BINDINGS];
    for (int i = 0; i < MYR_COMPUTE_BINDINGS; i++)
        entries[i] = (WGPUBindGroupEntry){.buffer = myr_wgpu_buffer_of(buffers[i]), .size = buffers[i]->bytes};
    WGPUBindGroup group = myr_wgpu_create_group(compute->wgpu, compute->group_layout, entries, MYR_COMPUTE_BINDINGS);
    WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(myr_wgpu_encoder(compute->wgpu), NULL);
    wgpuComputePassEncoderSetBindGroup(pass, 0, group, 0, NULL);
    for (uint32_t i = 0; i < compute->count; i++) {
        if (!workgroups[i]) continue;
        wgpuComputePassEncoderSetPipeline(pass, compute->pipelines[i]);
        wgpuComputePassEncoderDispatchWorkgroups(pass, workgroups[i], 1, 1);
    }
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
    wgpuBindGroupRelease(group);
    /* By itself, since a shader that does not compile voids all that is submitted with it. */
    myr_wgpu_submit(compute->wgpu);
}
