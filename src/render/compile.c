/* Compiling ahead: every program and state that some frame of the items may need, whatever is then in view. */
#include "render/compile.h"

#include "base/doubles.h"
#include "kernels/check.h"
#include "render/draws.h"
#include "render/level_materials.h"
#include "render/part_materials.h"
#include "spatial/camera.h"
#include "spatial/models.h"

typedef struct request {
    myr_renderer *renderer;    /* retained */
    uint32_t gpus_lost;        /* as of its start */
    MYR_ARRAY(myr_draw) draws; /* each holds a reference to its program, and has nothing else but a state */
    myr_compile_callback callback;
    void *user;
} request;

static myr_status add_draw(request *asked, const myr_draw *draw) {
    for (uint32_t i = 0; i < asked->draws.count; i++) {
        const myr_draw *known = &asked->draws.items[i];
        if (known->inputs[MYR_INPUT_PROGRAM] == draw->inputs[MYR_INPUT_PROGRAM] &&
            myr_same_state(known->state, draw->state))
            return MYR_OK;
    }
    MYR_TRY(MYR_RESERVE(asked->draws, asked->draws.count + 1));
    myr_retain(draw->inputs[MYR_INPUT_PROGRAM]);
    asked->draws.items[asked->draws.count++] = *draw;
    return MYR_OK;
}

/* The mirrored instances may all be out of view, so a mesh that has some is drawn both ways. */
static myr_status add_material(request *asked, myr_render_item item, const myr_camera *camera, bool has_mirrored) {
    myr_draw draw;
    myr_uniforms unused;
    for (int mirrored = 0; mirrored <= has_mirrored; mirrored++) {
        MYR_TRY(myr_choose_pipeline(asked->renderer, item, camera, mirrored, &draw, &unused));
        MYR_TRY(add_draw(asked, &draw));
    }
    if (!myr_cache_find(&item.mesh->caches, &asked->renderer->indirect_sources)) return MYR_OK;
    draw.state.side = myr_other_side(draw.state.side);
    return add_draw(asked, &draw);
}

/* A block's copy on the GPU counts as mirrored for a while after its last such instance has gone. */
static bool has_mirrored_instances(const myr_renderer *renderer, const myr_mesh *mesh) {
    const myr_gpu_mesh *gpu_mesh = myr_cache_find(&mesh->caches, &renderer->caches);
    MYR_EACH_BLOCK(block, mesh->pool) {
        const myr_gpu_block *gpu_block = gpu_mesh ? myr_gpu_mesh_find_block(gpu_mesh, block) : NULL;
        if (gpu_block && gpu_block->has_mirrored) return true;
        if (block->count && myr_any_mirrored(myr_block_matrix(block, 0), block->count)) return true;
    }
    return false;
}

static myr_status add_item(request *asked, myr_render_item item, const myr_camera *camera) {
    myr_mesh *mesh = item.mesh;
    const myr_models *models = myr_models_of(mesh->pool);
    bool has_mirrored = has_mirrored_instances(asked->renderer, mesh);
    for (uint32_t level = 0; !models && level < mesh->level_count; level++)
        MYR_TRY(add_material(asked, (myr_render_item){mesh, myr_material_of_level(item, level)}, camera, has_mirrored));
    for (uint32_t i = 0; models && i < models->table.capacity; i++) {
        const myr_model_data *model = models->table.entries[i].model;
        for (uint32_t k = 0; model && k < model->part_count; k++) {
            myr_render_item part = {mesh, myr_material_of_parts(item, model->parts[k].material)};
            MYR_TRY(add_material(asked, part, camera, has_mirrored || model->parts[k].mirrored));
        }
    }
    return MYR_OK;
}

static void on_compiled(void *user, myr_status status) {
    request asked = *(request *)user;
    myr_renderer *renderer = asked.renderer;
    myr_release(user);
    if (renderer->gpus_lost != asked.gpus_lost) status = myr_gpu_lost();
    for (uint32_t i = 0; i < asked.draws.count; i++) {
        myr_program *program = (myr_program *)asked.draws.items[i].inputs[MYR_INPUT_PROGRAM];
        if (status == MYR_OK && program->error[0]) status = myr_refuse_shader(renderer, program->error);
        myr_release(program);
    }
    MYR_FREE_ARRAY(asked.draws);
    asked.callback(asked.user, status, status == MYR_ERROR_SHADER ? renderer->shader_error : NULL);
    myr_release(renderer);
}

static myr_status add_items(request *asked, const myr_render_item *items, uint32_t count, const myr_camera *camera) {
    MYR_TRY(myr_camera_check(camera));
    MYR_TRY(myr_renderer_check_gpu(asked->renderer));
    myr_status status = MYR_OK;
    for (uint32_t i = 0; status == MYR_OK && i < count; i++) status = add_item(asked, items[i], camera);
    myr_gpu_restore_state(asked->renderer->gpu);
    return status;
}

void myr_renderer_compile_for(myr_renderer *renderer, const myr_render_item *items, uint32_t count,
                              const myr_camera *camera, const myr_host_target *host, myr_compile_callback callback,
                              void *user) {
    static const myr_camera ordinary = {.view = MYR_IDENTITY};
    request *asked = myr_alloc(1, sizeof *asked);
    if (!asked) {
        callback(user, MYR_ERROR_OUT_OF_MEMORY, NULL);
        return;
    }
    *asked = (request){myr_retain(renderer), renderer->gpus_lost, {0}, callback, user};
    if (!camera) camera = &ordinary;
    myr_status status = add_items(asked, items, count, camera);
    if (status != MYR_OK) {
        on_compiled(asked, status);
        return;
    }
    myr_pass pass = {.gpu = renderer->gpu,
                     .host = host,
                     .draws = asked->draws.items,
                     .draw_count = asked->draws.count,
                     .reversed = myr_draws_reversed(camera, host)};
    renderer->gpu->backend->compile(&pass, on_compiled, asked);
}

void myr_renderer_compile(myr_renderer *renderer, const myr_render_item *items, uint32_t count,
                          const myr_camera *camera, myr_compile_callback callback, void *user) {
    myr_renderer_compile_for(renderer, items, count, camera, NULL, callback, user);
}
