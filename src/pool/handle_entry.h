/* The bits of a handle, and of its entry in the table.
 *
 * A handle is a generation (1 to 31) above a 25-bit entry number. That keeps it above every index, and below
 * 2^30, where JavaScript engines start to box integers. */
#pragma once

#include "base/api.h"

#include <string.h>

struct myr_block;

enum {
    MYR_ENTRY_BITS = 25,
    MYR_ENTRY_MASK = (1 << MYR_ENTRY_BITS) - 1,
    /* Rows need one bit less than entry numbers. That bit is a mark, which lasts until the handle is retired, and so
     * tells whoever keeps a handle that it has not come round to another instance. */
    MYR_ENTRY_MARK = MYR_MAX_INSTANCES,
    MYR_ENTRY_ROW_MASK = MYR_ENTRY_MARK - 1,
    MYR_GENERATIONS = 31,
    MYR_STATE_SHIFT = 30,
};

typedef enum myr_entry_state {
    MYR_ENTRY_LIVE,
    MYR_ENTRY_FREE,
    MYR_ENTRY_TAKEN, /* reserved for an instance that may be restored */
} myr_entry_state;

/* In a table with blocks, the address of its block follows each entry. Without, twice as many fit the cache. */
typedef struct myr_entry {
    uint32_t bits; /* state, generation, mark and row */
} myr_entry;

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
    return entry->bits & MYR_ENTRY_ROW_MASK;
}

static inline bool myr_entry_is_marked(const myr_entry *entry) {
    return entry->bits & MYR_ENTRY_MARK;
}

static inline void myr_entry_set_mark(myr_entry *entry, bool marked) {
    entry->bits = (entry->bits & ~(uint32_t)MYR_ENTRY_MARK) | (marked ? MYR_ENTRY_MARK : 0);
}

/* Only in a table with blocks. */
static inline struct myr_block *myr_entry_block(const myr_entry *entry) {
    void *block;
    memcpy(&block, entry + 1, sizeof block);
    return block;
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

/* Whether `value` has the form of a handle. */
static inline bool myr_is_handle(uint32_t value) {
    return (value >> MYR_ENTRY_BITS) - 1 < MYR_GENERATIONS;
}
