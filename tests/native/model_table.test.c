#include "pool/model_table.h"

#include "support/alloc_faults.h"
#include "support/check.h"
#include "support/choices.h"

#include <math.h>

enum { NUMBERS = 600 };

TEST(the_model_table_finds_exactly_those_added_and_not_removed) {
    /* The table never reads a model, so any address stands for one. */
    bool present[NUMBERS + 1] = {0};
    alloc_faults faults = {.enabled = true};
    myr_model_table table = {0};
    uint32_t count = 0;
    seed_choices(1);
    for (myr_model added = 1; added <= NUMBERS; added++) {
        FAIL_EACH_ALLOCATION(faults, myr_model_table_reserve(&table), CHECK_EQUAL(table.count, count));
        CHECK_EQUAL(myr_model_table_add(&table, (void *)&present[added]), added);
        present[added] = true;
        count++;
        myr_model gone = 1 + roll(added);
        if (present[gone]) myr_model_table_remove(&table, gone);
        count -= present[gone];
        present[gone] = false;
        CHECK_EQUAL(table.count, count);
        for (myr_model number = 1; number <= NUMBERS; number++) {
            CHECK((void *)myr_model_table_entry(&table, number)->model == (present[number] ? &present[number] : NULL));
            CHECK_EQUAL(myr_model_table_check(&table, "model", 0, number) == MYR_OK, present[number]);
        }
    }
    const double others[] = {0, -1, NUMBERS - 0.5, NAN, INFINITY, 0x1p32 + NUMBERS};
    for (uint32_t i = 0; i < COUNT_OF(others); i++)
        CHECK_REFUSED(myr_model_table_check(&table, "model", 0, others[i]), MYR_ERROR_NO_SUCH_MODEL, "model");
    myr_release(table.entries);
}
