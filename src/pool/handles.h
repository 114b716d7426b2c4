/* The table from handles to rows.
 *
 * A handle is a generation (1 to 31) above a 25-bit entry number. That keeps it above every index, and below
 * 2^30, where JavaScript engines start to box integers. The table is paged, so growing it copies little.
 * Free entries are reused in turn, by a cursor that goes round the table: unlike a queue, that reads it in order. */
#pragma once

#include "base/bitset.h"

#include <string.h>

struct myr_block;

enum {
    MYR_ENTRY_BITS = 25,
    MYR_ENTRY_MASK = (1 << MYR_ENTRY_BITS) - 1,
    MYR_GENERATIONS = 31,
    MYR_STATE_SHIFT = 30,
    MYR_PAGE_ENTRIES = 4096,
    /* This many entries stay free, so a round takes as many adds, and a handle returns after 30 rounds. */
    MYR_QUARANTINE = 512,
    /* About as many adds: the wait of an entry that a copy or a snapshot has set back to an earlier generation. */
    MYR_DETOUR = 15000,
    /* Set forward by this many generations, an entry still needs over 10,000 adds to repeat a handle. */
    MYR_HARMLESS_SKIP = 5,
};

typedef enum myr_entry_state {
    MYR_ENTRY_LIVE,
    MYR_ENTRY_FREE,
    MYR_ENTRY_TAKEN, /* reserved for an instance that may be restored */
} myr_entry_state;

/* In a table with blocks, the address of its block follows each entry. Without, twice as many fit the cache. */
typedef struct myr_entry {
    uint32_t bits; /* state, generation and row */
} myr_entry;

/* Zeroed is empty. */
typedef struct myr_handle_table {
    MYR_ARRAY(myr_entry *) pages;
    uint32_t size, capacity;
    bool has_blocks; /* set while it is empty */
    myr_bitset free;
    myr_bitset listed; /* by the bulk removal under way */
    uint32_t free_count, cursor;
    uint32_t detour_from; /* no entry from here on has gone back to an earlier generation */
} myr_handle_table;

void myr_handles_destroy(myr_handle_table *table);
myr_status myr_handles_grow(myr_handle_table *table, uint32_t capacity);
/* The copy's live entries still point to the source's blocks. */
myr_status myr_handles_copy(myr_handle_table *table, const myr_handle_table *source);
void myr_handles_retire_all(myr_handle_table *table);
/* Adds free entries until there are `size`. */
myr_status myr_handles_extend(myr_handle_table *table, uint32_t size);
/* Prepares `table` to replace `old`: it will not soon give out the handles that `old` did. */
myr_status myr_handles_inherit(myr_handle_table *table, const myr_handle_table *old);
/* False if the handle's entry is live already. */
bool myr_handles_revive(myr_handle_table *table, myr_handle handle, struct myr_block *block, uint32_t row);
/* myr_handles_issue for `count` rows from `row` on. */
void myr_handles_issue_run(myr_handle_table *table, struct myr_block *block, uint32_t row, uint32_t count,
                           myr_handle *handles);
/* Records why `handle` is not in a table. `position` is its place in a list, or MYR_NONE. */
myr_status myr_handles_refuse(myr_handle handle, uint32_t position);

/* From one entry to the next, in entries. */
static inline size_t myr_handles_stride(const myr_handle_table *table) {
    return 1 + table->has_blocks * (sizeof(void *) / sizeof(myr_entry));
}

static inline myr_entry *myr_handles_entry(const myr_handle_table *table, myr_handle handle) {
    uint32_t number = handle & MYR_ENTRY_MASK;
    return &table->pages.items[number / MYR_PAGE_ENTRIES][number % MYR_PAGE_ENTRIES * myr_handles_stride(table)];
}

static inline myr_entry_state myr_entry_state_of(const myr_entry *entry) {
    return (myr_entry_state)(entry->bits >> MYR_STATE_SHIFT);
}

