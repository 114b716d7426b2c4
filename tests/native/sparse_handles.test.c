/* Handles that a snapshot brings from far up the table. */
#include "pool/validate.h"
#include "support/alloc_faults.h"
#include "support/choices.h"
#include "support/pools.h"

#include <stdlib.h>

enum { NUMBERS = 1 << 25, MOST_SAVED = 300, MOST_KNOWN = 40000 };

/* A snapshot of instances at x = 0, 1, 2 and so on, under these handles. */
static uint8_t *snapshot_with_handles(const myr_handle *handles, uint32_t count, size_t *size) {
    const size_t handles_at = 36 + 8; /* past the header and one run */
    myr_pool *source = create_pool(0, 0);
    free(add_line(source, count, NULL));
    uint8_t *bytes = save_pool(source, size);
    memcpy(bytes + handles_at, handles, count * sizeof *handles);
    seal_snapshot(bytes, *size);
    myr_pool_destroy(source);
    return bytes;
}

static myr_status load(myr_pool *pool, const myr_handle *handles, uint32_t count) {
    size_t size;
    uint8_t *bytes = snapshot_with_handles(handles, count, &size);
    myr_status status = myr_pool_deserialize(pool, bytes, size);
    free(bytes);
    return status;
}

TEST(scattered_handles_cost_memory_by_their_count) {
    myr_handle handles[2000];
    for (uint32_t i = 0; i < COUNT_OF(handles); i++) handles[i] = (1U << 30) - 1 - i * 16000;
    for (uint32_t chunk_size = 0; chunk_size <= 256; chunk_size += 256) {
        for (uint32_t count = 1; count <= COUNT_OF(handles); count += COUNT_OF(handles) - 1) {
            size_t size, before = myr_bytes_in_use();
            uint8_t *bytes = snapshot_with_handles(handles, count, &size);
            myr_pool *pool = create_pool(chunk_size, 0), *copy = create_pool(0, 0);
            take_peak_bytes();
            for (int again = 0; again < 3; again++) CHECK_OK(myr_pool_deserialize(pool, bytes, size));
            CHECK_OK(myr_pool_copy(copy, pool));
            CHECK_AT_MOST(take_peak_bytes() - before, 30000 + size * 16);
            for (uint32_t i = 0; i < count; i++) CHECK_EQUAL(x_of(copy, handles[i]), i);
            free(bytes);
            myr_pool_destroy(pool);
            myr_pool_destroy(copy);
        }
    }
}

TEST(two_high_handles_of_one_entry_are_refused) {
    myr_pool *pool = create_pool(0, 0);
    CHECK_REFUSED(load(pool, (myr_handle[]){NUMBERS + 900000, 2 * NUMBERS + 900000}, 2), MYR_ERROR_SNAPSHOT_DAMAGED,
                  "handle");
    myr_pool_destroy(pool);
}

TEST(going_back_to_an_earlier_high_handle_does_not_bring_the_later_one_round_sooner) {
    const uint32_t numbers[] = {4200, 9000, 15000, 16500, 20000, NUMBERS - 1};
    for (uint32_t i = 0; i < COUNT_OF(numbers); i++) {
        myr_pool *pool = create_pool(0, 0);
        myr_handle earlier = NUMBERS + numbers[i], later = earlier + NUMBERS;
        CHECK_OK(load(pool, &later, 1));
        CHECK_OK(load(pool, &earlier, 1));
        CHECK_OK(myr_pool_remove(pool, earlier));
        for (uint32_t add = 0; add < 10000; add++) {
            myr_handle handle = add_at(pool, 0, 0, 0);
            CHECK(handle != earlier && handle != later);
        }
        myr_pool_destroy(pool);
    }
}

TEST(going_back_to_a_chain_of_earlier_high_handles_costs_memory_by_their_count) {
    myr_handle earlier[2000], later[COUNT_OF(earlier)];
    for (uint32_t i = 0; i < COUNT_OF(earlier); i++) {
        earlier[i] = NUMBERS + (i + 1) * 15000;
        later[i] = earlier[i] + 2 * NUMBERS;
    }
    size_t before = myr_bytes_in_use();
    myr_pool *pool = create_pool(0, 0);
    take_peak_bytes();
    CHECK_OK(load(pool, later, COUNT_OF(later)));
    CHECK_OK(load(pool, earlier, COUNT_OF(earlier)));
    CHECK_AT_MOST(take_peak_bytes() - before, COUNT_OF(earlier) * 68 * 16);
    CHECK(!myr_pool_validate(pool));
    for (uint32_t i = 0; i < COUNT_OF(earlier); i++) CHECK_EQUAL(x_of(pool, earlier[i]), i);
    myr_pool_destroy(pool);
}

/* Every handle since the last load, with its instance's x, or -1 once it is removed. */
typedef struct known_handles {
    myr_pool *pool;
    myr_handle handles[MOST_KNOWN];
    float x[MOST_KNOWN];
    uint32_t count, saved;
} known_handles;

