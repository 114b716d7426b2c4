/* The input chooses a sequence of calls, whose results are checked as in the model tests. */
#include "../support/client.h"

#include <stdlib.h>

void end_failed_test(void) {
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    size_t bytes_before = myr_bytes_in_use();
    seed_choices(size ? bytes[0] : 0);
    script_choices(bytes, size);
    uint32_t most = one_in(8) ? 500 : 40; /* enough for an index, or few enough to be quick */
    bool chunked = one_in(2);
    scene_kind scene = (scene_kind)choose(SCENE_KINDS);
    model *m = model_create(random_desc(chunked, most), most, scene);
    client *c = client_create(stage_create(m));
    if (one_in(2)) model_add_many(m, (MYR_MIN(m->desc.max_capacity, most) - m->live) * 3 / 4);
    m->trial.gives_up = true;
    while (!script_has_ended()) {
        m->trial.enabled = one_in(16);
        client_step(c);
        model_check(m);
    }
    client_destroy(c);
    CHECK_EQUAL(myr_bytes_in_use(), bytes_before);
    return 0;
}
