#include "kernels/gather.h"
#include "inputs.h"

#include <stdlib.h>

enum { COLUMN_ROWS = 40 };

TEST(gathering_copies_the_rows_and_reports_each_that_differed_in_any_bit) {
    EACH_LENGTH(count) {
        size_t width = (size_t[]){1, 3, 4, 16, 17}[roll(5)];
        float *column = allocate(COLUMN_ROWS, width * sizeof *column), *to = allocate(count, width * sizeof *to);
        uint32_t *rows = allocate(count, sizeof *rows);
        uint64_t expected = 0;
        fill_uniform(column, COLUMN_ROWS * width, -1, 1);
        column[roll(COLUMN_ROWS * width)] = NAN;
        for (size_t i = 0; i < count; i++) {
            rows[i] = roll(COLUMN_ROWS);
            memcpy(to + i * width, column + rows[i] * width, width * sizeof *to);
            if (roll(2)) continue;
            ((uint8_t *)(to + i * width))[roll(width * sizeof *to)] ^= 1 << roll(8);
            expected |= (uint64_t)1 << i;
        }
        CHECK(myr_gather_rows(column, width, rows, count, to) == expected);
        for (size_t i = 0; i < count; i++)
            CHECK(same_bytes(to + i * width, column + rows[i] * width, width * sizeof *to));
        free(column);
        free(to);
        free(rows);
    }
}