static void check_known(const known_handles *known) {
    uint32_t live = 0;
    CHECK(!myr_pool_validate(known->pool));
    for (uint32_t i = 0; i < known->count; i++) {
        if (known->x[i] >= 0) CHECK_EQUAL(x_of(known->pool, known->handles[i]), known->x[i]);
        /* Within 10,000 adds, no handle returns. */
        if (known->x[i] < 0 && known->count < 10000) CHECK(!myr_pool_has(known->pool, known->handles[i]));
        live += known->x[i] >= 0;
    }
    CHECK_EQUAL(myr_pool_instance_count(known->pool), live);
}

/* Few numbers, so that loads meet the entries of earlier ones, and near enough for the pages to reach some. */
static void load_some(known_handles *known) {
    myr_handle handles[MOST_SAVED];
    uint32_t count = 1 + roll(one_in(2) ? 4 : MOST_SAVED), step = one_in(2) ? 50 : 50000, number = one_in(2) * 5000;
    for (uint32_t i = 0; i < count; i++) {
        number += step * (1 + roll(2));
        handles[i] = (1 + roll(31)) * NUMBERS + number;
        uint32_t other = roll(i + 1);
        myr_handle moved = handles[other];
        handles[other] = handles[i];
        handles[i] = moved;
    }
    size_t size;
    uint8_t *bytes = snapshot_with_handles(handles, count, &size);
    alloc_faults trial = {.enabled = known->count < 500};
    FAIL_EACH_ALLOCATION(trial, myr_pool_deserialize(known->pool, bytes, size), check_known(known));
    CHECK_OK(trial.status);
    free(bytes);
    known->count = known->saved = count;
    for (uint32_t i = 0; i < count; i++) known->handles[i] = handles[i], known->x[i] = (float)i;
}

static void add_some(known_handles *known) {
    uint32_t count = roll(one_in(2) ? 20 : 6000);
    if (known->count + count > MOST_KNOWN) return;
    float *positions = allocate(count, 3 * sizeof *positions);
    for (size_t i = 0; i < count; i++) positions[i * 3] = known->x[known->count + i] = (float)(known->count + i);
    const myr_instance_data data = {.count = count, .positions = positions};
    alloc_faults trial = {.enabled = known->count < 500};
    FAIL_EACH_ALLOCATION(trial, myr_pool_add_many(known->pool, &data, NULL, known->handles + known->count),
                         check_known(known));
    CHECK_OK(trial.status);
    known->count += count;
    free(positions);
}

static void remove_some(known_handles *known) {
    myr_handle *handles = allocate(known->count + 1, sizeof *handles);
    uint32_t count = 0;
    for (uint32_t i = 0; i < known->count; i++) {
        if (known->x[i] < 0 || !one_in(4)) continue;
        handles[count++] = known->handles[i];
        known->x[i] = -1;
    }
    handles[count] = handles[0];
    if (count) CHECK_EQUAL(myr_pool_remove_many(known->pool, handles, count + 1), MYR_ERROR_REPEATED);
    CHECK_OK(myr_pool_remove_many(known->pool, handles, count));
    free(handles);
}

static void edit_one(known_handles *known) {
    uint32_t i = roll(known->saved);
    myr_instance record;
    if (known->x[i] < 0) return;
    CHECK_OK(myr_pool_take(known->pool, known->handles[i], &record));
    float x = known->x[i];
    known->x[i] = -1;
    if (one_in(2)) add_some(known);
    CHECK_OK(myr_pool_restore(known->pool, &record, NULL));
    move_to(known->pool, record.handle, known->x[i] = x + 1, 0, 0);
    if (one_in(2)) return;
    CHECK_OK(myr_pool_remove(known->pool, record.handle));
    known->x[i] = -1;
}

static void go_on_with_a_copy(known_handles *known) {
    myr_pool *copy = create_pool(0, 0);
    CHECK_OK(myr_pool_copy(copy, known->pool));
    myr_pool_destroy(known->pool);
    known->pool = copy;
}

static void remove_all(known_handles *known) {
    if (one_in(2) || myr_pool_set_count(known->pool, 0) != MYR_OK) myr_pool_clear(known->pool);
    for (uint32_t i = 0; i < known->count; i++) known->x[i] = -1;
}

TEST(high_handles_follow_a_plain_list_through_random_edits) {
    void (*const edits[])(known_handles *) = {load_some, add_some, add_some,          remove_some, remove_some,
                                              edit_one,  edit_one, go_on_with_a_copy, remove_all};
    for (uint32_t seed = 1; seed <= 40; seed++) {
        known_handles *known = allocate(1, sizeof *known);
        seed_choices(seed);
        known->pool = create_pool(seed % 2 * 1024, seed % 3 * 0.3);
        load_some(known);
        for (uint32_t step = 0; step < 15; step++) {
            edits[roll(COUNT_OF(edits))](known);
            check_known(known);
        }
        myr_pool_destroy(known->pool);
        free(known);
    }
}
