/* Pools with models: their edits, copies and snapshots, and what they refuse. */
#include "base/doubles.h"
#include "pool/records.h"
#include "pool/validate.h"
#include "support/batched_scene.h"
#include "support/pools.h"

#include <stdlib.h>

static void run(uint32_t seed, uint32_t steps, bool with_faults) {
    batched_scene *s = batched_scene_create(seed, with_faults);
    for (uint32_t step = 0; step < steps; step++) {
        batched_scene_edit(s);
        batched_scene_compare(s);
    }
    batched_scene_destroy(s);
}

TEST(a_pool_with_models_matches_plain_arrays_under_random_edits) {
    for (uint32_t seed = 1; seed <= 6; seed++) run(seed, 300, false);
}

TEST(an_edit_of_a_pool_with_models_that_runs_out_of_memory_changes_nothing) {
    uint32_t before = alloc_faults_count();
    for (uint32_t seed = 1; seed <= 4; seed++) run(seed, 120, true);
    CHECK(alloc_faults_count() > before + 300);
}

static batched_scene *create_filled(void) {
    batched_scene *s = batched_scene_create(1, false);
    while (s->count < 10 || s->model_count < 2) batched_scene_edit(s);
    return s;
}

static myr_model add_empty_model(myr_pool *pool) {
    myr_model number;
    CHECK_OK(myr_pool_add_model(pool, &(myr_model_desc){0}, &number));
    return number;
}

static void check_model_refused(batched_scene *s, myr_model_desc desc, myr_status status, const char *about) {
    myr_model number;
    CHECK_REFUSED(myr_pool_add_model(s->pool, &desc, &number), status, about);
    batched_scene_compare(s);
}

static void check_part_refused(batched_scene *s, myr_part part, myr_status status, const char *about) {
    const myr_part parts[] = {{.geometry = s->soups[0].geometry}, part};
    check_model_refused(s, (myr_model_desc){.parts = parts, .part_count = 2}, status, about);
}

TEST(a_model_that_is_wrongly_described_is_refused) {
    batched_scene *s = create_filled();
    myr_geometry *four = s->soups[0].geometry;
    const myr_status range = MYR_ERROR_OUT_OF_RANGE;
    check_part_refused(s, (myr_part){0}, range, "geometry");
    check_part_refused(s, (myr_part){.geometry = four, .matrix = (double[16]){1e39}}, MYR_ERROR_NOT_FINITE, "part.");
    check_part_refused(s, (myr_part){.geometry = four, .material = MYR_MAX_PARTS}, range, "material");
    check_part_refused(s, (myr_part){.geometry = four, .level = 1}, range, "level");
    check_part_refused(s, (myr_part){.geometry = four, .first_triangle = 5}, range, "end of the triangles");
    check_part_refused(s, (myr_part){four, NULL, 0, 0, 2, UINT32_MAX}, range, "end of the triangles");
    const myr_part falling[] = {{.geometry = four, .level = 1}, {.geometry = four}};
    const myr_model_level levels[MYR_MAX_LEVELS] = {{5, 0}, {4, 0}, {NAN, 0}, {1, 2}};
    check_model_refused(s, (myr_model_desc){falling, 2, levels, 1, 0}, range, "level");
    check_model_refused(s, (myr_model_desc){NULL, 0, levels, 2, 0}, range, "distance (rising)");
    check_model_refused(s, (myr_model_desc){NULL, 0, levels + 2, 1, 0}, range, "distance (0");
    check_model_refused(s, (myr_model_desc){NULL, 0, levels + 3, 1, 0}, range, "hysteresis");
    check_model_refused(s, (myr_model_desc){NULL, 0, levels, MYR_MAX_LEVELS, 0}, range, "number of added levels");
    check_model_refused(s, (myr_model_desc){.max_distance = -1}, range, "max_distance");
    check_model_refused(s, (myr_model_desc){.parts = falling, .part_count = MYR_MAX_PARTS}, range, "number of parts");
    CHECK_EQUAL(add_empty_model(s->pool), s->last_model + 1);
    batched_scene_destroy(s);
}

