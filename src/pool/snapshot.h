/* The snapshot format, which docs/snapshots.md describes. Users' files depend on it: a change needs a new
 * version, a reader that still takes the old ones, and a fixture. */
#pragma once

#include "pool/pool.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "snapshots are copied as they lie in memory");

#define MYR_SNAPSHOT_MAGIC "MYRIAD\r\n"
#define MYR_SNAPSHOT_NO_GROUP UINT32_MAX

/* Version 2 adds the model column, and 3 playbacks and poses. A pool writes the lowest that holds what it has. */
enum { MYR_SNAPSHOT_VERSION = 3, MYR_SNAPSHOT_MAX_BYTES = INT32_MAX };

typedef struct myr_snapshot_header {
    char magic[8];
    uint32_t version;
    uint32_t checksum; /* of all that follows it */
    uint32_t size;
    uint32_t instance_count;
    uint16_t optional_columns; /* the snapshot_bit of each that it holds */
    uint16_t morph_width;      /* 0 without morph weights */
    uint32_t attribute_count;
    uint32_t run_count;
} myr_snapshot_header;

enum { MYR_SNAPSHOT_CHECKED_FROM = offsetof(myr_snapshot_header, size) };

static inline uint32_t myr_snapshot_version_for(myr_columns columns) {
    if (columns & MYR_COLUMN_BIT(MYR_COLUMN_PLAYBACK)) return 3;
    return columns & MYR_COLUMN_BIT(MYR_COLUMN_MODEL) ? 2 : 1;
}

/* Refuses what the header alone shows to be unusable. It reads no further than that of `size` bytes. */
myr_status myr_snapshot_check_header(const myr_pool *pool, const uint8_t *bytes, size_t size);
/* myr_pool_deserialize for callers that can write only the MYR_COLUMN_UNCHECKED columns directly, as in JavaScript.
 * It refuses values of the other columns that the setters refuse. */
myr_status myr_snapshot_load_strictly(myr_pool *pool, const uint8_t *bytes, size_t size);
