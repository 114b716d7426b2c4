/* Taking instances out and putting them back under their own handles, for undo and redo. */
#pragma once

#include "pool/columns.h"

/* Room for all columns of the table at their widest. */
enum { MYR_RECORD_FLOATS = 512 };

/* Like myr_instance, but for whichever columns the table has. */
typedef struct myr_record {
    myr_handle handle;
    uint32_t widths[MYR_COLUMN_COUNT]; /* 0 for a column that is left out, which stands for its initial value */
    float values[MYR_RECORD_FLOATS];   /* of one column after another */
} myr_record;

myr_status myr_pool_take_record(myr_pool *pool, myr_handle handle, myr_record *record);
myr_status myr_pool_restore_record(myr_pool *pool, const myr_record *record, const char *group);
