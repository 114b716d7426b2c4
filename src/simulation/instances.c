/* The calls of GPU instances. */
#include "base/text.h"
#include "pool/growth.h"
#include "simulation/kernels.h"
#include "simulation/readback.h"
#include "simulation/storage.h"

#include <math.h>

enum { DEFAULT_CAPACITY = 1024 };

static const char default_spawn[] = "fn spawn(serial: u32) -> Instance { return Instance("
                                    "mat4x4f(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1), vec4f(1), vec4f()); }";
static const char default_update[] = "fn update(instance: ptr<function, Instance>, dt: f32) -> bool { return true; }";

/* While the device is lost, what is created, emitted or added waits for the next one. */
static myr_status unless_lost(myr_status status) {
    return status == MYR_ERROR_GPU_LOST ? MYR_OK : status;
}

static void send_pool(myr_simulation *simulation, myr_pool *pool) {
    MYR_EACH_COLUMN(column, myr_drawn_columns(&pool->layout)) {
        myr_instance_buffers_write(simulation->storage.spare, &pool->layout, column, 0,
                                   MYR_MIN(pool->live, simulation->storage.rows),
                                   myr_block_row(pool->only_block, &pool->layout, column, 0));
    }
    myr_simulation_run(simulation, 1 << MYR_KERNEL_APPEND | 1 << MYR_KERNEL_FINISH, (myr_job){.arrivals = pool->live});
    myr_pool_clear(pool);
    myr_pool_shrink_to_fit(pool); /* if this fails, the memory merely stays */
}

/* Sends what was added, with room for `capacity` and for `more` instances than are waiting. */
static myr_status flush_with_room(myr_gpu_instances *instances, uint32_t capacity, uint32_t more) {
    MYR_TRY(myr_renderer_check_gpu(instances->renderer));
    if (!instances->simulation) MYR_TRY(myr_simulation_create(instances));
    myr_simulation *simulation = instances->simulation;
    if (simulation->program->error[0]) return myr_refuse_shader(instances->renderer, simulation->program->error);
    MYR_TRY(myr_simulation_make_room(simulation, capacity,
                                     instances->pool->live + instances->backlog + instances->emitted + more));
    if (instances->pool->live) send_pool(simulation, instances->pool);
    return MYR_OK;
}

/* Gives the instances a simulation that holds all that was added, with room for all that was emitted. */
static myr_status flush_waiting(myr_gpu_instances *instances) {
    return flush_with_room(instances, instances->capacity, 0);
}

static myr_status choose_capacities(const myr_gpu *gpu, const myr_gpu_instances_desc *desc,
                                    myr_gpu_instances *instances) {
    const char *limit = NULL;
    uint32_t most = gpu ? myr_most_instances(gpu, &limit) : MYR_MAX_INSTANCES;
    uint32_t asked = MYR_MAX(desc->capacity, desc->max_capacity);
    if (asked > MYR_MAX_INSTANCES) return myr_fail(MYR_ERROR_OUT_OF_RANGE, "capacity (at most 16777216)", asked);
    if (asked > most) return myr_fail(MYR_ERROR_GPU_LIMIT, limit, asked);
    instances->max_capacity = desc->max_capacity ? desc->max_capacity : most;
    instances->capacity = desc->capacity ? desc->capacity : MYR_MIN(DEFAULT_CAPACITY, instances->max_capacity);
    return instances->capacity > instances->max_capacity ? myr_fail(MYR_ERROR_MAX_CAPACITY, "capacity", asked) : MYR_OK;
}

static myr_status set_up(myr_gpu_instances *instances, const myr_gpu_instances_desc *desc) {
    MYR_TRY(choose_capacities(instances->renderer->gpu, desc, instances));
    myr_pool_desc pool = {.max_capacity = instances->max_capacity,
                          .growth_factor = 2,
                          .attribute_count = 1,
                          .attributes = &(myr_attribute_desc){.name = "data", .size = 4}};
    MYR_TRY(myr_pool_create(&pool, &instances->pool));
    MYR_TRY(
        myr_pool_use_columns(instances->pool, MYR_COLUMN_BIT(MYR_COLUMN_COLOR) | MYR_COLUMN_BIT(MYR_COLUMN_OPACITY)));
    MYR_TRY(myr_mesh_create(instances->pool, NULL, &instances->mesh));
    instances->snippets[0] = myr_string_duplicate(desc->spawn ? desc->spawn : default_spawn);
    instances->snippets[1] = myr_string_duplicate(desc->update ? desc->update : default_update);
    if (!instances->snippets[0] || !instances->snippets[1]) return MYR_ERROR_OUT_OF_MEMORY;
    instances->emits_children =
        myr_mentions(instances->snippets[0], "emit") || myr_mentions(instances->snippets[1], "emit");
    return unless_lost(flush_waiting(instances));
}

