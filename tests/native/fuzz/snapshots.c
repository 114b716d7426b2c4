/* The input is a snapshot. It is either refused, leaving the pool as it was, or loaded into a sound pool. Either way
 * it costs memory in proportion to its size. */
#include "../support/pools.h"
#include "../support/slider.h"
#include "pool/growth.h"
#include "pool/records.h"
#include "pool/snapshot.h"
#include "pool/validate.h"

#include <stdlib.h>

enum {
    MOST_INSTANCES = 40,
    BYTES_PER_INPUT_BYTE = 32,
    /* The entries that keep handles from returning early, at 12 bytes each. */
    BYTES_FOR_HANDLES = 300000,
    /* Enough spare rows for their morph weights to pass what docs/snapshots.md allows them. */
    ROOMY_CAPACITY = 8192,
    BYTES_FOR_SPARE_ROWS = 4 << 20,
};

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t most);

void end_failed_test(void) {
    abort();
}

static myr_pool *create_filled(uint32_t chunk_size, uint32_t attribute_count) {
    static const myr_attribute_desc attributes[] = {{"heat", 1, {0.5F}}, {"wind", 3, {0}}};
    myr_pool *pool = create_pool_of((myr_pool_desc){.chunk_size = chunk_size,
                                                    .max_capacity = MOST_INSTANCES,
                                                    .growth_factor = 2,
                                                    .attribute_count = attribute_count,
                                                    .attributes = attributes});
    myr_handle handle;
    CHECK_OK(myr_pool_add(pool, NULL, attribute_count ? (float[]){1, 0, 0} : NULL, &handle));
    free(add_line(pool, 2, chunk_size ? "tile" : NULL));
    return pool;
}

/* It has models 1 and 3, so that a small change to a number may name one that is missing. */
static myr_pool *create_with_models(void) {
    myr_pool *pool;
    myr_model number;
    myr_handle handle;
    uint32_t removed;
    CHECK_OK(myr_pool_create_with_models(&(myr_pool_desc){.max_capacity = MOST_INSTANCES, .growth_factor = 2}, &pool));
    for (int i = 0; i < 3; i++) {
        CHECK_OK(myr_pool_add_model(pool, &(myr_model_desc){0}, &number));
        CHECK_OK(myr_pool_add_with_model(pool, number, NULL, NULL, &handle));
    }
    CHECK_OK(myr_pool_remove_model(pool, 2, &removed));
    return pool;
}

/* One instance has a pose, and one fades from a clip to another. */
static myr_pool *create_animated(void) {
    myr_pool *pool = create_with_models();
    myr_model number;
    CHECK_OK(add_slider_model(pool, NULL, &number));
    myr_handle fading = add_instance_of(pool, number);
    CHECK_OK(pose_at(pool, add_instance_of(pool, number), 3));
    CHECK_OK(myr_pool_play(pool, fading, &(myr_play){SLIDE, .speed = 1, .loop = true}));
    CHECK_OK(myr_pool_play(pool, fading, &(myr_play){TURN, .speed = 1, .fade = 2}));
    CHECK_OK(myr_pool_advance(pool, 0.5));
    return pool;
}

static void add_and_remove(myr_pool *pool) {
    myr_handle handle;
    CHECK_OK(pool->models ? myr_pool_add_with_model(pool, 1, NULL, NULL, &handle)
                          : myr_pool_add(pool, NULL, NULL, &handle));
    CHECK_OK(myr_pool_remove(pool, handle));
}

static void check_saves_as(myr_pool *pool, uint8_t *expected, size_t expected_size) {
    size_t size;
    uint8_t *bytes = save_pool(pool, &size);
    CHECK(!myr_pool_validate(pool) && size == expected_size && same_bytes(bytes, expected, size));
    free(bytes);
    free(expected);
}

/* What the strict reader lets in, restoring a record does too. */
static void check_restorable(myr_pool *pool) {
    myr_handle handles[MOST_INSTANCES];
    CHECK_OK(myr_pool_handles(pool, handles));
    for (uint32_t i = 0; i < myr_pool_instance_count(pool); i++) {
        myr_record record;
        CHECK_OK(myr_pool_take_record(pool, handles[i], &record));
        CHECK_OK(myr_pool_restore_record(pool, &record, NULL));
    }
}

static void load_into(myr_pool *pool, const uint8_t *bytes, size_t size, bool strict, size_t allowance) {
    size_t saved_size, before = myr_bytes_in_use();
    uint8_t *saved = save_pool(pool, &saved_size);
    take_peak_bytes();
    myr_status status = (strict ? myr_snapshot_load_strictly : myr_pool_deserialize)(pool, bytes, size);
    CHECK_AT_MOST(take_peak_bytes() - before, allowance + BYTES_FOR_HANDLES + size * BYTES_PER_INPUT_BYTE);
    if (status == MYR_OK) {
        CHECK(!myr_pool_validate(pool));
        free(saved);
        saved = save_pool(pool, &saved_size);
        CHECK_OK(myr_pool_deserialize(pool, saved, saved_size));
    }
    check_saves_as(pool, saved, saved_size);
    if (strict) check_restorable(pool);
    if (myr_pool_instance_count(pool) < myr_pool_max_capacity(pool)) add_and_remove(pool);
    CHECK_OK(myr_pool_shrink_to_fit(pool));
    CHECK(!myr_pool_validate(pool));
    myr_pool_destroy(pool);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    size_t bytes_before = myr_bytes_in_use();
    for (uint32_t kind = 0; kind < 4; kind++)
        load_into(create_filled(kind % 2 * 4, kind / 2 * 2), bytes, size, kind != 1, 0);
    load_into(create_with_models(), bytes, size, true, 0);
    load_into(create_animated(), bytes, size, true, 0);
    myr_pool *roomy = create_pool_of((myr_pool_desc){.capacity = ROOMY_CAPACITY, .growth_factor = 2});
    load_into(roomy, bytes, size, false, BYTES_FOR_SPARE_ROWS + 2 * (myr_bytes_in_use() - bytes_before));
    CHECK_EQUAL(myr_bytes_in_use(), bytes_before);
    return 0;
}

/* Starts from sound snapshots, and mostly mends the size and the checksum, so as to get past them. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed) {
    myr_snapshot_header header;
    if (size < sizeof header && seed % 2) {
        myr_pool *pool = seed / 64 % 2 ? create_filled(seed / 2 % 2 * 4, seed / 4 % 2 * 2)
                                       : (seed / 128 % 2 ? create_animated : create_with_models)();
        if (seed / 8 % 2) {
            pool->layout.widths[MYR_COLUMN_MORPH] = seed / 16 % 2 ? 2 : MYR_MAX_MORPH_FLOATS;
            CHECK_OK(myr_pool_use_columns(pool, MYR_COLUMN_BIT(MYR_COLUMN_MORPH)));
        }
        if (seed / 16 % 4 == 0) myr_pool_clear(pool);
        uint8_t *sound = save_pool(pool, &size);
        memcpy(bytes, sound, size = MYR_MIN(size, most));
        free(sound);
        myr_pool_destroy(pool);
        return size;
    }
    size = LLVMFuzzerMutate(bytes, size, most);
    if (size >= sizeof header && seed % 16) seal_snapshot(bytes, size);
    return size;
}
