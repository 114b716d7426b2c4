/* Tests of the column that new-column.test.mjs adds at the end of the table: two floats, which start at 1. */
#include "../native/support/rig.h"
#include "pool/bulk.h"
#include "pool/records.h"

#include <math.h>
#include <stdlib.h>

enum { HEAT = MYR_COLUMN_COUNT - 1, COUNT = 40 };

static void check_heat(const myr_pool *pool, myr_handle handle, float first, float second) {
    float heat[2];
    CHECK_OK(myr_pool_get(pool, handle, HEAT, heat));
    CHECK(heat[0] == first && heat[1] == second);
}

/* Instance i has the heat (i, -i). Returns the handles, to free(). */
static myr_handle *add_heated(myr_pool *pool) {
    myr_handle *handles = add_line(pool, COUNT, NULL);
    check_heat(pool, handles[0], 1, 1);
    for (int i = 0; i < COUNT; i++) CHECK_OK(myr_pool_set(pool, handles[i], HEAT, (float[]){(float)i, (float)-i}));
    return handles;
}

static void check_odd_instances(const myr_pool *pool, const myr_handle *handles) {
    for (int i = 1; i < COUNT; i += 2) check_heat(pool, handles[i], (float)i, (float)-i);
}

TEST(it_follows_growth_moves_copies_and_snapshots) {
    for (uint32_t chunk_size = 0; chunk_size <= 8; chunk_size += 8) {
        myr_pool *pool = create_pool(chunk_size, INFINITY), *copy = create_pool(0, 0), *loaded = create_pool(0, 0);
        myr_handle *handles = add_heated(pool);
        size_t size;
        for (int i = 0; i < COUNT; i += 2) CHECK_OK(myr_pool_remove(pool, handles[i]));
        CHECK(myr_pool_defragment(pool) > 0);
        CHECK_OK(myr_pool_reserve(pool, 500));
        check_heat(pool, add_at(pool, 0, 0, 0), 1, 1);
        check_odd_instances(pool, handles);
        CHECK_OK(myr_pool_copy(copy, pool));
        check_odd_instances(copy, handles);
        uint8_t *bytes = save_pool(pool, &size);
        CHECK_OK(myr_pool_deserialize(loaded, bytes, size));
        check_odd_instances(loaded, handles);
        free(bytes);
        free(handles);
        myr_pool_destroy(pool);
        myr_pool_destroy(copy);
        myr_pool_destroy(loaded);
    }
}

TEST(a_record_brings_it_back) {
    myr_pool *pool = create_pool(0, 0);
    myr_handle *handles = add_heated(pool);
    myr_record record;
    CHECK_OK(myr_pool_take_record(pool, handles[7], &record));
    CHECK_OK(myr_pool_restore_record(pool, &record, NULL));
    check_odd_instances(pool, handles);
    free(handles);
    myr_pool_destroy(pool);
}

static const float *read_heats(const void *heats, uint32_t field, uint32_t first, uint32_t floats) {
    (void)field, (void)floats;
    return (const float *)heats + first;
}

TEST(bulk_calls_check_and_write_it) {
    myr_pool *pool = create_pool(0, 0);
    float heats[] = {2, 3, 4, NAN};
    myr_batch batch = {2, MYR_COLUMN_BIT(HEAT), read_heats, heats};
    myr_handle handles[2];
    CHECK_REFUSED(myr_pool_add_batch(pool, &batch, NULL, handles), MYR_ERROR_NOT_FINITE, "heats");
    heats[3] = 5;
    CHECK_OK(myr_pool_add_batch(pool, &batch, NULL, handles));
    check_heat(pool, handles[1], 4, 5);
    heats[0] = 6;
    CHECK_OK(myr_pool_update_batch(pool, handles, &batch));
    check_heat(pool, handles[0], 6, 3);
    myr_pool_destroy(pool);
}

TEST(the_renderer_uploads_its_changed_rows) {
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_WGSL);
    myr_handle *handles = add_heated(r.pool);
    rig_draw(&r);
    CHECK_EQUAL(r.gpu->written[MYR_RESOURCE_WORDS], COUNT * 2 * sizeof(float));
    CHECK_OK(myr_pool_set(r.pool, handles[3], HEAT, (float[]){8, 9}));
    CHECK_EQUAL(rig_draw(&r), 2 * sizeof(float));
    free(handles);
    rig_destroy(&r);
}

TEST(a_draw_list_gathers_it) {
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_WGSL);
    myr_draw_list *list;
    free(add_heated(r.pool));
    CHECK_OK(myr_draw_list_create(r.mesh, MYR_COLUMN_BIT(HEAT), &list));
    CHECK_OK(myr_draw_list_gather(list, &(myr_gather_desc){.camera = &r.camera}));
    CHECK_EQUAL(myr_draw_list_column(list, HEAT).values[7 * 2 + 1], -7);
    myr_draw_list_destroy(list);
    rig_destroy(&r);
}