TEST(a_missing_model_is_refused_by_every_call_that_takes_one) {
    batched_scene *s = create_filled();
    myr_pool *pool = s->pool;
    myr_handle out[2], handles[] = {s->instances[0].handle, s->instances[1].handle};
    myr_model gone = add_empty_model(pool);
    uint32_t count;
    CHECK_OK(myr_pool_remove_model(pool, gone, &count));
    const myr_instance_data data = {.count = 2, .positions = (float[6]){1, 2, 3}};
    const myr_model missing[] = {gone, 0, gone + 1, UINT32_MAX, (1 << 24) + s->models[0].number};
    const myr_status none = MYR_ERROR_NO_SUCH_MODEL;
    for (uint32_t i = 0; i < COUNT_OF(missing); i++) {
        const myr_model both[] = {s->models[1].number, missing[i]};
        CHECK_REFUSED(myr_pool_remove_model(pool, missing[i], &count), none, "model");
        CHECK_REFUSED(myr_pool_instances_of(pool, missing[i], NULL, &count), none, "model");
        CHECK_REFUSED(myr_pool_add_with_model(pool, missing[i], NULL, NULL, out), none, "model");
        CHECK_REFUSED(myr_pool_set_model(pool, *handles, missing[i]), none, "model");
        CHECK_REFUSED(myr_pool_add_with_models(pool, &data, NULL, both, out), none, "models");
        CHECK_REFUSED(myr_pool_update_with_models(pool, handles, &data, NULL, both), none, "models");
    }
    CHECK_REFUSED(myr_pool_add(pool, NULL, NULL, out), MYR_ERROR_MODEL_MISSING, "number of instances");
    CHECK_REFUSED(myr_pool_add_many(pool, &data, NULL, out), MYR_ERROR_MODEL_MISSING, "number of instances");
    CHECK_REFUSED(myr_pool_add_with_models(pool, &data, NULL, NULL, out), MYR_ERROR_MODEL_MISSING, "number");
    batched_scene_compare(s);
    batched_scene_destroy(s);
}

TEST(a_pool_with_models_has_no_indices_by_which_a_row_could_come_without_one) {
    batched_scene *s = create_filled();
    const myr_status refused = MYR_ERROR_NEEDS_INDICES;
    float *rows, matrix[16] = MYR_IDENTITY;
    uint32_t index;
    CHECK_REFUSED(myr_pool_set_count(s->pool, s->count + 5), refused, "a pool with models");
    CHECK_REFUSED(myr_pool_set_at(s->pool, 0, MYR_COLUMN_MATRIX, matrix), refused, "a pool with models");
    CHECK_REFUSED(myr_pool_get_at(s->pool, 0, MYR_COLUMN_MATRIX, matrix), refused, "a pool with models");
    CHECK_REFUSED(myr_pool_column(s->pool, MYR_COLUMN_MODEL, &rows), refused, "a pool with models");
    CHECK_REFUSED(myr_pool_touch(s->pool, MYR_COLUMN_MATRIX, 0, 1), refused, "a pool with models");
    CHECK_REFUSED(myr_pool_index_of(s->pool, s->instances->handle, &index), refused, "a pool with models");
    CHECK_REFUSED(myr_pool_handle_at(s->pool, 0, &index), refused, "a pool with models");
    batched_scene_compare(s);
    batched_scene_destroy(s);

    myr_pool *pool;
    myr_pool_desc counted = myr_pool_defaults(), chunked = counted;
    counted.count = chunked.chunk_size = 4;
    CHECK_REFUSED(myr_pool_create_with_models(&counted, &pool), MYR_ERROR_MODEL_MISSING, "number of instances");
    CHECK_REFUSED(myr_pool_create_with_models(&chunked, &pool), MYR_ERROR_OUT_OF_RANGE, "chunk_size");
}

