#include "simulation/readback.h"

#include "simulation/storage.h"

/* In the order of a reading's buffer, after the tally. */
static const struct {
    uint32_t column, floats;
} columns[] = {
    {MYR_COLUMN_MATRIX, MYR_MATRIX_FLOATS}, {MYR_COLUMN_ATTRIBUTE, 4}, {MYR_COLUMN_COLOR, 3}, {MYR_COLUMN_OPACITY, 1}};

enum { COLUMNS = sizeof columns / sizeof *columns };

typedef struct reading {
    myr_simulation *simulation; /* retained */
    myr_progress sent;
    uint32_t rows;
    myr_instances_callback callback; /* NULL when only counting */
    void *user;
} reading;

static void apply_tally(myr_simulation *simulation, const myr_tally *tally, myr_progress sent) {
    if (sent.passes < simulation->received.passes) return;
    simulation->dropped += tally->dropped - simulation->last_tally.dropped;
    simulation->last_tally = *tally;
    simulation->received = sent;
    const myr_gpu_instances *owner = simulation->owner;
    if (!owner) return;
    bool may_have_children = owner->emits_children && simulation->sent.steps != sent.steps;
    uint64_t bound = MYR_MAX(tally->count, may_have_children ? owner->capacity : 0);
    bound += simulation->sent.arrivals - sent.arrivals;
    simulation->bound = (uint32_t)MYR_MIN(bound, simulation->bound);
    /* For children that found no room. If this fails, the next step tries again and reports it. */
    myr_simulation_make_room(simulation, owner->capacity, 0);
}

static void deliver(const reading *read, const myr_tally *tally) {
    const myr_simulation *simulation = read->simulation;
    const float *starts[COLUMNS] = {(const float *)(tally + 1)};
    for (int i = 1; i < COLUMNS; i++) starts[i] = starts[i - 1] + read->rows * columns[i - 1].floats;
    myr_instance_data data = {.count = MYR_MIN(tally->count, read->rows),
                              .matrices = starts[0],
                              .attributes = {starts[1]},
                              .colors = starts[2],
                              .opacities = starts[3]};
    read->callback(read->user, MYR_OK, &data, simulation->dropped - (simulation->last_tally.dropped - tally->dropped));
}

static void on_mapped(void *user, myr_status status, const void *contents) {
    reading *read = user;
    myr_simulation *simulation = read->simulation;
    if (read->sent.passes < simulation->first_good_pass)
        status = myr_fail(MYR_ERROR_GPU_MEMORY, "number of instances", read->rows);
    if (status == MYR_OK) apply_tally(simulation, contents, read->sent);
    if (!read->callback) {
        simulation->counting = NULL;
        if (status == MYR_OK && simulation->owner && simulation->sent.passes != simulation->received.passes)
            myr_simulation_recount(simulation);
    } else if (status == MYR_OK) {
        deliver(read, contents);
    } else {
        read->callback(read->user, status, NULL, 0);
    }
    myr_release(simulation);
    myr_release(read);
}

/* Returns NULL if memory is exhausted. */
static myr_wgpu_reading *start(myr_simulation *simulation, myr_instances_callback callback, void *user) {
    uint32_t rows = callback ? simulation->bound : 0;
    size_t offset = sizeof(myr_tally), bytes = offset + (size_t)rows * MYR_INSTANCE_BYTES;
    reading *read = myr_duplicate(&(reading){simulation, simulation->sent, rows, callback, user}, 1, sizeof *read);
    myr_wgpu_reading *mapping = read ? myr_wgpu_begin_reading(simulation->wgpu, bytes, on_mapped, read) : NULL;
    if (!mapping) {
        myr_release(read);
        return NULL;
    }
    myr_retain(simulation);
    const myr_instance_buffers *live = simulation->storage.live;
    myr_wgpu_copy_to_reading(simulation->storage.tally, 0, mapping, 0, offset);
    for (int i = 0; rows && i < COLUMNS; i++) {
        size_t size = sizeof(float) * rows * columns[i].floats;
        myr_wgpu_copy_to_reading(i ? live->extras : live->matrices, live->starts[columns[i].column] * sizeof(float),
                                 mapping, offset, size);
        offset += size;
    }
    myr_wgpu_finish_reading(simulation->wgpu, mapping);
    return mapping;
}

void myr_simulation_recount(myr_simulation *simulation) {
    if (!simulation->counting) simulation->counting = start(simulation, NULL, NULL);
}

myr_status myr_simulation_read(myr_simulation *simulation, myr_instances_callback callback, void *user) {
    return start(simulation, callback, user) ? MYR_OK : MYR_ERROR_OUT_OF_MEMORY;
}
