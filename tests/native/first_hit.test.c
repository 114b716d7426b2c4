/* The nearest hit of a ray. The stage tests also compare it with all hits, for each of their rays. */
#include "pool/pool.h"
#include "support/rig.h"
#include "support/stage.h"

#include <math.h>

static const myr_ray ALONG_X = {{-10, 0.25, 0.5}, {1, 0, 0}, 0, INFINITY};

static myr_hit first_hit(myr_mesh *mesh, myr_ray ray, myr_side side) {
    myr_hits hits;
    CHECK_OK(myr_mesh_raycast_first(mesh, &ray, side, &hits));
    CHECK_EQUAL(hits.count, 1);
    return hits.items[0];
}

TEST(the_first_hit_is_the_nearest_of_all_in_crowded_scenes) {
    static const scene_kind scenes[] = {SCENE_ONE_POINT, SCENE_LINE, SCENE_MIXED_SIZES};
    for (uint32_t seed = 1; seed <= 12; seed++) {
        seed_choices(seed);
        myr_pool_desc desc = myr_pool_defaults();
        desc.chunk_size = seed % 2 ? 30 : 0;
        stage *s = stage_create(model_create(desc, 400, scenes[seed % 3]));
        model_add_many(s->model, 350);
        for (uint32_t i = 0; i < 100; i++) {
            s->model->trial.enabled = i == 0;
            check_ray(s);
            if (one_in(4)) stage_edit(s);
            model_edit_few(s->model);
        }
        stage_destroy(s);
    }
}

TEST(the_first_hit_goes_by_the_side_the_limits_and_what_is_visible) {
    for (uint32_t chunk_size = 0; chunk_size <= 16; chunk_size += 16) {
        rig r = rig_create(create_pool(chunk_size, INFINITY), MYR_LANGUAGE_GLSL);
        myr_handle handles[200];
        myr_hits hits;
        myr_ray ray = ALONG_X;
        for (uint32_t i = COUNT_OF(handles); i-- > 0;) handles[i] = add_at(r.pool, (float)i * 4, 0, 0);
        myr_hit hit = first_hit(r.mesh, ray, MYR_SIDE_FRONT);
        CHECK(hit.handle == handles[0] && hit.distance == 9 && hit.point[0] == -1);
        CHECK_EQUAL(first_hit(r.mesh, ray, MYR_SIDE_BACK).distance, 11);
        ray.near_distance = 10;
        CHECK_EQUAL(first_hit(r.mesh, ray, MYR_SIDE_DOUBLE).distance, 11);
        CHECK_EQUAL(first_hit(r.mesh, ray, MYR_SIDE_FRONT).handle, handles[1]);
        CHECK_OK(myr_pool_set(r.pool, handles[1], MYR_COLUMN_VISIBLE, (float[]){0}));
        CHECK_EQUAL(first_hit(r.mesh, ray, MYR_SIDE_FRONT).distance, 17);
        ray.far_distance = 16;
        CHECK_OK(myr_mesh_raycast_first(r.mesh, &ray, MYR_SIDE_FRONT, &hits));
        CHECK_EQUAL(hits.count, 0);
        CHECK_EQUAL(myr_mesh_raycast_first(r.mesh, &(myr_ray){0}, MYR_SIDE_FRONT, &hits), MYR_ERROR_DEGENERATE);
        rig_destroy(&r);
    }
}

TEST(of_equally_near_hits_the_first_in_storage_order_wins_though_its_sphere_comes_later) {
    /* Its face is at x = -1 too. */
    static const float large[16] = {8, 0, 0, 0, 0, 8, 0, 0, 0, 0, 8, 0, 7, 0, 0, 1};
    for (uint32_t chunk_size = 0; chunk_size <= 2; chunk_size++) {
        rig r = rig_create(create_pool(chunk_size, INFINITY), MYR_LANGUAGE_GLSL);
        add_at(r.pool, 0, 50, 0); /* so that a later chunk has a lower row */
        myr_handle small = add_at(r.pool, 0, 0, 0), other;
        for (uint32_t i = 0; i < 3; i++) CHECK_OK(myr_pool_add(r.pool, large, NULL, &other));
        myr_hit hit = first_hit(r.mesh, ALONG_X, MYR_SIDE_FRONT);
        CHECK(hit.handle == small && hit.distance == 9);
        rig_destroy(&r);
    }
}

TEST(the_instances_behind_the_first_hit_are_not_looked_at) {
    rig r = rig_create(create_pool(0, INFINITY), MYR_LANGUAGE_GLSL);
    CHECK_OK(myr_pool_set_count(r.pool, 1000));
    for (uint32_t i = 0; i < 1000; i++) {
        float matrix[16];
        translation((float)(999 - i) * 4, 0, 0, matrix);
        CHECK_OK(myr_pool_set_at(r.pool, i, MYR_COLUMN_MATRIX, matrix));
    }
    CHECK_EQUAL(first_hit(r.mesh, ALONG_X, MYR_SIDE_FRONT).index, 999);
    /* Each instance that is hit gets a handle. */
    CHECK_EQUAL(r.pool->handles.size, 1);
    rig_destroy(&r);
}
