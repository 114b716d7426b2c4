/* A program's pipelines, made as draws need them or ahead of that. */
#include "base/vertex.h"
#include "gpu/webgpu/wgpu.h"

void myr_wgpu_create_layouts(myr_wgpu *wgpu) {
    const WGPUShaderStageFlags both = WGPUShaderStage_Vertex | WGPUShaderStage_Fragment;
    const WGPUBufferBindingLayout storage = {.type = WGPUBufferBindingType_ReadOnlyStorage};
    const WGPUBindGroupLayoutEntry uniforms[] = {
        {.binding = 0, .visibility = both, .buffer = {.type = WGPUBufferBindingType_Uniform, .hasDynamicOffset = true}},
    };
    const WGPUBindGroupLayoutEntry instances[MYR_VERTEX_STORAGE_BUFFERS] = {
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

static WGPUBlendState blend_state(myr_blending blending) {
    if (blending == MYR_BLEND_MULTIPLY) {
        return (WGPUBlendState){{WGPUBlendOperation_Add, WGPUBlendFactor_Dst, WGPUBlendFactor_OneMinusSrcAlpha},
                                {WGPUBlendOperation_Add, WGPUBlendFactor_Zero, WGPUBlendFactor_One}};
    }
    WGPUBlendComponent both = {WGPUBlendOperation_Add, WGPUBlendFactor_One,
                               blending == MYR_BLEND_ADDITIVE ? WGPUBlendFactor_One : WGPUBlendFactor_OneMinusSrcAlpha};
    return (WGPUBlendState){both, both};
}

/* With a callback, the pipeline is made in the background and goes there. */
static WGPURenderPipeline create_pipeline(const myr_wgpu *wgpu, WGPUShaderModule module, myr_pipeline_key key,
                                          WGPUCreateRenderPipelineAsyncCallback callback, void *user) {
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
        .format = key.depth_format,
        .depthWriteEnabled = key.depth_write,
        .depthCompare = key.reversed ? WGPUCompareFunction_GreaterEqual : WGPUCompareFunction_LessEqual,
        .stencilFront = no_stencil,
        .stencilBack = no_stencil,
    };
    WGPUBlendState blend = blend_state(key.blending);
    WGPUColorTargetState color = {
        .format = key.color_format, .blend = key.blended ? &blend : NULL, .writeMask = WGPUColorWriteMask_All};
    WGPURenderPipelineDescriptor descriptor = {
        .layout = wgpu->pipeline_layout,
        .vertex = {.module = module, .entryPoint = "myr_vertex", .bufferCount = 1, .buffers = &vertices},
        .primitive = {.topology = WGPUPrimitiveTopology_TriangleList,
                      .frontFace = WGPUFrontFace_CCW,
                      .cullMode = cull_modes[key.side]},
        .depthStencil = &depth,
        .multisample = {.count = key.samples, .mask = UINT32_MAX},
        .fragment =
            &(WGPUFragmentState){.module = module, .entryPoint = "myr_fragment", .targetCount = 1, .targets = &color},
    };
    if (!callback) return wgpuDeviceCreateRenderPipeline(wgpu->device, &descriptor);
    wgpuDeviceCreateRenderPipelineAsync(wgpu->device, &descriptor, callback, user);
    return NULL;
}

static myr_pipeline_key key_of(const myr_pass *pass, myr_draw_state state) {
    const myr_wgpu *wgpu = (const myr_wgpu *)pass->gpu;
    const myr_host_target *host = pass->host;
    uint32_t own_samples = myr_wgpu_samples(wgpu, pass->target ? pass->target->kind : MYR_RESOURCE_FRAME);
    return (myr_pipeline_key){.color_format = host ? host->color_format : wgpu->format,
                              .depth_format = host ? host->depth_format : WGPUTextureFormat_Depth24Plus,
                              .samples = host ? host->samples : own_samples,
                              .side = state.side,
                              .blending = state.blending,
                              .blended = state.blended,
                              .depth_write = state.depth_write,
                              .reversed = pass->reversed};
}

static WGPURenderPipeline find(const myr_wgpu_program *program, myr_pipeline_key key) {
    for (int i = 0; i < MYR_MAX_PIPELINES && program->pipelines[i]; i++) {
        if (MYR_SAME_BYTES(&program->keys[i], &key)) return program->pipelines[i];
    }
    return NULL;
}

static void keep(myr_wgpu_program *program, myr_pipeline_key key, WGPURenderPipeline pipeline) {
    uint32_t place = program->pipelines_made++ % MYR_MAX_PIPELINES;
    if (program->pipelines[place]) wgpuRenderPipelineRelease(program->pipelines[place]);
    program->pipelines[place] = pipeline;
    program->keys[place] = key;
}

WGPURenderPipeline myr_wgpu_pipeline(const myr_pass *pass, const myr_draw *draw) {
    const myr_resource *resource = draw->inputs[MYR_INPUT_PROGRAM];
    myr_wgpu_program *program = resource->object;
    myr_pipeline_key key = key_of(pass, draw->state);
    WGPURenderPipeline pipeline = find(program, key);
    if (pipeline) return pipeline;
    myr_wgpu_watch_pipelines(resource);
    pipeline = create_pipeline(myr_wgpu_of(resource), program->module, key, NULL, NULL);
    myr_wgpu_report_pipelines(resource);
    keep(program, key, pipeline);
    return pipeline;
}

typedef struct pipeline_request {
    struct compilation *compilation;
    const myr_resource *program;
    myr_pipeline_key key;
} pipeline_request;

typedef struct compilation {
    myr_wgpu_wait wait;
    myr_link link;
    myr_wgpu *wgpu; /* retained */
    uint32_t request_count, steps_left;
    myr_done_callback callback;
    void *user;
    pipeline_request requests[];
} compilation;

static void end_compilation(myr_wgpu_wait *wait) {
    compilation *asked = (compilation *)wait;
    asked->callback(asked->user, MYR_OK);
    myr_release(asked->wgpu);
    myr_release(asked);
}

/* Compilations end in order, since one may count on another's pipeline. Each joins the waits only at its end, where it
 * follows its programs' errors and has held up no reading. */
static void end_step(compilation *asked) {
    myr_wgpu *wgpu = myr_retain(asked->wgpu);
    asked->steps_left--;
    for (compilation *first;
         (first = MYR_CONTAINER(wgpu->compilations.first, compilation, link)) && !first->steps_left;) {
        myr_list_remove(&wgpu->compilations, &first->link);
        myr_wgpu_expect(wgpu, &first->wait);
        myr_wgpu_answer(&first->wait);
    }
    myr_release(wgpu);
}

static bool is_requested(const myr_wgpu *wgpu, const pipeline_request *request) {
    MYR_EACH(compilation, other, wgpu->compilations, link) {
        for (uint32_t i = 0; i < other->request_count; i++) {
            const pipeline_request *known = &other->requests[i];
            if (known->program == request->program && MYR_SAME_BYTES(&known->key, &request->key)) return true;
        }
    }
    return false;
}

static void on_pipeline(WGPUCreatePipelineAsyncStatus status, WGPURenderPipeline pipeline, const char *message,
                        void *user) {
    const pipeline_request *request = user;
    const myr_resource *program = request->program;
    if (status != WGPUCreatePipelineAsyncStatus_Success) {
        /* Any other reason is a lost device. */
        bool refused = status == WGPUCreatePipelineAsyncStatus_ValidationError ||
                       status == WGPUCreatePipelineAsyncStatus_InternalError;
        if (refused && program->gpu) myr_wgpu_refuse_program(program, message);
    } else if (program->gpu && !find(program->object, request->key)) {
        keep(program->object, request->key, pipeline);
    } else {
        wgpuRenderPipelineRelease(pipeline);
    }
    end_step(request->compilation);
}

void myr_wgpu_compile(const myr_pass *pass, myr_done_callback callback, void *user) {
    compilation *asked = myr_alloc(1, sizeof *asked + pass->draw_count * sizeof *asked->requests);
    if (!asked) {
        callback(user, MYR_ERROR_OUT_OF_MEMORY);
        return;
    }
    *asked = (compilation){.wait.end = end_compilation,
                           .wgpu = myr_retain(pass->gpu),
                           .steps_left = 1,
                           .callback = callback,
                           .user = user};
    myr_list_append(&asked->wgpu->compilations, &asked->link);
    for (uint32_t i = 0; i < pass->draw_count; i++) {
        pipeline_request *request = &asked->requests[asked->request_count];
        const myr_draw *draw = &pass->draws[i];
        const myr_wgpu_program *program = draw->inputs[MYR_INPUT_PROGRAM]->object;
        *request = (pipeline_request){asked, draw->inputs[MYR_INPUT_PROGRAM], key_of(pass, draw->state)};
        if (find(program, request->key) || is_requested(asked->wgpu, request)) continue;
        asked->request_count++;
        asked->steps_left++;
        create_pipeline(asked->wgpu, program->module, request->key, on_pipeline, request);
    }
    end_step(asked);
}
