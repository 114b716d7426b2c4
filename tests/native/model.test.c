/* Random calls on a pool and on a plain model of it, compared after each. */
#include "support/model.h"

static void run_programs(bool chunked, uint32_t programs, uint32_t steps, uint32_t most, bool with_faults) {
    for (uint32_t seed = 1; seed <= programs; seed++) {
        seed_choices(seed);
        model *m = model_create(random_desc(chunked, most), most, SCENE_UNIFORM);
        m->trial = (alloc_faults){.enabled = with_faults, .gives_up = seed % 2};
        for (uint32_t step = 0; step < steps; step++) {
            model_edit(m);
            model_check(m);
        }
        model_destroy(m);
    }
}

TEST(a_growing_pool_follows_the_model) {
    run_programs(false, 60, 400, 120, false);
}

TEST(a_chunked_pool_follows_the_model) {
    run_programs(true, 60, 400, 120, false);
}

TEST(pools_follow_the_model_past_a_page_of_handles) {
    run_programs(false, 2, 100, 5000, false);
    run_programs(true, 2, 100, 5000, false);
}

TEST(a_growing_pool_is_unchanged_by_each_failed_allocation) {
    uint32_t before = alloc_faults_count();
    run_programs(false, 30, 200, 60, true);
    CHECK(alloc_faults_count() > before + 1000);
}

TEST(a_chunked_pool_is_unchanged_by_each_failed_allocation) {
    uint32_t before = alloc_faults_count();
    run_programs(true, 16, 150, 60, true);
    CHECK(alloc_faults_count() > before + 1000);
}
