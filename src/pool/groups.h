/* Groups: the sets of blocks among which instances may be placed and merged. Every pool has one with no name;
 * a chunked pool finds the others by theirs. */
#pragma once

#include "base/list.h"
#include "base/memory.h"

typedef struct myr_group {
    myr_list blocks; /* those with room come first */
    uint32_t live, capacity;
    bool awaits_compaction; /* it lost instances, and is in a chain of such groups */
    struct myr_group *next_to_compact, *next_in_bucket;
    char name[];
} myr_group;

/* Zeroed is empty. */
typedef struct myr_group_table {
    myr_group **buckets;
    uint32_t bucket_count, count;
} myr_group_table;

myr_group *myr_groups_find(const myr_group_table *table, const char *name);
/* NULL when memory is exhausted. */
myr_group *myr_groups_add(myr_group_table *table, const char *name);
void myr_groups_remove(myr_group_table *table, myr_group *group);
void myr_groups_destroy(myr_group_table *table);
