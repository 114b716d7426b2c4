/* Copies that take only what is reported as changed, as a renderer's textures do. */
#include "spatial/instance_texels.h"

#include "support/batched_scene.h"
#include "support/choices.h"

#include <stdlib.h>

enum { ROW_FLOATS = 4 * (MYR_FIRST_ATTRIBUTE_TEXEL + 1), MOST_ROWS = 4 * MOST_SCENE_INSTANCES };

/* Returns the number of rows written. */
static uint32_t upload(batched_scene *s, myr_texel_tracker *tracker, float *texels, size_t row_floats) {
    myr_range ranges[MYR_MAX_RANGES];
    uint32_t count = 0, rows = 0;
    SCENE_CALL(s, myr_texel_tracker_take_changes(tracker, s->pool, ranges, &count));
    for (const myr_range *range = ranges; range < ranges + count; range++) {
        CHECK_AT_MOST(range->end, MOST_ROWS);
        myr_pool_write_texels(s->pool, range->first, range->end, texels + range->first * row_floats);
        rows += range->end - range->first;
    }
    return rows;
}

static void check_texels(const batched_scene *s, const float *texels, size_t row_floats) {
    for (const plain_instance *each = s->instances; each < s->instances + s->count; each++) {
        const float *m = each->matrix;
        const float expected[][4] = {{m[0], m[4], m[8], m[12]},
                                     {m[1], m[5], m[9], m[13]},
                                     {m[2], m[6], m[10], m[14]},
                                     {each->color[0], each->color[1], each->color[2], each->opacity},
                                     {each->wind[0], each->wind[1], 0, 1}};
        CHECK(same_bytes(texels + row_of(s, each) * row_floats, expected, sizeof expected));
    }
}

TEST(texels_follow_random_edits_and_an_idle_frame_uploads_none) {
    for (uint32_t seed = 1; seed <= 8; seed++) {
        batched_scene *s = batched_scene_create(seed, seed > 6);
        float *texels = allocate(MOST_ROWS, ROW_FLOATS * sizeof *texels);
        myr_texel_tracker *tracker = NULL;
        SCENE_CALL(s, myr_texel_tracker_create(&tracker));
        for (uint32_t step = 0; step < (seed > 6 ? 80U : 300U); step++) {
            batched_scene_edit(s);
            if (one_in(3)) continue;
            upload(s, tracker, texels, ROW_FLOATS);
            check_texels(s, texels, ROW_FLOATS);
            CHECK_EQUAL(upload(s, tracker, texels, ROW_FLOATS), 0);
        }
        myr_texel_tracker_destroy(tracker);
        free(texels);
        batched_scene_destroy(s);
    }
}

TEST(all_texels_are_written_again_when_an_attribute_comes_or_goes) {
    batched_scene *s = batched_scene_create(1, false);
    float *texels = allocate(MOST_ROWS, (ROW_FLOATS + 4) * sizeof *texels);
    myr_texel_tracker *tracker;
    CHECK_OK(myr_texel_tracker_create(&tracker));
    while (s->count < 100) batched_scene_edit(s);
    upload(s, tracker, texels, ROW_FLOATS);
    CHECK_OK(myr_pool_add_attribute(s->pool, &(myr_attribute_desc){"age", 1, {9}}));
    upload(s, tracker, texels, ROW_FLOATS + 4);
    check_texels(s, texels, ROW_FLOATS + 4);
    CHECK_EQUAL(texels[row_of(s, s->instances) * (ROW_FLOATS + 4) + ROW_FLOATS], 9);
    CHECK_OK(myr_pool_remove_attribute(s->pool, MYR_COLUMN_ATTRIBUTE + 1));
    upload(s, tracker, texels, ROW_FLOATS);
    check_texels(s, texels, ROW_FLOATS);
    batched_scene_destroy(s);
    myr_texel_tracker_destroy(tracker);
    free(texels);
}

TEST(a_copy_of_the_part_matrices_stays_up_to_date_by_their_changed_range) {
    enum { MOST_SLOTS = 4 * MOST_MODELS * MOST_MODEL_PARTS };
    batched_scene *s = batched_scene_create(2, false);
    float copy[MOST_SLOTS][MYR_AFFINE_FLOATS];
    myr_model known = 0;
    for (uint32_t step = 0; step < 3000; step++) {
        batched_scene_edit(s);
        /* One long pause, in which more models come and go than the table has room for. */
        if (one_in(2) || (step > 1000 && step < 2000)) continue;
        myr_part_matrices now = myr_pool_part_matrices(s->pool, known);
        CHECK(now.changed.end <= now.slot_count && now.slot_count <= MOST_SLOTS);
        for (size_t i = now.changed.first; i < now.changed.end; i++)
            memcpy(copy[i], now.values + i * MYR_AFFINE_FLOATS, sizeof *copy);
        known = now.last_model;
        CHECK_EQUAL(myr_pool_part_matrices(s->pool, known).changed.end, 0);
        for (const plain_model *shape = s->models; shape < s->models + s->model_count; shape++) {
            uint32_t first = myr_model_table_entry(s->pool->models, shape->number)->model->first_slot;
            for (uint32_t i = 0; i < shape->part_count * MYR_AFFINE_FLOATS; i++) {
                uint32_t part = i / MYR_AFFINE_FLOATS, k = i % MYR_AFFINE_FLOATS;
                CHECK_EQUAL(copy[first + part][k], (float)shape->parts[part].matrix[k % 4 * 4 + k / 4]);
            }
        }
    }
    batched_scene_destroy(s);
}
