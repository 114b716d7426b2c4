/* How many rows a chunk gets on the GPU. */
#include "support/rig.h"

#include <stdlib.h>

enum { MATRIX_BYTES = 64, CHUNK = 40 };

static rig create_on_gpu(uint32_t chunk_size, uint32_t buffer_rows) {
    rig r = rig_create(create_pool(chunk_size, 0), MYR_LANGUAGE_GLSL);
    recorder_destroy(r.gpu);
    r.gpu = recorder_create(MYR_LANGUAGE_GLSL, buffer_rows);
    return r;
}

TEST(a_chunk_three_quarters_full_gets_all_its_rows_and_fills_up_without_copies) {
    for (uint32_t size = CHUNK; size < CHUNK + 4; size++) {
        for (uint32_t count = 1; count < size; count++) {
            rig r = create_on_gpu(size, 1 << 16);
            bool nearly_full = count * 4 >= size * 3;
            free(add_line(r.pool, size + count, NULL));
            CHECK_OK(myr_pool_shrink_to_fit(r.pool));
            rig_draw(&r);
            CHECK_EQUAL(r.gpu->draws[0].uniforms.buffer_rows + r.gpu->draws[1].uniforms.buffer_rows,
                        size + (nearly_full ? size : count));
            for (uint32_t held = count; nearly_full && held < size; held++) {
                add_at(r.pool, 0, 0, 0);
                CHECK(rig_draw(&r) == MATRIX_BYTES && !r.gpu->copied && r.gpu->instance_count == size + held + 1);
            }
            rig_destroy(&r);
        }
    }
}

TEST(a_pool_without_chunks_gets_the_rows_of_its_capacity) {
    myr_pool_desc desc = myr_pool_defaults();
    desc.capacity = 90;
    desc.max_capacity = 100;
    rig r = rig_create(create_pool_of(desc), MYR_LANGUAGE_WGSL);
    add_at(r.pool, 0, 0, 0);
    rig_draw(&r);
    CHECK_EQUAL(r.gpu->draws[0].uniforms.buffer_rows, 90);
    rig_destroy(&r);
}

TEST(a_nearly_full_chunk_that_spans_several_buffers_is_drawn_whole_as_it_fills) {
    for (uint32_t buffer_rows = 1; buffer_rows <= CHUNK + 1; buffer_rows++) {
        rig r = create_on_gpu(CHUNK, buffer_rows);
        free(add_line(r.pool, CHUNK * 3 / 4, NULL));
        CHECK_OK(myr_pool_shrink_to_fit(r.pool));
        rig_draw(&r);
        for (uint32_t count = CHUNK * 3 / 4; count < CHUNK; count++) {
            add_at(r.pool, (float)count, 0, 0);
            CHECK(rig_draw(&r) == MATRIX_BYTES && !r.gpu->copied && r.gpu->instance_count == count + 1);
            for (uint32_t i = 0; i <= count; i++) CHECK_EQUAL(r.gpu->instances[i].values[12], i);
        }
        rig_destroy(&r);
    }
}

/* Instance i is at z = i, and the groups take turns, so that only shared buffers can draw them in one draw. */
static void add_in_turn(rig *r, uint32_t groups, uint32_t end) {
    for (uint32_t i = myr_pool_instance_count(r->pool); i < end; i++) {
        myr_handle *handle = add_line(r->pool, 1, (char[]){(char)('a' + i % groups), 0});
        move_to(r->pool, *handle, 0, 0, (float)i);
        free(handle);
    }
}

static void check_sorted_frames(rig *r, uint32_t buffer_rows) {
    uint32_t count = myr_pool_instance_count(r->pool);
    bool fits = myr_pool_capacity(r->pool) <= buffer_rows;
    rig_draw(r);
    CHECK_EQUAL(r->gpu->instance_count, count);
    if (fits) CHECK_EQUAL(r->gpu->draw_count, 1);
    uint32_t sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (fits) CHECK_EQUAL(r->gpu->instances[i].values[14], i);
        sum += (uint32_t)r->gpu->instances[i].values[14];
    }
    CHECK_EQUAL(2 * sum, count * (count - 1));
    uint32_t serials = r->gpu->gpu.serials;
    CHECK(!rig_draw(r) && !r->gpu->copied && r->gpu->gpu.serials == serials);
}

TEST(sorted_chunks_share_buffers_whenever_their_capacity_fits_however_they_are_rounded) {
    enum { GROUPS = 3, NEARLY_FULL = GROUPS * CHUNK * 3 / 4 };
    for (uint32_t buffer_rows = NEARLY_FULL - 2; buffer_rows < GROUPS * CHUNK * 2; buffer_rows++) {
        rig r = create_on_gpu(CHUNK, buffer_rows);
        make_transparent(r.material);
        myr_mesh_set_flags(r.mesh, MYR_SORT_INSTANCES);
        for (uint32_t count = NEARLY_FULL; count < GROUPS * CHUNK + 10; count += 1 + roll(8)) {
            add_in_turn(&r, GROUPS, count);
            if (count == NEARLY_FULL || !roll(3)) CHECK_OK(myr_pool_shrink_to_fit(r.pool));
            check_sorted_frames(&r, buffer_rows);
        }
        rig_destroy(&r);
    }
}

TEST(sorted_chunks_that_are_nearly_full_fill_up_in_shared_buffers_without_copies) {
    rig r = create_on_gpu(CHUNK, 1 << 16);
    make_transparent(r.material);
    myr_mesh_set_flags(r.mesh, MYR_SORT_INSTANCES);
    add_in_turn(&r, 2, 2 * CHUNK * 3 / 4);
    CHECK_OK(myr_pool_shrink_to_fit(r.pool));
    rig_draw(&r);
    for (uint32_t count = 2 * CHUNK * 3 / 4 + 1; count <= 2 * CHUNK; count++) {
        add_in_turn(&r, 2, count);
        rig_draw(&r);
        CHECK(r.gpu->written[MYR_RESOURCE_MATRICES] == MATRIX_BYTES && !r.gpu->copied && r.gpu->draw_count == 1);
    }
    rig_destroy(&r);
}
