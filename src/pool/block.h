/* A block: equally long columns, with a record of holes and of changes.
 *
 *   0 ........ count ........ initialized ........ capacity
 *   instances and holes   written, not drawn   untouched memory
 *
 * Fresh memory is slow to touch, so rows get their defaults only when first needed. Likewise a hole is wiped
 * only when it could be seen: most are filled again before that, which spares two cache misses. */
#pragma once

#include "base/bitset.h"
#include "base/list.h"
#include "pool/layout.h"
#include "pool/tags.h"

#include <string.h>

extern const float MYR_ZERO_SCALE[MYR_MATRIX_FLOATS];

typedef struct myr_storage {
    uint32_t capacity;
    float *columns[MYR_COLUMN_COUNT];
    myr_bitset changed[MYR_COLUMN_COUNT]; /* not yet passed on to the feeds */
    myr_bitset holes;                     /* the free list; lowest first keeps refills close together */
} myr_storage;

typedef struct myr_block {
    myr_storage storage;
    uint32_t count, initialized, hole_count;
    uint32_t written;       /* rows past this and `count` have their defaults, as far as the pool has been told */
    uint32_t holes_from;    /* no hole lies below */
    uint32_t removals;      /* counts up, so that a reader can tell that rows may have changed hands */
    bool exposed;           /* a caller holds a column, so every row must stay initialized */
    bool holes_to_wipe;     /* holes among the changed matrices may not be wiped yet */
    bool awaits_compaction; /* it is in the chain for myr_pool_compact, or a shrink will empty it */
    uint32_t number;        /* its place among the pool's blocks, as of myr_pool_number_blocks */
    uint64_t last_edit;     /* of a chunk: the pool's count of edits when its rows last changed */
    struct myr_block *next_to_compact;
    struct myr_group *group;
    myr_link of_pool, of_group, by_edit;
    myr_list feeds, tags;
} myr_block;

/* Neighbouring rows of one block. */
typedef struct myr_rows {
    myr_block *block;
    uint32_t first, count;
} myr_rows;

myr_status myr_storage_create(myr_storage *storage, const myr_layout *layout, uint32_t capacity);
void myr_storage_destroy(myr_storage *storage);

myr_block *myr_block_create(const myr_layout *layout, uint32_t capacity);
void myr_block_destroy(myr_block *block);
/* Moves the rows into `storage`, which holds at least `count`, and frees the old one. */
void myr_block_adopt(myr_block *block, const myr_layout *layout, const myr_storage *storage);
myr_status myr_block_add_column(myr_block *block, const myr_layout *layout, uint32_t column);
void myr_block_drop_column(myr_block *block, uint32_t column);

void myr_block_mark_range(myr_block *block, uint32_t column, uint32_t first, uint32_t end);
/* Gives every hole a zero scale and no handle. */
void myr_block_wipe_holes(myr_block *block);
void myr_block_wipe(myr_block *block, uint32_t row);
/* Fetches the matrices of the holes that will be filled next. */
void myr_block_prefetch_holes(const myr_block *block, uint32_t count);
/* Gives the rows their defaults. */
void myr_block_reset(myr_block *block, const myr_layout *layout, myr_columns columns, uint32_t first, uint32_t end);
void myr_block_initialize(myr_block *block, const myr_layout *layout, uint32_t end);
/* Lowers the count. Holes that are cut off go back to the defaults. */
void myr_block_truncate(myr_block *block, const myr_layout *layout, uint32_t count);

static inline uint32_t myr_block_live(const myr_block *block) {
    return block->count - block->hole_count;
}

static inline uint32_t myr_block_room(const myr_block *block) {
    return block->storage.capacity - myr_block_live(block);
}

static inline float *myr_block_row(const myr_block *block, const myr_layout *layout, uint32_t column, uint32_t row) {
    return block->storage.columns[column] + (size_t)row * layout->widths[column];
}

static inline float *myr_block_matrix(const myr_block *block, uint32_t row) {
    return block->storage.columns[MYR_COLUMN_MATRIX] + (size_t)row * MYR_MATRIX_FLOATS;
}

static inline myr_handle *myr_block_handles(const myr_block *block) {
    return (myr_handle *)block->storage.columns[MYR_COLUMN_HANDLE];
}

