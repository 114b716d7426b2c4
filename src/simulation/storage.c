#include "simulation/storage.h"

typedef struct growth {
    myr_link link;
    myr_simulation *simulation; /* NULL once the outcome no longer matters */
    myr_instance_storage old;
    uint64_t arrivals; /* sent before it */
    uint32_t rows;
} growth;

uint32_t myr_most_instances(const myr_gpu *gpu, const char **limit) {
    size_t bound = gpu->max_matrix_bytes / (MYR_MATRIX_FLOATS * sizeof(float));
    size_t readable = (gpu->max_buffer_bytes - sizeof(myr_tally)) / MYR_INSTANCE_BYTES;
    *limit = bound <= readable ? "number of instances (limited by maxStorageBufferBindingSize)"
                               : "number of instances (limited by maxBufferSize)";
    return (uint32_t)MYR_MIN(MYR_MIN(bound, readable), MYR_MAX_INSTANCES);
}

static void release(myr_instance_storage *storage) {
    myr_instance_buffers_release(storage->live);
    myr_instance_buffers_release(storage->spare);
    myr_resource_destroy(&storage->lists);
    myr_resource_destroy(&storage->tally);
    *storage = (myr_instance_storage){0};
}

static void conclude(growth *grown) {
    myr_list_remove(&grown->simulation->growths, &grown->link);
    grown->simulation = NULL;
    release(&grown->old);
}

void myr_simulation_release_storage(myr_simulation *simulation) {
    MYR_EACH(growth, grown, simulation->growths, link) conclude(grown);
    release(&simulation->storage);
}

static void roll_back(growth *grown) {
    myr_simulation *simulation = grown->simulation;
    myr_gpu_instances *owner = simulation->owner;
    myr_instance_storage old = grown->old;
    grown->old = (myr_instance_storage){0};
    myr_simulation_release_storage(simulation);
    simulation->storage = old;
    simulation->ceiling = simulation->bound = old.rows;
    simulation->first_good_pass = ++simulation->sent.passes;
    simulation->dropped += (double)(simulation->sent.arrivals - grown->arrivals);
    simulation->sent.arrivals = grown->arrivals;
    owner->capacity = old.capacity;
    myr_gpu_instances_report(owner, myr_fail(MYR_ERROR_GPU_MEMORY, "capacity", grown->rows), NULL);
    if (!old.rows) myr_cache_destroy(&simulation->source.cache);
}

static void on_outcome(WGPUErrorType type, const char *message, void *user) {
    (void)message;
    growth *grown = user;
    if (grown->simulation) (type == WGPUErrorType_OutOfMemory ? roll_back : conclude)(grown);
    myr_release(grown);
}

static myr_status allocate(myr_simulation *simulation, myr_instance_storage *storage) {
    myr_gpu *gpu = &simulation->wgpu->gpu;
    const myr_layout *layout = &simulation->owner->pool->layout;
    if (!simulation->job) MYR_TRY(myr_buffer_create(gpu, MYR_RESOURCE_UNIFORMS, MYR_UNIFORM_BYTES, &simulation->job));
    MYR_TRY(myr_buffer_create(gpu, MYR_RESOURCE_WORDS, sizeof(myr_tally), &storage->tally));
    MYR_TRY(myr_instance_buffers_create(gpu, layout, storage->rows, &storage->live));
    MYR_TRY(myr_instance_buffers_create(gpu, layout, storage->rows, &storage->spare));
    return myr_buffer_create(gpu, MYR_RESOURCE_WORDS, sizeof(uint32_t) * 2 * storage->rows, &storage->lists);
}

static myr_status grow(myr_simulation *simulation, uint32_t rows) {
    growth *grown = myr_alloc_zeroed(1, sizeof *grown);
    if (!grown) return MYR_ERROR_OUT_OF_MEMORY;
    myr_instance_storage storage = {.rows = rows};
    myr_wgpu_submit(simulation->wgpu); /* what is waiting must not be voided along with the copy */
    myr_wgpu_watch_memory(simulation->wgpu);
    myr_status status = allocate(simulation, &storage);
    myr_wgpu_report_memory(simulation->wgpu, on_outcome, grown);
    if (status != MYR_OK) {
        release(&storage);
        return status;
    }
    *grown = (growth){
        .simulation = simulation, .old = simulation->storage, .arrivals = simulation->sent.arrivals, .rows = rows};
    myr_list_append(&simulation->growths, &grown->link);
    if (grown->old.rows) {
        myr_copy_on_gpu(grown->old.tally, 0, storage.tally, 0, sizeof(myr_tally));
        myr_instance_buffers_copy(grown->old.live, 0, storage.live, 0, simulation->bound,
                                  &simulation->owner->pool->layout);
    }
    myr_wgpu_submit(simulation->wgpu);
    simulation->storage = storage;
    return MYR_OK;
}

myr_status myr_simulation_make_room(myr_simulation *simulation, uint32_t capacity, uint32_t arrivals) {
    myr_instance_storage *storage = &simulation->storage;
    /* Children that the GPU has not reported yet do not count here, or each emit would double the capacity. */
    uint64_t expected =
        simulation->last_tally.count + simulation->sent.arrivals - simulation->received.arrivals + arrivals;
    expected = MYR_MAX(expected, simulation->last_tally.wanted);
    uint64_t wanted = MYR_MAX(expected > capacity ? MYR_MAX(expected, 2 * capacity) : capacity, 1);
    capacity = (uint32_t)MYR_MIN(wanted, simulation->ceiling);

    uint32_t needed = MYR_MIN(MYR_MAX(simulation->bound + arrivals, capacity), simulation->ceiling);
    if (needed > storage->rows) MYR_TRY(grow(simulation, MYR_MIN(needed + (needed - capacity), simulation->ceiling)));
    simulation->owner->capacity = storage->capacity = capacity;
    return MYR_OK;
}
