#include "pool/validate.h"
#include "support/alloc_faults.h"
#include "support/pools.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void check_growth(uint32_t capacity, double factor, uint32_t limit, const uint32_t *expected, uint32_t steps) {
    myr_pool *pool =
        create_pool_of((myr_pool_desc){.capacity = capacity, .max_capacity = limit, .growth_factor = factor});
    for (uint32_t step = 0; step < steps; step++) {
        while (myr_pool_instance_count(pool) < capacity) add_at(pool, 0, 0, 0);
        CHECK_EQUAL(myr_pool_capacity(pool), capacity);
        add_at(pool, 0, 0, 0);
        capacity = expected[step];
        CHECK_EQUAL(myr_pool_capacity(pool), capacity);
    }
    myr_pool_destroy(pool);
}

TEST(capacity_grows_by_its_factor_when_full_and_stops_at_the_limit) {
    check_growth(64, 2, 1000, (uint32_t[]){128, 256, 512, 1000}, 4);
    check_growth(64, 1.5, 0, (uint32_t[]){96, 144, 216, 324, 486, 729, 1094}, 7);
    check_growth(0, 2, 0, (uint32_t[]){1, 2, 4, 8}, 4);
    check_growth(1, 1.0001, 0, (uint32_t[]){2, 3, 4}, 3);
    check_growth(1, INFINITY, 50, (uint32_t[]){50}, 1);
    check_growth(0, INFINITY, 50, (uint32_t[]){1, 50}, 2);
}

TEST(shrinking_gives_back_the_columns_and_keeps_the_last_handle) {
    myr_pool *pool = create_pool(0, INFINITY);
    myr_handle *handles = add_line(pool, 100000, NULL);
    CHECK_OK(myr_pool_remove_many(pool, handles, 99999));
    size_t before = myr_bytes_in_use();
    CHECK_OK(myr_pool_shrink_to_fit(pool));
    CHECK_EQUAL(myr_pool_capacity(pool), 1);
    CHECK_AT_MOST(myr_bytes_in_use(), before - 99999 * 64);
    CHECK_EQUAL(x_of(pool, handles[99999]), 99999);
    free(handles);
    myr_pool_destroy(pool);
}

static const float *address_of(const myr_pool *pool, myr_handle handle) {
    const myr_entry *entry = myr_handles_find(&pool->handles, handle);
    return myr_block_matrix(myr_pool_block_of(pool, entry), myr_entry_row(entry));
}

TEST(chunked_growth_never_copies_more_than_one_chunk) {
    enum { CHUNK = 100, TOTAL = 1500 };
    static myr_handle handles[TOTAL];
    static const float *addresses[TOTAL];
    myr_pool *pool = create_pool(CHUNK, 0.3);
    uint32_t copied_in_all = 0;
    for (uint32_t count = 0, step = 0; count < TOTAL; step++) {
        uint32_t added = MYR_MIN(step % 50 == 49 ? 230 : 1 + step % 3, TOTAL - count), copied = 0;
        CHECK_OK(myr_pool_add_many(pool, &(myr_instance_data){.count = added}, NULL, handles + count));
        for (uint32_t i = 0; i < count; i++) copied += address_of(pool, handles[i]) != addresses[i];
        CHECK_AT_MOST(copied, CHUNK);
        copied_in_all += copied;
        count += added;
        for (uint32_t i = 0; i < count; i++) addresses[i] = address_of(pool, handles[i]);
        CHECK_EQUAL(myr_pool_chunk_count(pool), ceil((double)count / CHUNK));
    }
    CHECK_AT_MOST(copied_in_all, TOTAL * 2);
    myr_pool_destroy(pool);
}

TEST(a_small_group_does_not_cost_a_whole_chunk) {
    myr_pool *pool = create_pool(4096, 0.3);
    size_t before = myr_bytes_in_use();
    free(add_line(pool, 3, "tile"));
    CHECK_AT_MOST(myr_bytes_in_use() - before, 4096 * 64 * 0.05);
    CHECK_EQUAL(myr_pool_remove_group(pool, "tile"), 3);
    CHECK_EQUAL(myr_pool_chunk_count(pool), 0);
    myr_pool_destroy(pool);
}

TEST(the_table_of_groups_grows_through_each_failed_allocation) {
    enum { GROUPS = 200 };
    myr_pool *pool = create_pool(8, 0.3);
    alloc_faults trial = {.enabled = true};
    myr_handle handles[3];
    char name[16];
    for (uint32_t i = 0; i < GROUPS; i++) {
        snprintf(name, sizeof name, "tile %u", i);
        FAIL_EACH_ALLOCATION(trial, myr_pool_add_many(pool, &(myr_instance_data){.count = 1 + i % 3}, name, handles),
                             CHECK(!myr_pool_validate(pool) && myr_pool_chunk_count(pool) == i))
        CHECK_OK(trial.status);
    }
    for (uint32_t i = 0; i < GROUPS; i++) {
        snprintf(name, sizeof name, "tile %u", i);
        CHECK_EQUAL(myr_pool_remove_group(pool, name), 1 + i % 3);
    }
    CHECK_EQUAL(myr_pool_chunk_count(pool), 0);
    myr_pool_destroy(pool);
}

