/* What the instances of animated models play, through every edit of their pool. */
#include "support/crowd.h"

TEST(playbacks_and_bones_match_plain_structs_under_random_edits) {
    crowd_run(crowd_compare, 6, 400, false);
}

TEST(an_edit_of_a_crowd_that_runs_out_of_memory_changes_nothing) {
    uint32_t before = alloc_faults_count();
    crowd_run(crowd_compare, 4, 120, true);
    CHECK(alloc_faults_count() > before + 1000);
}