static inline bool myr_block_is_hole(const myr_block *block, uint32_t row) {
    return block->hole_count && row < block->count && myr_bitset_has(&block->storage.holes, row);
}

static inline bool myr_block_is_live(const myr_block *block, uint32_t row) {
    return row < block->count && !myr_block_is_hole(block, row);
}

/* A new feed starts with every row changed, so marks matter only while there is one. */
static inline void myr_block_mark(myr_block *block, uint32_t column, uint32_t row) {
    if (block->feeds.first) myr_bitset_add(&block->storage.changed[column], row);
}

/* A memcpy of unknown length is a slow call in wasm. */
static inline void myr_copy_row(float *to, const float *from, uint32_t width) {
    if (width == MYR_MATRIX_FLOATS) {
        memcpy(to, from, MYR_MATRIX_FLOATS * sizeof *to);
        return;
    }
    for (uint32_t i = 0; i < width; i++) {
        memcpy(to + i, from + i, sizeof *to);
        __asm__ volatile(""); /* keeps the loop from becoming that call */
    }
}

/* bindings/mesh/RowAccess.ts does the same for matrices and colours, without a call. */
static inline void myr_block_write(myr_block *block, const myr_layout *layout, uint32_t column, uint32_t row,
                                   const float *value) {
    myr_copy_row(myr_block_row(block, layout, column, row), value, layout->widths[column]);
    myr_block_mark(block, column, row);
}

static inline void myr_block_set_handle(myr_block *block, uint32_t row, myr_handle handle) {
    myr_block_handles(block)[row] = handle;
    myr_block_mark(block, MYR_COLUMN_HANDLE, row);
}

static inline void myr_block_make_hole(myr_block *block, uint32_t row) {
    if (block->exposed) myr_block_wipe(block, row);
    block->holes_to_wipe = !block->exposed;
    if (block->tags.first) myr_tags_reset(&block->tags, row, row + 1);
    myr_bitset_add(&block->storage.changed[MYR_COLUMN_MATRIX], row);
    myr_bitset_add(&block->storage.holes, row);
    block->hole_count++;
    block->removals++;
    block->holes_from = MYR_MIN(block->holes_from, row);
}

/* The end of the rows that may differ from the defaults. */
static inline uint32_t myr_block_written(const myr_block *block) {
    return block->exposed ? block->initialized : MYR_MAX(block->count, block->written);
}

/* Takes the lowest hole, or else the row at `count`. After this and the next two, the caller writes every column. */
static inline uint32_t myr_block_claim(myr_block *block) {
    if (block->hole_count) {
        block->holes_from = myr_bitset_next(&block->storage.holes, block->holes_from);
        myr_bitset_remove(&block->storage.holes, block->holes_from);
        block->hole_count--;
        return block->holes_from;
    }
    block->initialized += block->initialized == block->count;
    return block->count++;
}

/* Takes the lowest holes, at least one and up to `most`. Writes them to `rows`, and returns how many. */
static inline uint32_t myr_block_claim_holes(myr_block *block, uint32_t most, uint32_t *rows) {
    uint32_t count = myr_bitset_take(&block->storage.holes, block->holes_from, most, rows);
    block->hole_count -= count;
    block->holes_from = rows[count - 1];
    return count;
}

/* Takes up to `most` rows from `count` on, in a block without holes. */
static inline myr_rows myr_block_claim_run(myr_block *block, uint32_t most) {
    myr_rows rows = {block, block->count, MYR_MIN(most, myr_block_room(block))};
    block->count += rows.count;
    block->initialized = MYR_MAX(block->initialized, block->count);
    return rows;
}

/* The live rows from `row` on, up to the next hole; none at the end of the block. */
static inline myr_rows myr_block_next_live(myr_block *block, uint32_t row) {
    uint32_t first = myr_bitset_next_absent(&block->storage.holes, row, block->count);
    uint32_t end = myr_bitset_next(&block->storage.holes, first);
    return (myr_rows){block, first, MYR_MIN(end, block->count) - first};
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define MYR_EACH_LIVE_RUN(run, block)                             \
    for (myr_rows run = myr_block_next_live(block, 0); run.count; \
         run = myr_block_next_live(block, run.first + run.count))
/* NOLINTEND(bugprone-macro-parentheses) */
