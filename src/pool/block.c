#include "pool/block.h"

#include "base/cache.h"

const float MYR_ZERO_SCALE[MYR_MATRIX_FLOATS] = {[15] = 1};

static void destroy_column(myr_storage *storage, uint32_t column) {
    myr_release(storage->columns[column]);
    storage->columns[column] = NULL;
    myr_bitset_destroy(&storage->changed[column]);
}

static myr_status create_column(myr_storage *storage, const myr_layout *layout, uint32_t column) {
    storage->columns[column] = myr_alloc(storage->capacity, layout->widths[column] * sizeof(float));
    if (storage->columns[column] && myr_bitset_create(&storage->changed[column], storage->capacity) == MYR_OK)
        return MYR_OK;
    destroy_column(storage, column);
    return MYR_ERROR_OUT_OF_MEMORY;
}

myr_status myr_storage_create(myr_storage *storage, const myr_layout *layout, uint32_t capacity) {
    *storage = (myr_storage){.capacity = capacity};
    myr_status status = myr_bitset_create(&storage->holes, capacity);
    MYR_EACH_COLUMN(column, layout->in_use) {
        if (status == MYR_OK) status = create_column(storage, layout, column);
    }
    if (status != MYR_OK) myr_storage_destroy(storage);
    return status;
}

void myr_storage_destroy(myr_storage *storage) {
    for (uint32_t column = 0; column < MYR_COLUMN_COUNT; column++) destroy_column(storage, column);
    myr_bitset_destroy(&storage->holes);
}

myr_block *myr_block_create(const myr_layout *layout, uint32_t capacity) {
    myr_block *block = myr_alloc_zeroed(1, sizeof *block);
    if (block && myr_storage_create(&block->storage, layout, capacity) == MYR_OK) return block;
    myr_release(block);
    return NULL;
}

void myr_block_destroy(myr_block *block) {
    myr_caches_destroy_of_source(&block->feeds);
    myr_caches_destroy_of_source(&block->tags);
    myr_storage_destroy(&block->storage);
    myr_release(block);
}

void myr_block_adopt(myr_block *block, const myr_layout *layout, const myr_storage *storage) {
    myr_storage old = block->storage;
    block->storage = *storage;
    block->written = MYR_MIN(myr_block_written(block), storage->capacity);
    block->initialized = MYR_MIN(block->initialized, storage->capacity);
    block->exposed = false;
    MYR_EACH_COLUMN(column, layout->in_use) {
        memcpy(storage->columns[column], old.columns[column],
               (size_t)block->initialized * layout->widths[column] * sizeof(float));
        myr_bitset_merge(&block->storage.changed[column], &old.changed[column]);
    }
    myr_bitset_merge(&block->storage.holes, &old.holes);
    myr_storage_destroy(&old);
}

myr_status myr_block_add_column(myr_block *block, const myr_layout *layout, uint32_t column) {
    MYR_TRY(create_column(&block->storage, layout, column));
    myr_block_reset(block, layout, MYR_COLUMN_BIT(column), 0, block->initialized);
    return MYR_OK;
}

void myr_block_drop_column(myr_block *block, uint32_t column) {
    destroy_column(&block->storage, column);
}

void myr_block_mark_range(myr_block *block, uint32_t column, uint32_t first, uint32_t end) {
    if (block->feeds.first) myr_bitset_add_range(&block->storage.changed[column], first, end);
}

void myr_block_wipe(myr_block *block, uint32_t row) {
    myr_copy_row(myr_block_matrix(block, row), MYR_ZERO_SCALE, MYR_MATRIX_FLOATS);
    myr_block_set_handle(block, row, 0);
}

void myr_block_prefetch_holes(const myr_block *block, uint32_t count) {
    for (uint32_t row = block->holes_from; count > 0; count--, row++) {
        row = myr_bitset_next(&block->storage.holes, row);
        myr_prefetch(myr_block_matrix(block, row));
    }
}

void myr_block_wipe_holes(myr_block *block) {
    if (!block->holes_to_wipe) return;
    const myr_bitset *changed = &block->storage.changed[MYR_COLUMN_MATRIX];
    MYR_EACH_WORD(word, changed) {
        MYR_EACH_BIT(bits, changed->words[word] & block->storage.holes.words[word])
            myr_block_wipe(block, word * 64 + myr_lowest_bit(bits));
    }
    block->holes_to_wipe = false;
}

void myr_block_reset(myr_block *block, const myr_layout *layout, myr_columns columns, uint32_t first, uint32_t end) {
    MYR_EACH_COLUMN(column, columns) {
        uint32_t width = layout->widths[column];
        float *values = myr_block_row(block, layout, column, first);
        const float *initial = myr_layout_initial(layout, column);
        for (uint32_t row = first; row < end; row++, values += width) myr_copy_row(values, initial, width);
        myr_block_mark_range(block, column, first, end);
    }
}

void myr_block_initialize(myr_block *block, const myr_layout *layout, uint32_t end) {
    if (end <= block->initialized) return;
    myr_block_reset(block, layout, layout->in_use, block->initialized, end);
    block->initialized = end;
}

void myr_block_truncate(myr_block *block, const myr_layout *layout, uint32_t count) {
    if (block->hole_count) {
        MYR_EACH_ROW(row, &block->storage.holes, count, block->count) {
            myr_block_reset(block, layout, layout->in_use, row, row + 1);
            myr_bitset_remove(&block->storage.holes, row);
            block->hole_count--;
        }
    }
    myr_tags_reset(&block->tags, count, block->count);
    block->written = MYR_MAX(block->written, block->count);
    block->count = count;
}