static inline void myr_entry_set_state(myr_entry *entry, myr_entry_state state) {
    entry->bits = (entry->bits & ((1U << MYR_STATE_SHIFT) - 1)) | (uint32_t)state << MYR_STATE_SHIFT;
}

static inline uint32_t myr_entry_generation(const myr_entry *entry) {
    return (entry->bits >> MYR_ENTRY_BITS) & MYR_GENERATIONS;
}

static inline uint32_t myr_entry_row(const myr_entry *entry) {
    return entry->bits & MYR_ENTRY_MASK;
}

/* Only in a table with blocks. */
static inline struct myr_block *myr_entry_block(const myr_entry *entry) {
    void *block;
    memcpy(&block, entry + 1, sizeof block);
    return block;
}

static inline void myr_entry_set_block(const myr_handle_table *table, myr_entry *entry, void *block) {
    if (table->has_blocks) memcpy(entry + 1, &block, sizeof block);
}

static inline void myr_handles_point(myr_handle_table *table, myr_handle handle, struct myr_block *block,
                                     uint32_t row) {
    myr_entry *entry = myr_handles_entry(table, handle);
    entry->bits = (entry->bits & ~(uint32_t)MYR_ENTRY_MASK) | row;
    myr_entry_set_block(table, entry, block);
}

/* The entry of `handle` if it is in that state, or NULL. */
static inline myr_entry *myr_handles_find_in(const myr_handle_table *table, myr_handle handle, myr_entry_state state) {
    if ((handle & MYR_ENTRY_MASK) >= table->size || handle >> MYR_STATE_SHIFT) return NULL;
    myr_entry *entry = myr_handles_entry(table, handle);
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

/* After this, `count` calls of myr_handles_issue cannot fail. */
static inline myr_status myr_handles_reserve(myr_handle_table *table, uint32_t count) {
    uint32_t reusable = table->free_count > MYR_QUARANTINE ? table->free_count - MYR_QUARANTINE : 0;
    if (count <= reusable + (table->capacity - table->size)) return MYR_OK;
    return myr_handles_grow(table, table->size + count - reusable);
}

static inline myr_handle myr_handle_make(uint32_t generation, uint32_t number) {
    return generation << MYR_ENTRY_BITS | number;
}

static inline myr_entry myr_entry_make(myr_entry_state state, uint32_t generation, uint32_t row) {
    return (myr_entry){(uint32_t)state << MYR_STATE_SHIFT | generation << MYR_ENTRY_BITS | row};
}

static inline uint32_t myr_next_generation(uint32_t generation) {
    return generation == MYR_GENERATIONS ? 1 : generation + 1;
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
        generation = myr_entry_generation(myr_handles_entry(table, number));
        myr_handles_claim(table, number);
        table->cursor = number + 1;
    } else {
        table->size++;
    }
    myr_entry *entry = myr_handles_entry(table, number);
    *entry = myr_entry_make(MYR_ENTRY_LIVE, generation, row);
    myr_entry_set_block(table, entry, block);
    return myr_handle_make(generation, number);
}

/* Puts an entry on the free list. `generation` is that of the next handle that it will give. */
static inline void myr_handles_free(myr_handle_table *table, uint32_t number, uint32_t generation) {
    *myr_handles_entry(table, number) = myr_entry_make(MYR_ENTRY_FREE, generation, 0);
    myr_bitset_add(&table->free, number);
    table->free_count++;
}

static inline void myr_handles_retire(myr_handle_table *table, myr_handle handle) {
    uint32_t generation = myr_entry_generation(myr_handles_entry(table, handle));
    myr_handles_free(table, handle & MYR_ENTRY_MASK, myr_next_generation(generation));
}

/* Whether `value` has the form of a handle. */
static inline bool myr_is_handle(uint32_t value) {
    return (value >> MYR_ENTRY_BITS) - 1 < MYR_GENERATIONS;
}
