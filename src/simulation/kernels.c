#include "simulation/kernels.h"

#include "simulation/kernel_program.h"
#include "simulation/readback.h"
#include "simulation/storage.h"
#include "spatial/volumes.h"

#include <float.h>

static const char shader[] =
#include "kernels.wgsl.inc"
    ;

static const char *const entry_points[MYR_KERNEL_COUNT] = {"myr_update", "myr_gather", "myr_append", "myr_finish",
                                                           "myr_cull"};

/* Every device allows these. */
enum { WORKGROUP_SIZE = 128, MAX_WORKGROUPS = 65535, READ_ONLY_BINDINGS = 2 };

static void dispatch(const myr_simulation *simulation, uint32_t kernels, uint32_t threads) {
    const myr_instance_storage *storage = &simulation->storage;
    const myr_resource *const buffers[MYR_COMPUTE_BINDINGS] = {
        simulation->job,         simulation->job,       storage->tally,           storage->lists,
        storage->live->matrices, storage->live->extras, storage->spare->matrices, storage->spare->extras};
    uint32_t workgroups[MYR_KERNEL_COUNT] = {0};
    for (int kernel = 0; kernel < MYR_KERNEL_COUNT; kernel++) {
        if (kernels >> kernel & 1)
            workgroups[kernel] =
                kernel == MYR_KERNEL_FINISH ? 1 : MYR_MIN(threads / WORKGROUP_SIZE + 1, MAX_WORKGROUPS);
    }
    myr_compute_dispatch(&simulation->compute, buffers, workgroups);
}

void myr_simulation_run(myr_simulation *simulation, uint32_t kernels, myr_job job) {
    myr_instance_storage *storage = &simulation->storage;
    job.color_start = storage->live->starts[MYR_COLUMN_COLOR];
    job.opacity_start = storage->live->starts[MYR_COLUMN_OPACITY];
    job.capacity = storage->capacity;
    job.steps = (uint32_t)simulation->sent.steps;
    myr_upload(simulation->job, 0, &job, sizeof job);
    simulation->bound = MYR_MIN(simulation->bound + job.arrivals, storage->rows);
    dispatch(simulation, kernels, kernels >> MYR_KERNEL_APPEND & 1 ? job.arrivals : simulation->bound);

    simulation->sent.passes++;
    simulation->sent.arrivals += job.arrivals;
    if (kernels >> MYR_KERNEL_GATHER & 1) {
        myr_instance_buffers *gathered = storage->spare;
        storage->spare = storage->live;
        storage->live = gathered;
        simulation->sent.steps++;
        if (simulation->owner->emits_children) simulation->bound = MYR_MAX(simulation->bound, storage->capacity);
    }
    myr_simulation_recount(simulation);
}

static myr_culled cull(myr_indirect_source *source, const myr_camera *camera) {
    myr_simulation *simulation = (myr_simulation *)source;
    const myr_mesh *mesh = simulation->owner->mesh;
    const myr_geometry *geometry = mesh->levels[0].geometry;
    if (!geometry || !simulation->bound || simulation->program->error[0]) return (myr_culled){0};

    bool culls = mesh->flags & (MYR_CULL_BLOCKS | MYR_CULL_INSTANCES);
    myr_volume volume = culls ? myr_volume_of_frustum(camera, mesh->world) : myr_volume_of_everything();
    myr_job job = {0};
    memcpy(job.planes, volume.planes, sizeof job.planes);
    memcpy(job.sphere, geometry->sphere, sizeof job.sphere);
    /* WGSL leaves arithmetic on infinities open. */
    for (int i = 0; i < MYR_VOLUME_PLANES; i++) job.planes[i][3] = MYR_MIN(job.planes[i][3], FLT_MAX);
    myr_tally tally = {0};
    tally.draws[0].index_count = tally.draws[1].index_count = geometry->triangle_count * 3;
    myr_wgpu_write(simulation->storage.tally, 0, tally.draws, sizeof tally.draws);
    myr_simulation_run(simulation, 1 << MYR_KERNEL_CULL, job);

    const myr_tally *last = &simulation->last_tally;
    return (myr_culled){simulation->storage.live, simulation->storage.lists, simulation->storage.tally,
                        last->draws[0].instance_count + last->draws[1].instance_count};
}

static void on_shader_error(void *user, const char *message) {
    myr_gpu_instances_report(user, MYR_ERROR_SHADER, message);
}

static void release(myr_cache *cache) {
    myr_simulation *simulation = (myr_simulation *)cache;
    myr_gpu_instances *owner = simulation->owner;
    myr_resource *program = (myr_resource *)simulation->program;
    myr_simulation_release_storage(simulation);
    myr_resource_destroy(&simulation->job);
    myr_resource_destroy(&program);
    if (simulation->counting) myr_wgpu_cancel_reading(simulation->counting);
    simulation->owner = NULL;
    if (owner->simulation != simulation) return; /* it failed while being created */
    myr_compute_destroy(&simulation->compute);
    owner->simulation = NULL;
    owner->added = 0;
    myr_gpu_instances_report(owner, MYR_ERROR_GPU_LOST, NULL);
}

myr_status myr_simulation_create(myr_gpu_instances *instances) {
    myr_gpu *gpu = instances->renderer->gpu;
    if (gpu->backend->language != MYR_LANGUAGE_WGSL)
        return myr_fail(MYR_ERROR_GPU_LIMIT, "number of compute shaders on WebGL2", 1);
    myr_simulation *simulation =
        myr_cache_create(sizeof *simulation, &instances->mesh->caches, &instances->renderer->indirect_sources, release);
    if (!simulation) return MYR_ERROR_OUT_OF_MEMORY;
    const char *limit;
    /* The device that follows a lost one may be smaller. */
    instances->max_capacity = MYR_MIN(instances->max_capacity, myr_most_instances(gpu, &limit));
    simulation->source.cull = cull;
    simulation->owner = instances;
    simulation->wgpu = (myr_wgpu *)gpu;
    simulation->ceiling = instances->max_capacity;
    myr_status status = myr_program_of_kernels(gpu, shader, instances->snippets, &simulation->program);
    if (status == MYR_OK) status = myr_simulation_make_room(simulation, instances->capacity, 0);
    if (status != MYR_OK) {
        myr_cache_destroy(&simulation->source.cache);
        return status;
    }
    simulation->program->on_error = on_shader_error;
    simulation->program->user = instances;
    myr_compute_create(&simulation->compute, &simulation->program->resource, entry_points, MYR_KERNEL_COUNT,
                       READ_ONLY_BINDINGS);
    instances->simulation = simulation;
    return MYR_OK;
}
