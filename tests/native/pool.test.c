/* Making pools, and the edges of their input. */
#include "pool/validate.h"
#include "support/alloc_faults.h"
#include "support/pools.h"

#include <math.h>
#include <stdlib.h>

static myr_status try_desc(myr_pool_desc desc) {
    myr_pool *pool = NULL;
    myr_status status = myr_pool_create(&desc, &pool);
    CHECK((status == MYR_OK) == (pool != NULL));
    myr_pool_destroy(pool);
    return status;
}

static myr_status try_attributes(const myr_attribute_desc *attributes, uint32_t count) {
    return try_desc((myr_pool_desc){.growth_factor = 2, .attribute_count = count, .attributes = attributes});
}

TEST(settings_out_of_range_are_refused_by_name) {
    const uint32_t many = MYR_MAX_INSTANCES + 1;
    const struct {
        myr_pool_desc desc;
        myr_status status;
        const char *subject;
    } cases[] = {
        {{.growth_factor = 2, .count = many}, MYR_ERROR_OUT_OF_RANGE, "count"},
        {{.growth_factor = 2, .capacity = many}, MYR_ERROR_OUT_OF_RANGE, "capacity"},
        {{.growth_factor = 2, .max_capacity = many}, MYR_ERROR_OUT_OF_RANGE, "max_capacity"},
        {{.growth_factor = 2, .chunk_size = many}, MYR_ERROR_OUT_OF_RANGE, "chunk_size"},
        {{.growth_factor = 1}, MYR_ERROR_OUT_OF_RANGE, "growth_factor"},
        {{.growth_factor = NAN}, MYR_ERROR_OUT_OF_RANGE, "growth_factor"},
        {{.growth_factor = 2, .defragment_threshold = -1}, MYR_ERROR_OUT_OF_RANGE, "defragment_threshold"},
        {{.growth_factor = 2, .defragment_threshold = NAN}, MYR_ERROR_OUT_OF_RANGE, "defragment_threshold"},
        {{.growth_factor = 2, .count = 11, .max_capacity = 10}, MYR_ERROR_MAX_CAPACITY, "count"},
        {{.growth_factor = 2, .capacity = 11, .max_capacity = 10}, MYR_ERROR_MAX_CAPACITY, "capacity"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_REFUSED(try_desc(cases[i].desc), cases[i].status, cases[i].subject);
}

TEST(the_default_capacity_and_limit_give_way_to_what_is_asked) {
    myr_pool_desc desc = myr_pool_defaults();
    desc.max_capacity = 10;
    myr_pool *small = create_pool_of(desc);
    myr_pool *large = create_pool_of((myr_pool_desc){.capacity = 1000001, .growth_factor = 2});
    CHECK_EQUAL(myr_pool_capacity(small), 10);
    CHECK_EQUAL(myr_pool_max_capacity(large), 1000001);
    myr_pool_destroy(small);
    myr_pool_destroy(large);
}

TEST(attributes_that_a_shader_could_not_read_are_refused) {
    char long_name[MYR_MAX_ATTRIBUTE_NAME + 2] = {0};
    memset(long_name, 'x', MYR_MAX_ATTRIBUTE_NAME + 1);
    const char *const names[] = {NULL,    "",      "9lives", "two words",   "gl_x",
                                 "myr_x", "color", "uv",     "caf\xc3\xa9", long_name};
    for (uint32_t i = 0; i < COUNT_OF(names); i++)
        CHECK_EQUAL(try_attributes(&(myr_attribute_desc){names[i], 1, {0}}, 1), MYR_ERROR_ATTRIBUTE_NAME);
    CHECK_OK(try_attributes(&(myr_attribute_desc){long_name + 1, 4, {0}}, 1));
    CHECK_EQUAL(try_attributes((myr_attribute_desc[]){{"a", 1, {0}}, {"a", 2, {0}}}, 2), MYR_ERROR_ATTRIBUTE_NAME);
    CHECK_REFUSED(try_attributes(&(myr_attribute_desc){"a", 0, {0}}, 1), MYR_ERROR_OUT_OF_RANGE, "attribute size");
    CHECK_REFUSED(try_attributes(&(myr_attribute_desc){"a", 5, {0}}, 1), MYR_ERROR_OUT_OF_RANGE, "attribute size");
    CHECK_REFUSED(try_attributes(&(myr_attribute_desc){"a", 2, {0, NAN}}, 1), MYR_ERROR_NOT_FINITE, "default");
    CHECK_REFUSED(try_attributes(NULL, MYR_MAX_ATTRIBUTES + 1), MYR_ERROR_OUT_OF_RANGE, "number of attributes");
}

TEST(bulk_input_that_does_not_fit_the_pool_is_refused) {
    myr_pool *pool = create_pool(0, 0.3);
    const float values[16] = {0};
    myr_handle handle;
    CHECK_EQUAL(
        myr_pool_add_many(pool, &(myr_instance_data){.count = 1, .matrices = values, .scales = values}, NULL, &handle),
        MYR_ERROR_MIXED_TRANSFORMS);
    CHECK_EQUAL(myr_pool_add_many(pool, &(myr_instance_data){.count = 1, .attributes = {values}}, NULL, &handle),
                MYR_ERROR_NO_SUCH_COLUMN);
    CHECK_EQUAL(myr_pool_add_many(pool, &(myr_instance_data){.count = UINT32_MAX, .matrices = values}, NULL, &handle),
                MYR_ERROR_OUT_OF_RANGE);
    CHECK_EQUAL(myr_pool_set_at(pool, UINT32_MAX, MYR_COLUMN_MATRIX, values), MYR_ERROR_MAX_CAPACITY);
    CHECK_EQUAL(myr_pool_instance_count(pool), 0);
    myr_pool_destroy(pool);
}

TEST(creating_a_pool_survives_each_failed_allocation) {
    myr_pool_desc desc = {
        .count = 5, .growth_factor = 2, .attribute_count = 1, .attributes = &(myr_attribute_desc){"a", 3, {0}}};
    alloc_faults trial = {.enabled = true};
    myr_pool *pool = NULL;
    FAIL_EACH_ALLOCATION(trial, myr_pool_create(&desc, &pool), CHECK(!pool))
    CHECK(trial.status == MYR_OK && trial.tries > 5);
    myr_pool_destroy(pool);
}

TEST(whatever_a_direct_write_left_is_taken_and_restored) {
    myr_pool *pool = create_pool_of(
        (myr_pool_desc){.growth_factor = 2, .attribute_count = 1, .attributes = &(myr_attribute_desc){"a", 1, {0}}});
    myr_handle handle = add_at(pool, 0, 0, 0);
    for (uint32_t column = 0; column <= MYR_COLUMN_COLOR; column++) {
        float *rows, value[16];
        myr_instance record;
        CHECK_OK(myr_pool_column(pool, column, &rows));
        rows[0] = NAN;
        CHECK_OK(myr_pool_take(pool, handle, &record));
        CHECK_OK(myr_pool_restore(pool, &record, NULL));
        CHECK_OK(myr_pool_get(pool, handle, column, value));
        CHECK(isnan(value[0]));
    }
    myr_pool_destroy(pool);
}

TEST(the_validator_notices_damage) {
    myr_pool *pool = create_pool(0, INFINITY);
    myr_handle *handles = add_line(pool, 5, NULL);
    CHECK_OK(myr_pool_remove(pool, handles[1]));
    myr_block *block = pool->only_block;
    uint32_t *const words[] = {&pool->live,        &pool->capacity,           &block->hole_count,
                               &block->count,      &pool->handles.free_count, &myr_block_handles(block)[2],
                               &pool->block_count, &pool->ungrouped->live};
    for (uint32_t i = 0; i < COUNT_OF(words); i++) {
        ++*words[i];
        CHECK(myr_pool_validate(pool));
        --*words[i];
        CHECK(!myr_pool_validate(pool));
    }
    free(handles);
    myr_pool_destroy(pool);
}

TEST(the_drawn_blocks_are_those_with_rows) {
    myr_pool *pool = create_pool(32, 0);
    CHECK(!myr_pool_next_drawn_block(pool, NULL) && myr_pool_longest_block(pool) == 0);
    free(add_line(pool, 20, "first"));
    CHECK_OK(myr_pool_reserve(pool, 200));
    free(add_line(pool, 40, "second"));
    uint32_t blocks = 0, rows = 0;
    for (const myr_block *block = NULL; (block = myr_pool_next_drawn_block(pool, block)); blocks++)
        rows += block->count;
    CHECK(blocks == 3 && rows == 60 && myr_pool_longest_block(pool) == 32);
    myr_pool_destroy(pool);
}

TEST(clearing_resets_every_row_that_the_pool_was_told_of) {
    enum { ROWS = 64 };
    for (int way = 0; way < 5; way++) {
        myr_pool *pool = create_pool(0, 1);
        float *rows, moved[16] = {[12] = 7};
        CHECK_OK(myr_pool_column(pool, MYR_COLUMN_MATRIX, &rows));
        free(add_line(pool, way == 0 ? 40 : 3, NULL));
        if (way == 1) CHECK_OK(myr_pool_set_at(pool, 50, MYR_COLUMN_MATRIX, moved));
        if (way >= 2) rows[50 * 16 + 12] = 7;
        if (way == 2) CHECK_OK(myr_pool_touch(pool, MYR_COLUMN_MATRIX, 50, 1));
        if (way == 3) CHECK_OK(myr_pool_reserve(pool, 2 * ROWS));
        CHECK_OK(myr_pool_column(pool, MYR_COLUMN_MATRIX, &rows));
        CHECK_OK(myr_pool_set_count(pool, 2));
        (way == 4 ? myr_pool_clear : myr_pool_clear_touched)(pool);
        for (int row = 0; row < ROWS; row++) CHECK(rows[row * 16] == 1 && rows[row * 16 + 12] == 0);
        CHECK(!myr_pool_validate(pool));
        myr_pool_destroy(pool);
    }
}

TEST(an_error_may_name_an_attribute_for_as_long_as_its_pool_lives) {
    myr_pool_desc desc = myr_pool_defaults();
    desc.attributes = &(myr_attribute_desc){.name = "age", .size = 1};
    desc.attribute_count = 1;
    myr_pool *pool = create_pool_of(desc), *twin = create_pool_of(desc), *plain = create_pool(0, 1);
    CHECK(myr_pool_set(pool, add_at(pool, 0, 0, 0), MYR_COLUMN_ATTRIBUTE, &(float){NAN}) == MYR_ERROR_NOT_FINITE);
    CHECK_OK(myr_pool_copy(pool, twin));
    myr_pool_destroy(twin);
    CHECK_OK(myr_pool_copy(pool, plain));
    CHECK(!strcmp(myr_last_error().subject, "age"));
    myr_pool_destroy(plain);
    myr_pool_destroy(pool);
}
