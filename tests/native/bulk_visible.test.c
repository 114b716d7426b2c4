/* Hiding and showing instances in the bulk calls. The model tests mix this with all other edits. */
#include "pool/batch.h"
#include "pool/validate.h"
#include "support/pools.h"

#include <math.h>
#include <stdlib.h>

/* Enough for several slices of input. */
enum { MANY = 2 * MYR_SLICE_INSTANCES + 1 };

static float *every_third_hidden(uint32_t count) {
    float *visible = allocate(count, sizeof *visible);
    for (uint32_t i = 0; i < count; i++) visible[i] = i % 3 ? 1 : 0;
    return visible;
}

static uint32_t count_found(myr_mesh *mesh) {
    myr_found found;
    CHECK_OK(myr_mesh_query_sphere(mesh, &(myr_sphere){.radius = INFINITY}, &found));
    return found.count;
}

TEST(instances_are_hidden_as_they_are_added_and_shown_by_an_update) {
    for (uint32_t chunk_size = 0; chunk_size <= 1000; chunk_size += 1000) {
        myr_pool *pool = create_pool(chunk_size, 0);
        myr_handle *handles = allocate(MANY, sizeof *handles);
        float *visible = every_third_hidden(MANY), value;
        myr_mesh *mesh;
        CHECK_OK(myr_mesh_create(pool, NULL, &mesh));
        myr_handle earlier = add_at(pool, 0, 0, 0);
        CHECK_OK(myr_pool_add_with_visible(pool, &(myr_instance_data){.count = MANY}, visible, NULL, handles));
        CHECK_EQUAL(count_found(mesh), 1 + MANY - ceil(MANY / 3.0));
        for (uint32_t i = 0; i <= MANY; i++) {
            CHECK_OK(myr_pool_get(pool, i < MANY ? handles[i] : earlier, MYR_COLUMN_VISIBLE, &value));
            CHECK_EQUAL(value, i == MANY || i % 3);
        }
        CHECK_OK(myr_pool_update_with_visible(pool, handles, &(myr_instance_data){.count = 4}, (float[4]){1, 0}));
        CHECK_EQUAL(count_found(mesh), MANY - ceil(MANY / 3.0));

        for (uint32_t i = 0; i < MANY; i++) visible[i] = i % 5 ? 1 : 0;
        CHECK_OK(myr_pool_update_with_visible(pool, handles, &(myr_instance_data){.count = MANY}, visible));
        for (uint32_t i = 0; i < MANY; i++) {
            CHECK_OK(myr_pool_get(pool, handles[i], MYR_COLUMN_VISIBLE, &value));
            CHECK_EQUAL(value, i % 5 != 0);
        }
        myr_mesh_destroy(mesh);
        myr_pool_destroy(pool);
        free(handles);
        free(visible);
    }
}

static void check_refusal(myr_status status, float bad, uint32_t position) {
    CHECK_REFUSED(status, isfinite(bad) ? MYR_ERROR_NOT_BOOLEAN : MYR_ERROR_NOT_FINITE, "visible");
    CHECK_EQUAL(myr_last_error().position, position);
    CHECK_EQUAL(myr_last_error().value, bad);
}

static void refuse_bad_values(myr_pool *pool, uint32_t count) {
    static const float bad_values[] = {2, -1, 0.5F, 1e-40F, NAN, INFINITY};
    myr_handle *handles = add_line(pool, count, NULL), *added = allocate(count, sizeof *added);
    float *visible = every_third_hidden(count), *opacities = allocate(count, sizeof *opacities);
    const myr_instance_data data = {.count = count, .opacities = opacities};
    size_t size, size_after;
    uint8_t *before = save_pool(pool, &size);
    uint32_t capacity = myr_pool_capacity(pool);
    for (uint32_t i = 0; i < COUNT_OF(bad_values); i++) {
        visible[count - 1] = bad_values[i];
        check_refusal(myr_pool_add_with_visible(pool, &data, visible, NULL, added), bad_values[i], count - 1);
        check_refusal(myr_pool_update_with_visible(pool, handles, &data, visible), bad_values[i], count - 1);
    }
    uint8_t *after = save_pool(pool, &size_after);
    CHECK(size == size_after && same_bytes(before, after, size));
    CHECK(myr_pool_capacity(pool) == capacity && !myr_pool_validate(pool));
    free(before);
    free(after);
    free(handles);
    free(added);
    free(visible);
    free(opacities);
    myr_pool_destroy(pool);
}

TEST(a_visible_that_is_neither_0_nor_1_is_named_and_changes_nothing) {
    refuse_bad_values(create_pool(0, 0), 5);
    refuse_bad_values(create_pool(0, 0), MANY);
    refuse_bad_values(create_pool(1000, 0), MANY);

    /* With the room and the columns there, values are written before they are checked. */
    myr_pool *roomy = create_pool(0, 0);
    myr_handle handle = add_at(roomy, 0, 0, 0);
    CHECK_OK(myr_pool_reserve(roomy, 3 * MANY));
    CHECK_OK(myr_pool_set(roomy, handle, MYR_COLUMN_VISIBLE, (float[]){0}));
    CHECK_OK(myr_pool_set(roomy, handle, MYR_COLUMN_OPACITY, (float[]){0}));
    refuse_bad_values(roomy, MANY);
}
