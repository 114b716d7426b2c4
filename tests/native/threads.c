/* Random programs on several threads at once, each with its own pools, for ThreadSanitizer.
 *
 * usage: run-threads [shared], where `shared` has them write to one pool, to show that a race is reported. */
#include "support/client.h"
#include "support/pools.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 4, PROGRAMS = 8, STEPS = 300, MOST_ROWS = 300 };

void end_failed_test(void) {
    abort();
}

/* The programs check each refusal's subject and value, which shows that every thread has its own last error. */
static void *run_programs(void *first_seed) {
    for (uint32_t i = 0; i < PROGRAMS; i++) {
        uint32_t seed = *(const uint32_t *)first_seed + i;
        seed_choices(seed);
        model *m = model_create(random_desc(seed % 2, MOST_ROWS), MOST_ROWS, (scene_kind)(seed / 2 % SCENE_KINDS));
        client *c = client_create(stage_create(m));
        for (uint32_t step = 0; step < STEPS; step++) client_step(c);
        model_check(m);
        client_destroy(c);
    }
    return NULL;
}

static void *write_to(void *pool) {
    CHECK_OK(myr_pool_set_at(pool, 0, MYR_COLUMN_MATRIX, (float[16]){[15] = 1}));
    return NULL;
}

int main(int argc, char **argv) {
    bool shared = argc > 1 && strcmp(argv[1], "shared") == 0;
    myr_pool *pool = create_pool(0, 0);
    add_at(pool, 0, 0, 0);
    pthread_t threads[THREADS];
    uint32_t seeds[THREADS];
    for (uint32_t i = 0; i < THREADS; i++) {
        seeds[i] = 1 + i * PROGRAMS;
        CHECK(!pthread_create(&threads[i], NULL, shared ? write_to : run_programs, shared ? pool : (void *)&seeds[i]));
    }
    for (uint32_t i = 0; i < THREADS; i++) CHECK(!pthread_join(threads[i], NULL));
    myr_pool_destroy(pool);
    printf("%d threads, %zu bytes left\n", THREADS, myr_bytes_in_use());
}
