/* The table from handles to rows.
 *
 * It is paged, so growing it copies little. Free entries are reused in turn, by a cursor that goes round the pages:
 * unlike a queue, that reads them in order.
 *
 * A snapshot may bring a few handles with very high numbers. Their entries are kept apart, as sparse ones, until the
 * pages have grown that far. While there are any, the pages have no unused end. */
#pragma once

#include "base/bitset.h"
#include "pool/sparse_entries.h"

enum {
    MYR_PAGE_ENTRIES = 4096,
    /* This many entries stay free, so a round of the cursor takes as many adds. A handle returns after 30 rounds. */
    MYR_QUARANTINE = 512,
    /* An entry that a copy or a snapshot has set back to an earlier generation is not reused for this many adds. */
    MYR_REWIND_DELAY = 15000,
    /* Set forward by this many generations, an entry still needs over 10,000 adds to repeat a handle. */
    MYR_HARMLESS_SKIP = 5,
};

/* Zeroed is empty. */
typedef struct myr_handle_table {
    MYR_ARRAY(myr_entry *) pages;
    uint32_t size, capacity; /* of the pages */
    bool has_blocks;         /* set while it is empty */
    myr_bitset free;         /* in the pages */
    myr_bitset listed;       /* the places of those in the bulk removal under way */
    uint32_t free_count, cursor;
    uint32_t rewound_end;      /* no entry from here on has gone back to an earlier generation */
    myr_sparse_entries sparse; /* all numbered from `size` on */
    uint32_t sparse_in_use;
} myr_handle_table;

void myr_handles_destroy(myr_handle_table *table);
/* The slow part of myr_handles_reserve. */
myr_status myr_handles_make_room(myr_handle_table *table, uint32_t count);
/* The copy's live entries still point to the source's blocks. */
myr_status myr_handles_copy(myr_handle_table *table, const myr_handle_table *source);
void myr_handles_retire_all(myr_handle_table *table);
/* Gives an empty table a free entry for each of `count` handles, which may lie at any alignment. The memory goes by
 * their count, however high they are. */
myr_status myr_handles_prepare(myr_handle_table *table, const void *handles, uint32_t count);
/* Prepares `table` to replace `old`: it will not soon give out the handles that `old` did, and those in use in both
 * keep their marks. */
myr_status myr_handles_inherit(myr_handle_table *table, const myr_handle_table *old);
/* False if the handle's entry is live already. */
bool myr_handles_revive(myr_handle_table *table, myr_handle handle, struct myr_block *block, uint32_t row);
/* myr_handles_issue for `count` rows from `row` on. */
void myr_handles_issue_run(myr_handle_table *table, struct myr_block *block, uint32_t row, uint32_t count,
                           myr_handle *handles);
void myr_handles_retire_sparse(myr_handle_table *table, myr_handle handle);
/* Places count the entries without gaps, the sparse ones last, and hold until the table grows. Without sparse
 * entries, a place is the entry's number. */
uint32_t myr_handles_place(const myr_handle_table *table, myr_handle handle);
uint32_t myr_handles_number(const myr_handle_table *table, uint32_t place);
/* Records why `handle` is not in a table. `position` is its place in a list, or MYR_NONE. */
myr_status myr_handles_refuse(myr_handle handle, uint32_t position);

/* From one entry to the next, in entries. */
static inline size_t myr_handles_stride(const myr_handle_table *table) {
    return 1 + table->has_blocks * (sizeof(void *) / sizeof(myr_entry));
}

static inline myr_entry *myr_handles_paged_entry(const myr_handle_table *table, uint32_t number) {
    return &table->pages.items[number / MYR_PAGE_ENTRIES][number % MYR_PAGE_ENTRIES * myr_handles_stride(table)];
}

static inline bool myr_handles_is_paged(const myr_handle_table *table, myr_handle handle) {
    return __builtin_expect((handle & MYR_ENTRY_MASK) < table->size, true);
}

/* The table must have an entry of that number. */
static inline myr_entry *myr_handles_entry(const myr_handle_table *table, myr_handle handle) {
    uint32_t number = handle & MYR_ENTRY_MASK;
    return myr_handles_is_paged(table, handle) ? myr_handles_paged_entry(table, number)
                                               : myr_sparse_entries_find(&table->sparse, number);
}

