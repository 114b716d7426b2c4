/* usage: tests [TEXT], which runs the tests that have TEXT in their name or in their file's. */
#include "check.h"
#include "choices.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_TESTS = 512, NONE_PICKED = 3 };

typedef struct test {
    const char *file, *name;
    void (*run)(void);
} test;

static test tests[MOST_TESTS];
static uint32_t test_count;
static jmp_buf after_failure;

void register_test(const char *file, const char *name, void (*run)(void)) {
    if (test_count == MOST_TESTS) abort();
    tests[test_count++] = (test){file, name, run};
}

void end_failed_test(void) {
    longjmp(after_failure, 1);
}

static bool passes(const test *one) {
    size_t bytes_before = myr_bytes_in_use();
    fail_allocation_after(-1);
    seed_choices(0);
    if (setjmp(after_failure)) return false;
    one->run();
    CHECK_EQUAL(myr_bytes_in_use(), bytes_before);
    return true;
}

int main(int argc, char **argv) {
    const char *wanted = argc > 1 ? argv[1] : "";
    uint32_t passed = 0, failed = 0;
    for (const test *one = tests; one < tests + test_count; one++) {
        if (!strstr(one->file, wanted) && !strstr(one->name, wanted)) continue;
        if (passes(one)) {
            printf("ok    %s\n", one->name);
            passed++;
        } else {
            printf("FAIL  %s (seed %u)\n", one->name, last_seed());
            failed++;
        }
        fflush(stdout);
    }
    printf("%u passed, %u failed\n", passed, failed);
    fflush(stdout);
    /* A failed test leaks, and a report on that would bury the failure. */
    if (failed) _Exit(1);
    return passed ? 0 : NONE_PICKED;
}