TEST(removing_and_defragmenting_allocate_nothing) {
    for (uint32_t chunk_size = 0; chunk_size <= 100; chunk_size += 100) {
        myr_pool *pool = create_pool(chunk_size, 0.3);
        myr_handle *handles = add_line(pool, 1000, NULL);
        myr_instance record;
        fail_allocation_after(0);
        for (uint32_t i = 0; i < 1000; i += 10) {
            CHECK_OK(myr_pool_remove(pool, handles[i]));
            CHECK_OK(myr_pool_take(pool, handles[i + 1], &record));
            CHECK_OK(myr_pool_remove_many(pool, handles + i + 2, 7));
        }
        myr_pool_defragment(pool);
        CHECK(!myr_alloc(1, 1)); /* the failure was still waiting */
        for (uint32_t i = 9; i < 1000; i += 10) CHECK_EQUAL(x_of(pool, handles[i]), i);
        free(handles);
        myr_pool_destroy(pool);
    }
}

TEST(sparse_chunks_are_merged_and_empty_ones_freed) {
    myr_pool *pool = create_pool(100, 0.3);
    myr_handle *handles = add_line(pool, 1000, NULL);
    for (uint32_t i = 0; i < 1000; i++) {
        if (i % 10) CHECK_OK(myr_pool_remove(pool, handles[i]));
    }
    CHECK_AT_MOST(myr_pool_chunk_count(pool), 2);
    for (uint32_t i = 0; i < 1000; i += 10) {
        CHECK_EQUAL(x_of(pool, handles[i]), i);
        CHECK_OK(myr_pool_remove(pool, handles[i]));
    }
    CHECK_EQUAL(myr_pool_chunk_count(pool), 0);
    free(handles);
    myr_pool_destroy(pool);
}

TEST(reserved_chunks_outlast_removals) {
    myr_pool *pool = create_pool(100, 0.3);
    CHECK_OK(myr_pool_reserve(pool, 1000));
    CHECK_OK(myr_pool_remove(pool, add_at(pool, 0, 0, 0)));
    CHECK_EQUAL(myr_pool_capacity(pool), 1000);
    myr_pool_destroy(pool);
}

TEST(churn_leaves_memory_flat) {
    for (uint32_t chunk_size = 0; chunk_size <= 64; chunk_size += 64) {
        myr_pool *pool = create_pool(chunk_size, 0.3);
        size_t settled = 0;
        for (uint32_t round = 0; round < 300; round++) {
            myr_handle *handles = add_line(pool, 300, NULL);
            CHECK_OK(myr_pool_remove_many(pool, handles, 300));
            free(handles);
            if (round == 10) settled = myr_bytes_in_use();
        }
        CHECK_EQUAL(myr_bytes_in_use(), settled);
        myr_pool_destroy(pool);
    }
}

static void check_unchanged(myr_pool *pool, uint32_t capacity, const uint8_t *saved, size_t saved_size) {
    size_t size;
    uint8_t *bytes = save_pool(pool, &size);
    CHECK(!myr_pool_validate(pool));
    CHECK_EQUAL(myr_pool_capacity(pool), capacity);
    CHECK(size == saved_size && memcmp(bytes, saved, size) == 0);
    free(bytes);
}

TEST(chunks_shrink_all_or_none_and_their_groups_keep_their_order) {
    const char *const names[] = {"c", "a", "full", "d", "b"};
    const uint32_t counts[] = {40, 5, 16, 23, 3};
    myr_pool *pool = create_pool(16, INFINITY);
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        myr_handle *handles = add_line(pool, counts[i], names[i]);
        if (counts[i] > 16) CHECK_OK(myr_pool_remove_many(pool, handles + 14, 4));
        free(handles);
    }
    size_t size;
    uint8_t *saved = save_pool(pool, &size);
    uint32_t capacity = myr_pool_capacity(pool);
    alloc_faults trial = {.enabled = true};
    FAIL_EACH_ALLOCATION(trial, myr_pool_shrink_to_fit(pool), check_unchanged(pool, capacity, saved, size));
    CHECK_OK(trial.status);
    CHECK(!myr_pool_validate(pool));
    myr_handle handles[36 + 5 + 16 + 19 + 3];
    CHECK_EQUAL(myr_pool_capacity(pool), COUNT_OF(handles));
    CHECK_EQUAL(myr_pool_chunk_count(pool), 3 + 1 + 1 + 2 + 1);
    CHECK_OK(myr_pool_handles(pool, handles));
    for (uint32_t i = 0, at = 0; i < COUNT_OF(names); i++) {
        for (uint32_t left = counts[i] > 16 ? counts[i] - 4 : counts[i]; left > 0; left--)
            CHECK(strcmp(myr_pool_group_of(pool, handles[at++]), names[i]) == 0);
    }
    free(saved);
    myr_pool_destroy(pool);
}
