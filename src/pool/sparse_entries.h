/* Entries of the handle table that lie too far apart for its pages: a sorted array with a binary search. */
#pragma once

#include "base/memory.h"
#include "pool/handle_entry.h"

typedef struct myr_sparse_entry {
    uint32_t number;
    myr_entry entry[1 + sizeof(void *) / sizeof(myr_entry)]; /* with room for its block */
} myr_sparse_entry;

/* By falling number, since the pages take over the lowest first. Zeroed is empty. */
typedef MYR_ARRAY(myr_sparse_entry) myr_sparse_entries;

/* Items that each start with a handle or an entry's number, at any alignment. */
typedef struct myr_entry_numbers {
    const void *items;
    uint32_t count;
    size_t stride;
} myr_entry_numbers;

/* The position of the first entry whose number is at most `number`, or else the count. */
uint32_t myr_sparse_entries_search(const myr_sparse_entries *entries, uint32_t number);
/* NULL if there is none. Being pure, it lets loops over handles keep the table in registers. */
__attribute__((pure)) myr_entry *myr_sparse_entries_find(const myr_sparse_entries *entries, uint32_t number);
/* Adds `initial` under each of the numbers from `least` on that has no entry yet. They may come in any order, and
 * repeat. */
myr_status myr_sparse_entries_add(myr_sparse_entries *entries, myr_entry_numbers numbers, uint32_t least,
                                  myr_entry initial);

static inline uint32_t myr_entry_number_at(myr_entry_numbers numbers, uint32_t i) {
    myr_handle handle;
    memcpy(&handle, (const char *)numbers.items + i * numbers.stride, sizeof handle);
    return handle & MYR_ENTRY_MASK;
}
