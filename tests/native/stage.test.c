/* Queries, rays, frames and picks against brute force, between random edits. */
#include "support/stage.h"

static void run_programs(uint32_t programs, uint32_t steps, uint32_t most, bool with_faults) {
    for (uint32_t seed = 1; seed <= programs; seed++) {
        seed_choices(seed);
        model *m = model_create(random_desc(seed % 2, most), most, (scene_kind)(seed / 2 % SCENE_KINDS));
        stage *s = stage_create(m);
        m->trial = (alloc_faults){.enabled = with_faults, .gives_up = seed % 3};
        for (uint32_t step = 0; step < steps; step++) stage_step(s);
        model_check(m);
        stage_destroy(s);
    }
}

TEST(small_meshes_answer_and_draw_as_brute_force_does) {
    run_programs(120, 400, 100, false);
}

TEST(large_meshes_answer_and_draw_as_brute_force_does) {
    run_programs(24, 200, 1500, false);
}

TEST(queries_and_frames_recover_from_each_failed_allocation_on_the_heap_or_the_gpu) {
    uint32_t before = alloc_faults_count();
    run_programs(24, 150, 30, true);
    CHECK(alloc_faults_count() > before + 5000);
}