TEST(a_pool_without_models_refuses_the_calls_for_them) {
    for (uint32_t chunk_size = 0; chunk_size <= 4; chunk_size += 4) {
        myr_pool *pool = create_pool(chunk_size, 0.3);
        myr_handle handle = add_at(pool, 0, 0, 0), other;
        myr_model number = 1;
        const myr_instance_data data = {.count = 1, .positions = (float[3]){0}};
        CHECK_REFUSED(myr_pool_add_model(pool, &(myr_model_desc){0}, &number), MYR_ERROR_NEEDS_MODELS, "number");
        CHECK_REFUSED(myr_pool_get_model(pool, handle, &number), MYR_ERROR_NEEDS_MODELS, "number");
        CHECK_REFUSED(myr_pool_set_model(pool, handle, 1), MYR_ERROR_NO_SUCH_MODEL, "model");
        CHECK_REFUSED(myr_pool_remove_model(pool, 1, &other), MYR_ERROR_NO_SUCH_MODEL, "model");
        CHECK_REFUSED(myr_pool_add_with_model(pool, 1, NULL, NULL, &other), MYR_ERROR_NO_SUCH_MODEL, "model");
        CHECK_REFUSED(myr_pool_add_with_models(pool, &data, NULL, &number, &other), MYR_ERROR_NO_SUCH_MODEL, "models");
        CHECK_OK(myr_pool_models(pool, NULL));
        CHECK(!myr_pool_model_count(pool) && myr_pool_instance_count(pool) == 1 && !myr_pool_validate(pool));
        myr_pool_destroy(pool);
    }
}

TEST(a_record_whose_model_has_gone_is_refused_and_restores_with_another) {
    myr_pool *pool = create_pool_with_models();
    myr_model gone = add_empty_model(pool), kept = add_empty_model(pool), number;
    myr_handle handle;
    myr_instance instance;
    uint32_t removed;
    CHECK_OK(myr_pool_add_with_model(pool, gone, NULL, NULL, &handle));
    CHECK_OK(myr_pool_take(pool, handle, &instance));
    CHECK_OK(myr_pool_remove_model(pool, gone, &removed));
    CHECK_REFUSED(myr_pool_restore(pool, &instance, NULL), MYR_ERROR_NO_SUCH_MODEL, "model");
    CHECK_REFUSED(myr_pool_restore_record(pool, &(myr_record){.handle = handle}, NULL), MYR_ERROR_MODEL_MISSING, "num");
    CHECK(removed == 0 && !myr_pool_has(pool, handle));
    instance.model = kept;
    CHECK_OK(myr_pool_restore(pool, &instance, NULL));
    CHECK_OK(myr_pool_get_model(pool, handle, &number));
    CHECK_EQUAL(number, kept);
    myr_pool_destroy(pool);
}

TEST(a_copy_has_models_of_its_own_and_gives_out_no_number_twice) {
    myr_pool *source = create_pool_with_models(), *copy = create_pool_with_models(), *plain = create_pool(0, 0.3);
    myr_model shared = add_empty_model(source), numbers[2];
    uint32_t removed;
    for (int i = 0; i < 3; i++) add_empty_model(copy);
    CHECK_OK(myr_pool_copy(copy, source));
    CHECK_OK(myr_pool_remove_model(source, shared, &removed));
    CHECK_EQUAL(add_empty_model(copy), 4);
    CHECK_OK(myr_pool_models(copy, numbers));
    CHECK(numbers[0] == shared && numbers[1] == 4 && !myr_pool_model_count(source));
    fail_allocation_after(0);
    CHECK(ran_out(myr_pool_models(copy, numbers)));
    CHECK_OK(myr_pool_copy(copy, plain));
    CHECK(myr_pool_has(copy, add_at(copy, 0, 0, 0)) && !myr_pool_model_count(copy));
    myr_pool_destroy(source);
    myr_pool_destroy(copy);
    myr_pool_destroy(plain);
}

TEST(model_numbers_end_where_floats_stop_counting) {
    myr_pool *pool = create_pool_with_models();
    myr_model number;
    myr_handle handle;
    pool->models->last_number = (1 << 24) - 2;
    CHECK_OK(myr_pool_add_with_model(pool, add_empty_model(pool), NULL, NULL, &handle));
    CHECK_OK(myr_pool_get_model(pool, handle, &number));
    CHECK_EQUAL(number, (1 << 24) - 1);
    CHECK_REFUSED(myr_pool_add_model(pool, &(myr_model_desc){0}, &number), MYR_ERROR_OUT_OF_RANGE, "number of models");
    myr_pool_destroy(pool);
}