myr_status myr_gpu_instances_create(myr_renderer *renderer, const myr_gpu_instances_desc *desc,
                                    myr_gpu_instances **instances) {
    myr_gpu_instances *created = myr_alloc_zeroed(1, sizeof *created);
    if (!created) return MYR_ERROR_OUT_OF_MEMORY;
    created->renderer = myr_retain(renderer);
    myr_status status = set_up(created, desc);
    if (status != MYR_OK) {
        myr_gpu_instances_destroy(created);
        return status;
    }
    created->on_error = desc->on_error;
    created->user = desc->user;
    *instances = created;
    return MYR_OK;
}

void myr_gpu_instances_destroy(myr_gpu_instances *instances) {
    if (!instances) return;
    instances->on_error = NULL;
    myr_mesh_destroy(instances->mesh);
    myr_pool_destroy(instances->pool);
    myr_release(instances->snippets[0]);
    myr_release(instances->snippets[1]);
    myr_release(instances->renderer);
    myr_release(instances);
}

myr_mesh *myr_gpu_instances_mesh(const myr_gpu_instances *instances) {
    return instances->mesh;
}

myr_gpu_instances_info myr_gpu_instances_get_info(const myr_gpu_instances *instances) {
    const myr_simulation *simulation = instances->simulation;
    return (myr_gpu_instances_info){simulation ? simulation->last_tally.count : 0, instances->capacity,
                                    instances->max_capacity, simulation ? simulation->dropped : 0};
}

static myr_status check_total(const myr_gpu_instances *instances, double total) {
    if (total <= instances->max_capacity) return MYR_OK;
    const char *limit;
    const myr_gpu *gpu = instances->renderer->gpu;
    if (gpu && instances->max_capacity == myr_most_instances(gpu, &limit) && total <= MYR_MAX_INSTANCES)
        return myr_fail(MYR_ERROR_GPU_LIMIT, limit, total);
    return myr_fail(MYR_ERROR_MAX_CAPACITY, "number of instances", total);
}

/* Refuses only what cannot fit however many die, so that the outcome never hangs on when a count came back. */
static myr_status check_arrivals(const myr_gpu_instances *instances, uint32_t count) {
    return check_total(instances, (double)instances->emitted + instances->added + count);
}

myr_status myr_gpu_instances_reserve(myr_gpu_instances *instances, uint32_t capacity) {
    MYR_TRY(check_total(instances, capacity));
    if (instances->simulation) instances->simulation->ceiling = instances->max_capacity;
    capacity = MYR_MAX(capacity, instances->capacity);
    MYR_TRY(unless_lost(flush_with_room(instances, capacity, 0)));
    if (!instances->simulation) instances->capacity = capacity;
    return MYR_OK;
}

myr_status myr_gpu_instances_emit(myr_gpu_instances *instances, uint32_t count) {
    MYR_TRY(check_arrivals(instances, count));
    MYR_TRY(unless_lost(flush_with_room(instances, instances->capacity, count)));
    instances->emitted += count;
    return MYR_OK;
}

myr_status myr_gpu_instances_add(myr_gpu_instances *instances, const myr_instance_data *data) {
    MYR_TRY(check_arrivals(instances, data->count));
    myr_handle *handles = myr_alloc(data->count, sizeof *handles);
    myr_status status = handles ? myr_pool_add_many(instances->pool, data, NULL, handles) : MYR_ERROR_OUT_OF_MEMORY;
    if (status == MYR_OK) {
        status = unless_lost(flush_waiting(instances));
        for (uint32_t i = data->count; status != MYR_OK && i > 0; i--) myr_pool_remove(instances->pool, handles[i - 1]);
    }
    myr_release(handles);
    if (status == MYR_OK) instances->added += data->count;
    return status;
}

myr_status myr_gpu_instances_step(myr_gpu_instances *instances, float dt, const float params[MYR_GPU_PARAMS]) {
    if (!isfinite(dt)) return myr_fail(MYR_ERROR_NOT_FINITE, "dt", dt);
    myr_job job = {.arrivals = instances->backlog + instances->emitted, .serial = instances->serial, .dt = dt};
    if (params) memcpy(job.params, params, sizeof job.params);
    MYR_TRY(myr_check_floats("params", job.params, MYR_GPU_PARAMS));
    myr_status status = flush_waiting(instances);
    if (status == MYR_ERROR_GPU_LOST) {
        /* Only one step's worth is kept, or a steady emitter would release all at once when the device is back. */
        instances->backlog = MYR_MAX(instances->backlog, instances->emitted);
        instances->emitted = 0;
    }
    if (status != MYR_OK) return unless_lost(status);

    instances->time += dt;
    job.time = (float)instances->time;
    myr_simulation_run(instances->simulation, 1 << MYR_KERNEL_UPDATE | 1 << MYR_KERNEL_GATHER | 1 << MYR_KERNEL_FINISH,
                       job);
    instances->serial += job.arrivals;
    instances->backlog = instances->emitted = instances->added = 0;
    return MYR_OK;
}

void myr_gpu_instances_read(myr_gpu_instances *instances, myr_instances_callback callback, void *user) {
    myr_status status = flush_waiting(instances);
    if (status == MYR_OK) status = myr_simulation_read(instances->simulation, callback, user);
    if (status != MYR_OK) callback(user, status, NULL, 0);
}
