#include "render/assets.h"

typedef struct geometry_copy {
    myr_cache cache;
    myr_resource *vertices, *indices;
} geometry_copy;

typedef struct material_copy {
    myr_cache cache;
    myr_resource *texture;
    myr_list programs;
} material_copy;

static void release_geometry(myr_cache *cache) {
    myr_resource_destroy(&((geometry_copy *)cache)->vertices);
    myr_resource_destroy(&((geometry_copy *)cache)->indices);
}

static void release_material(myr_cache *cache) {
    myr_resource_destroy(&((material_copy *)cache)->texture);
    myr_programs_destroy(&((material_copy *)cache)->programs);
}

static myr_status ensure_buffer(myr_gpu *gpu, myr_resource_kind kind, const void *data, size_t bytes,
                                myr_resource **buffer) {
    if (*buffer) return MYR_OK;
    MYR_TRY(myr_buffer_create(gpu, kind, bytes, buffer));
    myr_upload(*buffer, 0, data, bytes);
    return MYR_OK;
}

static myr_status ensure_texture(myr_gpu *gpu, const myr_image *image, myr_resource **texture) {
    if (*texture) return MYR_OK;
    myr_resource shape = {
        .kind = MYR_RESOURCE_TEXTURE, .bytes = image->bytes, .width = image->width, .height = image->height};
    MYR_TRY(myr_resource_create(gpu, shape, image, texture));
    gpu->info.bytes_uploaded += image->bytes;
    return MYR_OK;
}

myr_status myr_use_geometry(myr_renderer *renderer, myr_geometry *geometry, myr_draw *draw) {
    geometry_copy *copy = myr_cache_ensure(sizeof *copy, &geometry->caches, &renderer->caches, release_geometry);
    if (!copy) return MYR_ERROR_OUT_OF_MEMORY;
    draw->index_count = geometry->triangle_count * 3;
    MYR_TRY(ensure_buffer(renderer->gpu, MYR_RESOURCE_VERTICES, geometry->vertices,
                          geometry->vertex_count * sizeof(myr_vertex), &copy->vertices));
    MYR_TRY(ensure_buffer(renderer->gpu, MYR_RESOURCE_INDICES, geometry->indices, draw->index_count * sizeof(uint32_t),
                          &copy->indices));
    draw->inputs[MYR_INPUT_VERTICES] = copy->vertices;
    draw->inputs[MYR_INPUT_INDICES] = copy->indices;
    return MYR_OK;
}

static material_copy *copy_of(myr_renderer *renderer, myr_material *material) {
    return myr_cache_ensure(sizeof(material_copy), &material->caches, &renderer->caches, release_material);
}

myr_status myr_use_map(myr_renderer *renderer, myr_material *material, myr_draw *draw) {
    static uint8_t white_pixel[4] = {255, 255, 255, 255};
    static const myr_image white = {.pixels = white_pixel, .bytes = 4, .width = 1, .height = 1, .levels = 1};
    bool mapped = material->map.pixels;
    material_copy *copy = mapped ? copy_of(renderer, material) : NULL;
    if (mapped && !copy) return MYR_ERROR_OUT_OF_MEMORY;
    myr_resource **texture = mapped ? &copy->texture : &renderer->white;
    MYR_TRY(ensure_texture(renderer->gpu, mapped ? &material->map : &white, texture));
    draw->inputs[MYR_INPUT_TEXTURE] = *texture;
    return MYR_OK;
}

myr_status myr_use_program(myr_renderer *renderer, myr_material *material, const myr_layout *layout, uint32_t variant,
                           myr_draw *draw) {
    myr_gpu *gpu = renderer->gpu;
    bool glsl = gpu->backend->language == MYR_LANGUAGE_GLSL;
    bool custom = myr_material_has_snippets(material, gpu->backend->language);
    if (!custom && myr_material_has_snippets(material, glsl ? MYR_LANGUAGE_WGSL : MYR_LANGUAGE_GLSL)) {
        return myr_refuse_shader(renderer, glsl ? "shader.glsl is missing, and WebGL2 needs it"
                                                : "shader.wgsl is missing, and WebGPU needs it");
    }
    material_copy *copy = custom ? copy_of(renderer, material) : NULL;
    if (custom && !copy) return MYR_ERROR_OUT_OF_MEMORY;
    variant |= (material->style.lit ? MYR_VARIANT_LIT : 0) | (material->map.pixels ? MYR_VARIANT_MAPPED : 0);
    myr_program *program;
    MYR_TRY(myr_program_for(custom ? &copy->programs : &renderer->programs, gpu, renderer->shader, material,
                            custom ? layout : NULL, variant, &program));
    if (program->error[0]) return myr_refuse_shader(renderer, program->error);
    draw->inputs[MYR_INPUT_PROGRAM] = &program->resource;
    return MYR_OK;
}