static inline bool myr_handles_any_in_use(const myr_handle_table *table) {
    return table->size > table->free_count || table->sparse_in_use;
}

static inline void myr_entry_set_block(const myr_handle_table *table, myr_entry *entry, void *block) {
    if (table->has_blocks) memcpy(entry + 1, &block, sizeof block);
}

static inline void myr_handles_point(myr_handle_table *table, myr_handle handle, struct myr_block *block,
                                     uint32_t row) {
    myr_entry *entry = myr_handles_entry(table, handle);
    entry->bits = (entry->bits & ~(uint32_t)MYR_ENTRY_ROW_MASK) | row;
    myr_entry_set_block(table, entry, block);
}

/* The entry of `handle` if it is in that state, or NULL. */
static inline myr_entry *myr_handles_find_in(const myr_handle_table *table, myr_handle handle, myr_entry_state state) {
    uint32_t number = handle & MYR_ENTRY_MASK;
    myr_entry *entry;
    if (myr_handles_is_paged(table, handle)) {
        entry = myr_handles_paged_entry(table, number);
    } else {
        entry = myr_sparse_entries_find(&table->sparse, number);
        if (!entry) return NULL;
    }
    if (handle >> MYR_STATE_SHIFT) return NULL;
    return (entry->bits ^ handle ^ (uint32_t)state << MYR_STATE_SHIFT) >> MYR_ENTRY_BITS ? NULL : entry;
}

static inline myr_entry *myr_handles_find(const myr_handle_table *table, myr_handle handle) {
    return myr_handles_find_in(table, handle, MYR_ENTRY_LIVE);
}

static inline myr_status myr_handles_check_all(const myr_handle_table *table, const myr_handle *handles,
                                               uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!myr_handles_find(table, handles[i])) return myr_handles_refuse(handles[i], i);
    }
    return MYR_OK;
}

/* How many handles can be issued without growth. */
static inline uint32_t myr_handles_room(const myr_handle_table *table) {
    uint32_t reusable = table->free_count > MYR_QUARANTINE ? table->free_count - MYR_QUARANTINE : 0;
    return reusable + (table->capacity - table->size);
}

/* After this, `count` calls of myr_handles_issue cannot fail. */
static inline myr_status myr_handles_reserve(myr_handle_table *table, uint32_t count) {
    return count <= myr_handles_room(table) ? MYR_OK : myr_handles_make_room(table, count);
}

/* Takes an entry off the free list. */
static inline void myr_handles_claim(myr_handle_table *table, uint32_t number) {
    myr_bitset_remove(&table->free, number);
    table->free_count--;
}

static inline myr_handle myr_handles_issue(myr_handle_table *table, struct myr_block *block, uint32_t row) {
    uint32_t number = table->size, generation = 1;
    if (table->free_count > MYR_QUARANTINE) {
        number = myr_bitset_next(&table->free, table->cursor);
        if (number == MYR_NONE) number = myr_bitset_next(&table->free, 0);
        generation = myr_entry_generation(myr_handles_paged_entry(table, number));
        myr_handles_claim(table, number);
        table->cursor = number + 1;
    } else {
        table->size++;
    }
    myr_entry *entry = myr_handles_paged_entry(table, number);
    *entry = myr_entry_make(MYR_ENTRY_LIVE, generation, row);
    myr_entry_set_block(table, entry, block);
    return myr_handle_make(generation, number);
}

/* Puts an entry on the free list. `generation` is that of the next handle that it will give. */
static inline void myr_handles_free(myr_handle_table *table, uint32_t number, uint32_t generation) {
    *myr_handles_paged_entry(table, number) = myr_entry_make(MYR_ENTRY_FREE, generation, 0);
    myr_bitset_add(&table->free, number);
    table->free_count++;
}

static inline void myr_handles_retire(myr_handle_table *table, myr_handle handle) {
    uint32_t number = handle & MYR_ENTRY_MASK;
    if (myr_handles_is_paged(table, handle)) {
        myr_handles_free(table, number,
                         myr_next_generation(myr_entry_generation(myr_handles_paged_entry(table, number))));
    } else {
        myr_handles_retire_sparse(table, handle);
    }
}
