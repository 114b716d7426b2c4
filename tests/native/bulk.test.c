/* Bulk calls on more rows than the model's pools have. */
#include "pool/validate.h"
#include "support/pools.h"

#include <stdlib.h>

TEST(thousands_of_scattered_rows_are_removed_refilled_lowest_first_and_updated) {
    enum { CHOSEN = 3000, STRIDE = 3 };
    static myr_handle chosen[CHOSEN];
    static float positions[CHOSEN][3];
    myr_pool *pool = create_pool(0, 1);
    myr_handle *handles = add_line(pool, CHOSEN * STRIDE, NULL);
    for (size_t i = 0; i < CHOSEN; i++) {
        chosen[i] = handles[(CHOSEN - 1 - i) * STRIDE];
        positions[i][0] = -(float)i;
    }
    CHECK_OK(myr_pool_remove_many(pool, chosen, CHOSEN));
    CHECK_OK(myr_pool_add_many(pool, &(myr_instance_data){.count = CHOSEN, .positions = *positions}, NULL, chosen));
    for (size_t i = 0; i < CHOSEN; i++) {
        uint32_t index;
        CHECK_OK(myr_pool_index_of(pool, chosen[i], &index));
        CHECK(index == i * STRIDE && x_of(pool, chosen[i]) == -(float)i && !myr_pool_has(pool, handles[index]));
        positions[i][0] = (float)i + 0.5F;
    }
    CHECK_OK(myr_pool_update_many(pool, chosen, &(myr_instance_data){.count = CHOSEN, .positions = *positions}));
    for (size_t i = 0; i < CHOSEN; i++) {
        CHECK_EQUAL(x_of(pool, chosen[i]), (float)i + 0.5F);
        CHECK_EQUAL(x_of(pool, handles[i * STRIDE + 1]), i * STRIDE + 1);
    }
    CHECK(!myr_pool_validate(pool));
    free(handles);
    myr_pool_destroy(pool);
}
