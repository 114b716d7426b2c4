/* Shader modules, and the pipelines made from each as draws need them. */
#include "base/vertex.h"
#include "gpu/webgpu/wgpu.h"

void myr_wgpu_create_layouts(myr_wgpu *wgpu) {
    const WGPUShaderStageFlags both = WGPUShaderStage_Vertex | WGPUShaderStage_Fragment;
    const WGPUBufferBindingLayout storage = {.type = WGPUBufferBindingType_ReadOnlyStorage};
    const WGPUBindGroupLayoutEntry uniforms[] = {
        {.binding = 0, .visibility = both, .buffer = {.type = WGPUBufferBindingType_Uniform, .hasDynamicOffset = true}},
    };
    const WGPUBindGroupLayoutEntry instances[] = {
        {.binding = 0, .visibility = WGPUShaderStage_Vertex, .buffer = storage},
        {.binding = 1, .visibility = both, .buffer = storage},
        {.binding = 2, .visibility = WGPUShaderStage_Vertex, .buffer = storage},
        {.binding = 3, .visibility = WGPUShaderStage_Vertex, .buffer = storage},
    };
    const WGPUBindGroupLayoutEntry texture[] = {
        {.binding = 0,
         .visibility = WGPUShaderStage_Fragment,
         .texture = {.sampleType = WGPUTextureSampleType_Float, .viewDimension = WGPUTextureViewDimension_2D}},
        {.binding = 1, .visibility = WGPUShaderStage_Fragment, .sampler = {.type = WGPUSamplerBindingType_Filtering}},
    };
    const WGPUBindGroupLayoutDescriptor groups[MYR_GROUP_COUNT] = {
        [MYR_GROUP_UNIFORMS] = {.entryCount = 1, .entries = uniforms},
        [MYR_GROUP_INSTANCES] = {.entryCount = 4, .entries = instances},
        [MYR_GROUP_TEXTURE] = {.entryCount = 2, .entries = texture},
    };
    for (int i = 0; i < MYR_GROUP_COUNT; i++)
        wgpu->group_layouts[i] = wgpuDeviceCreateBindGroupLayout(wgpu->device, &groups[i]);
    wgpu->pipeline_layout = wgpuDeviceCreatePipelineLayout(
        wgpu->device, &(WGPUPipelineLayoutDescriptor){.bindGroupLayoutCount = MYR_GROUP_COUNT,
                                                      .bindGroupLayouts = wgpu->group_layouts});
}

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
    for (int i = 0; i < MYR_PIPELINE_STATES; i++) {
        if (program->pipelines[i]) wgpuRenderPipelineRelease(program->pipelines[i]);
    }
    wgpuShaderModuleRelease(program->module);
}

static WGPUBlendState blend_state(myr_blending blending) {
    if (blending == MYR_BLEND_MULTIPLY) {
        return (WGPUBlendState){{WGPUBlendOperation_Add, WGPUBlendFactor_Dst, WGPUBlendFactor_OneMinusSrcAlpha},
                                {WGPUBlendOperation_Add, WGPUBlendFactor_Zero, WGPUBlendFactor_One}};
    }
    WGPUBlendComponent both = {WGPUBlendOperation_Add, WGPUBlendFactor_One,
                               blending == MYR_BLEND_ADDITIVE ? WGPUBlendFactor_One : WGPUBlendFactor_OneMinusSrcAlpha};
    return (WGPUBlendState){both, both};
}

static WGPURenderPipeline create_pipeline(const myr_wgpu *wgpu, WGPUShaderModule module, myr_draw_state state,
                                          uint32_t samples) {
    static const WGPUCullMode cull_modes[] = {WGPUCullMode_Back, WGPUCullMode_Front, WGPUCullMode_None};
    static const WGPUVertexFormat formats[] = {
        [2] = WGPUVertexFormat_Float32x2, WGPUVertexFormat_Float32x3, WGPUVertexFormat_Float32x4};
    WGPUVertexAttribute attributes[MYR_VERTEX_FIELDS];
    for (uint32_t i = 0; i < MYR_VERTEX_FIELDS; i++)
        attributes[i] = (WGPUVertexAttribute){formats[myr_vertex_fields[i].floats], myr_vertex_fields[i].offset, i};
    WGPUVertexBufferLayout vertices = {sizeof(myr_vertex), WGPUVertexStepMode_Vertex, MYR_VERTEX_FIELDS, attributes};
    WGPUStencilFaceState no_stencil = {WGPUCompareFunction_Always, WGPUStencilOperation_Keep, WGPUStencilOperation_Keep,
                                       WGPUStencilOperation_Keep};
    WGPUDepthStencilState depth = {
        .format = WGPUTextureFormat_Depth24Plus,
        .depthWriteEnabled = state.depth_write,
        .depthCompare = WGPUCompareFunction_LessEqual,
        .stencilFront = no_stencil,
        .stencilBack = no_stencil,
    };
    WGPUBlendState blend = blend_state(state.blending);
    WGPUColorTargetState color = {
        .format = wgpu->format, .blend = state.blended ? &blend : NULL, .writeMask = WGPUColorWriteMask_All};
    WGPURenderPipelineDescriptor descriptor = {
        .layout = wgpu->pipeline_layout,
        .vertex = {.module = module, .entryPoint = "myr_vertex", .bufferCount = 1, .buffers = &vertices},
        .primitive = {.topology = WGPUPrimitiveTopology_TriangleList,
                      .frontFace = WGPUFrontFace_CCW,
                      .cullMode = cull_modes[state.side]},
        .depthStencil = &depth,
        .multisample = {.count = samples, .mask = UINT32_MAX},
        .fragment =
            &(WGPUFragmentState){.module = module, .entryPoint = "myr_fragment", .targetCount = 1, .targets = &color},
    };
    return wgpuDeviceCreateRenderPipeline(wgpu->device, &descriptor);
}

WGPURenderPipeline myr_wgpu_pipeline(const myr_draw *draw, const myr_resource *target) {
    const myr_wgpu *wgpu = myr_wgpu_of(target);
    myr_wgpu_program *program = draw->inputs[MYR_INPUT_PROGRAM]->object;
    myr_draw_state state = draw->state;
    uint32_t samples = myr_wgpu_samples(wgpu, target), blending = state.blended ? 1 + state.blending : 0;
    WGPURenderPipeline *pipeline =
        &program->pipelines[((state.side * 4 + blending) * 2 + state.depth_write) * 2 + (samples > 1)];
    if (!*pipeline) {
        myr_wgpu_watch_pipelines(draw->inputs[MYR_INPUT_PROGRAM]);
        *pipeline = create_pipeline(wgpu, program->module, state, samples);
        myr_wgpu_report_pipelines(draw->inputs[MYR_INPUT_PROGRAM]);
    }
    return *pipeline;
}