TEST(snapshots_go_only_between_pools_that_agree_on_models) {
    myr_pool *pool = create_pool_with_models(), *other = create_pool_with_models(), *plain = create_pool(0, 0.3);
    myr_handle handle;
    size_t empty_size, plain_empty_size, size, plain_size;
    uint8_t *empty = save_pool(pool, &empty_size), *plain_empty = save_pool(plain, &plain_empty_size);
    add_empty_model(pool);
    add_empty_model(other);
    CHECK_OK(myr_pool_add_with_model(pool, add_empty_model(pool), NULL, NULL, &handle));
    add_at(plain, 0, 0, 0);
    uint8_t *bytes = save_pool(pool, &size), *plain_bytes = save_pool(plain, &plain_size);
    CHECK(bytes[8] == 2 && plain_bytes[8] == 1 && size == plain_size + sizeof(float));
    CHECK_REFUSED(myr_pool_deserialize(other, bytes, size), MYR_ERROR_NO_SUCH_MODEL, "the snapshot's model");
    CHECK_EQUAL(myr_last_error().value, 2);
    CHECK_REFUSED(myr_pool_deserialize(plain, bytes, size), MYR_ERROR_NO_SUCH_MODEL, "the snapshot's model");
    CHECK_REFUSED(myr_pool_deserialize(pool, plain_bytes, plain_size), MYR_ERROR_MODEL_MISSING, "number");
    bytes[8] = 1;
    CHECK_REFUSED(myr_pool_deserialize(pool, bytes, size), MYR_ERROR_SNAPSHOT_DAMAGED, "optional columns");
    CHECK(myr_pool_has(pool, handle));
    CHECK_OK(myr_pool_deserialize(plain, empty, empty_size));
    CHECK_OK(myr_pool_deserialize(pool, plain_empty, plain_empty_size));
    add_at(plain, 0, 0, 0);
    CHECK_OK(myr_pool_add_with_model(pool, 2, NULL, NULL, &handle));
    CHECK(!myr_pool_validate(pool) && !myr_pool_validate(plain));
    free(empty);
    free(plain_empty);
    free(bytes);
    free(plain_bytes);
    myr_pool_destroy(pool);
    myr_pool_destroy(other);
    myr_pool_destroy(plain);
}

TEST(a_large_bulk_add_gives_each_instance_its_model) {
    enum { COUNT = 40000 };
    myr_pool *pool = create_pool_with_models();
    const myr_model kinds[] = {add_empty_model(pool), add_empty_model(pool)};
    myr_model *models = allocate(COUNT, sizeof *models), number;
    myr_handle *handles = allocate(COUNT, sizeof *handles);
    float *positions = allocate(COUNT, 3 * sizeof *positions);
    uint32_t removed;
    for (uint32_t i = 0; i < COUNT; i++) models[i] = kinds[i % 100 == 99];
    const myr_instance_data data = {.count = COUNT, .positions = positions};
    CHECK_OK(myr_pool_add_with_models(pool, &data, NULL, models, handles));
    for (uint32_t i = 0; i < COUNT; i++) CHECK(!myr_pool_get_model(pool, handles[i], &number) && number == models[i]);
    CHECK_OK(myr_pool_remove_model(pool, kinds[1], &removed));
    CHECK(removed == COUNT / 100 && !myr_pool_validate(pool));
    free(models);
    free(handles);
    free(positions);
    myr_pool_destroy(pool);
}

TEST(the_validator_notices_a_row_whose_model_does_not_exist) {
    batched_scene *s = create_filled();
    s->pool->only_block->storage.columns[MYR_COLUMN_MODEL][row_of(s, s->instances)] = (float)s->last_model + 1;
    CHECK(myr_pool_validate(s->pool));
    batched_scene_destroy(s);
}
