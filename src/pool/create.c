/* Creating a pool from its description. */
#include "pool/pool.h"

enum { DEFAULT_CAPACITY = 64, DEFAULT_MAX_CAPACITY = 1000000 };

myr_pool_desc myr_pool_defaults(void) {
    return (myr_pool_desc){.capacity = DEFAULT_CAPACITY, .growth_factor = 2, .defragment_threshold = 0.3};
}

static myr_status check_desc(const myr_pool_desc *desc) {
    const struct {
        const char *subject;
        double value;
        bool valid;
    } checks[] = {
        {"count (at most 16777216)", desc->count, desc->count <= MYR_MAX_INSTANCES},
        {"capacity (at most 16777216)", desc->capacity, desc->capacity <= MYR_MAX_INSTANCES},
        {"max_capacity (1 to 16777216)", desc->max_capacity, desc->max_capacity <= MYR_MAX_INSTANCES},
        {"chunk_size (1 to 16777216)", desc->chunk_size, desc->chunk_size <= MYR_MAX_INSTANCES},
        {"growth_factor (above 1)", desc->growth_factor, desc->growth_factor > 1},
        {"defragment_threshold (0 or more)", desc->defragment_threshold, desc->defragment_threshold >= 0},
    };
    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++) {
        if (!checks[i].valid) return myr_fail(MYR_ERROR_OUT_OF_RANGE, checks[i].subject, checks[i].value);
    }
    if (!desc->max_capacity || desc->chunk_size) return MYR_OK;
    if (desc->count > desc->max_capacity) return myr_fail(MYR_ERROR_MAX_CAPACITY, "count", desc->count);
    if (desc->capacity > desc->max_capacity && desc->capacity != DEFAULT_CAPACITY) {
        return myr_fail(MYR_ERROR_MAX_CAPACITY, "capacity", desc->capacity);
    }
    return MYR_OK;
}

myr_status myr_pool_create(const myr_pool_desc *desc, myr_pool **pool) {
    MYR_TRY(check_desc(desc));
    uint32_t capacity = MYR_MAX(desc->count, desc->capacity);
    uint32_t limit = desc->chunk_size ? MYR_MAX_INSTANCES : MYR_MAX(capacity, DEFAULT_MAX_CAPACITY);
    if (desc->max_capacity) limit = desc->max_capacity;
    myr_pool settings = {
        .max_capacity = limit,
        .block_limit = desc->chunk_size ? MYR_MIN(desc->chunk_size, limit) : limit,
        .growth_factor = desc->growth_factor,
        .defragment_threshold = desc->defragment_threshold,
        .handles.has_blocks = desc->chunk_size,
    };
    myr_attribute_table table;
    MYR_TRY(myr_layout_init(&settings.layout, &table, desc->attributes, desc->attribute_count));

    myr_pool *created;
    MYR_TRY(myr_pool_create_like(&settings, &created));
    if (!desc->chunk_size) {
        created->only_block = myr_pool_add_block(created, created->ungrouped, MYR_MIN(capacity, limit));
        if (!created->only_block || myr_pool_set_count(created, desc->count) != MYR_OK) {
            myr_pool_destroy(created);
            return MYR_ERROR_OUT_OF_MEMORY;
        }
    }
    *pool = created;
    return MYR_OK;
}
