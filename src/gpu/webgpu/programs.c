/* Shader modules, and their errors, which WebGPU tells later. */
#include "gpu/webgpu/wgpu.h"

/* Comes after the compiler, whose message names a line and whose error refuses every pipeline too. */
static void end_compiling(myr_wgpu_wait *wait) {
    myr_wgpu_program *program = (myr_wgpu_program *)wait;
    if (program->resource->gpu && program->refusal[0]) myr_program_fail(program->resource, 0, program->refusal, true);
    myr_release(program->resource);
    myr_release(program);
}

static myr_wgpu_program *expect_answer(myr_wgpu *wgpu, myr_wgpu_program *program) {
    if (!program->wait.wgpu) {
        myr_retain(program);
        myr_retain(program->resource);
    }
    myr_wgpu_expect(wgpu, &program->wait);
    return program;
}

static void on_pipelines_made(WGPUErrorType type, const char *message, void *user) {
    myr_wgpu_program *program = user;
    if (!program->refusal[0] && (type == WGPUErrorType_Validation || type == WGPUErrorType_Internal))
        memcpy(program->refusal, message, MYR_MIN(strlen(message), sizeof program->refusal - 1));
    myr_wgpu_answer(&program->wait);
}

void myr_wgpu_refuse_program(const myr_resource *program, const char *message) {
    on_pipelines_made(WGPUErrorType_Validation, message, expect_answer(myr_wgpu_of(program), program->object));
}

void myr_wgpu_watch_pipelines(const myr_resource *program) {
    wgpuDevicePushErrorScope(myr_wgpu_of(program)->device, WGPUErrorFilter_Internal);
    wgpuDevicePushErrorScope(myr_wgpu_of(program)->device, WGPUErrorFilter_Validation);
}

void myr_wgpu_report_pipelines(const myr_resource *program) {
    myr_wgpu *wgpu = myr_wgpu_of(program);
    for (int scope = 0; scope < 2; scope++)
        wgpuDevicePopErrorScope(wgpu->device, on_pipelines_made, expect_answer(wgpu, program->object));
}

static void on_compiled(WGPUCompilationInfoRequestStatus status, const WGPUCompilationInfo *info, void *user) {
    myr_wgpu_program *program = user;
    for (size_t i = 0; status == WGPUCompilationInfoRequestStatus_Success && i < info->messageCount; i++) {
        const WGPUCompilationMessage *message = &info->messages[i];
        if (program->resource->gpu && message->type == WGPUCompilationMessageType_Error)
            myr_wgpu_report_compile_error(program->resource, (uint32_t)message->lineNum, message->message);
    }
    myr_wgpu_answer(&program->wait);
}

void myr_wgpu_create_program(myr_wgpu *wgpu, myr_resource *resource, const char *source, myr_wgpu_program *program) {
    WGPUShaderModuleWGSLDescriptor wgsl = {.chain.sType = WGPUSType_ShaderModuleWGSLDescriptor, .code = source};
    program->wait.end = end_compiling;
    program->resource = resource;
    program->module =
        wgpuDeviceCreateShaderModule(wgpu->device, &(WGPUShaderModuleDescriptor){.nextInChain = &wgsl.chain});
    wgpuShaderModuleGetCompilationInfo(program->module, on_compiled, expect_answer(wgpu, program));
}

void myr_wgpu_destroy_program(myr_wgpu_program *program) {
    for (int i = 0; i < MYR_MAX_PIPELINES; i++) {
        if (program->pipelines[i]) wgpuRenderPipelineRelease(program->pipelines[i]);
    }
    wgpuShaderModuleRelease(program->module);
}
