#include "pool/validate.h"

#define REQUIRE(condition) \
    if (!(condition)) return #condition

static bool awaits_wiping(const myr_block *block, uint32_t row) {
    return block->holes_to_wipe && myr_block_is_hole(block, row) &&
           myr_bitset_has(&block->storage.changed[MYR_COLUMN_MATRIX], row);
}

static bool has_known_model(const myr_pool *pool, const myr_block *block, uint32_t row) {
    return myr_model_table_has(pool->models, block->storage.columns[MYR_COLUMN_MODEL][row]);
}

static const char *validate_rows(const myr_pool *pool, const myr_block *block, uint32_t *handle_count) {
    for (uint32_t row = 0; row < block->initialized; row++) {
        myr_handle handle = myr_block_handles(block)[row];
        bool live = myr_block_is_live(block, row);
        if (awaits_wiping(block, row)) continue;
        REQUIRE(live || !handle);
        REQUIRE(!live || handle || pool->only_block);
        REQUIRE(!live || !pool->models || (handle && has_known_model(pool, block, row)));
        if (!handle) continue;
        const myr_entry *entry = myr_handles_find(&pool->handles, handle);
        REQUIRE(entry && myr_pool_block_of(pool, entry) == block && myr_entry_row(entry) == row);
        ++*handle_count;
    }
    MYR_EACH_ROW(row, &block->storage.holes, 0, MYR_NONE) {
        const float *matrix = myr_block_matrix(block, row);
        REQUIRE(row >= block->holes_from && row < block->count);
        if (awaits_wiping(block, row)) continue;
        for (int i = 0; i < 15; i++) REQUIRE(matrix[i] == 0);
    }
    return NULL;
}

static const char *validate_block(const myr_pool *pool, const myr_block *block, uint32_t *handle_count) {
    const myr_storage *storage = &block->storage;
    REQUIRE(block->count <= block->initialized && block->initialized <= storage->capacity);
    REQUIRE(block->written <= block->initialized);
    REQUIRE(storage->capacity <= pool->block_limit);
    REQUIRE(!block->exposed || (block->initialized == storage->capacity && !block->holes_to_wipe));
    REQUIRE(!block->awaits_compaction);
    REQUIRE(!pool->models == !myr_layout_uses(&pool->layout, MYR_COLUMN_MODEL));
    REQUIRE(myr_bitset_is_valid(&storage->holes) && myr_bitset_count(&storage->holes) == block->hole_count);
    for (uint32_t column = 0; column < MYR_COLUMN_COUNT; column++) {
        REQUIRE(!storage->columns[column] == !myr_layout_uses(&pool->layout, column));
        REQUIRE(myr_bitset_is_valid(&storage->changed[column]));
    }
    return validate_rows(pool, block, handle_count);
}

static const char *validate_group(const myr_pool *pool, const myr_group *group, uint32_t *block_count) {
    uint32_t live = 0, capacity = 0;
    bool seen_full = false;
    MYR_EACH(myr_block, block, group->blocks, of_group) {
        REQUIRE(block->group == group);
        REQUIRE(!seen_full || !myr_block_room(block));
        seen_full = !myr_block_room(block);
        live += myr_block_live(block);
        capacity += block->storage.capacity;
        ++*block_count;
    }
    REQUIRE(live == group->live && capacity == group->capacity && !group->awaits_compaction);
    REQUIRE(group == pool->ungrouped || (live > 0 && myr_groups_find(&pool->groups, group->name) == group));
    return NULL;
}

/* Takes its live entries off `handle_count`. */
static const char *validate_sparse(const myr_handle_table *table, uint32_t *handle_count) {
    const myr_sparse_entries *sparse = &table->sparse;
    uint32_t in_use = 0;
    REQUIRE(!sparse->count || (table->size && table->size == table->capacity));
    REQUIRE(table->size + sparse->count <= table->listed.word_count * 64);
    for (uint32_t i = 0; i < sparse->count; i++) {
        const myr_sparse_entry *item = &sparse->items[i];
        REQUIRE(item->number >= table->size && (i == 0 || item->number < item[-1].number));
        REQUIRE(myr_entry_generation(item->entry) > 0);
        in_use += myr_entry_state_of(item->entry) != MYR_ENTRY_FREE;
        *handle_count -= myr_entry_state_of(item->entry) == MYR_ENTRY_LIVE;
    }
    REQUIRE(in_use == table->sparse_in_use);
    return NULL;
}

static const char *validate_handles(const myr_handle_table *table, uint32_t handle_count) {
    uint32_t in_state[4] = {0};
    REQUIRE(table->size <= table->capacity && table->capacity <= table->free.word_count * 64);
    for (uint32_t number = 0; number < table->size; number++) {
        const myr_entry *entry = myr_handles_entry(table, number);
        REQUIRE(myr_entry_generation(entry) > 0);
        REQUIRE(myr_bitset_has(&table->free, number) == (myr_entry_state_of(entry) == MYR_ENTRY_FREE));
        in_state[myr_entry_state_of(entry)]++;
    }
    REQUIRE(in_state[MYR_ENTRY_LIVE] == handle_count && in_state[MYR_ENTRY_FREE] == table->free_count);
    REQUIRE(myr_bitset_count(&table->listed) == 0);
    REQUIRE(myr_bitset_is_valid(&table->free) && myr_bitset_count(&table->free) == table->free_count);
    return NULL;
}

const char *myr_pool_validate(const myr_pool *pool) {
    uint32_t live = 0, capacity = 0, blocks = 0, grouped_blocks = 0, groups = 0, handle_count = 0;
    const char *fault = validate_group(pool, pool->ungrouped, &grouped_blocks);
    for (uint32_t i = 0; i < pool->groups.bucket_count; i++) {
        for (const myr_group *group = pool->groups.buckets[i]; group && !fault; group = group->next_in_bucket) {
            fault = validate_group(pool, group, &grouped_blocks);
            groups++;
        }
    }
    MYR_EACH_BLOCK(block, pool) {
        if (!fault) fault = validate_block(pool, block, &handle_count);
        live += myr_block_live(block);
        capacity += block->storage.capacity;
        blocks++;
    }
    if (fault) return fault;
    REQUIRE(live == pool->live && capacity == pool->capacity && live <= pool->max_capacity);
    REQUIRE(blocks == pool->block_count && blocks == grouped_blocks && groups == pool->groups.count);
    REQUIRE(!pool->only_block || (blocks == 1 && groups == 0));
    REQUIRE(!pool->models || pool->only_block);
    fault = validate_sparse(&pool->handles, &handle_count);
    return fault ? fault : validate_handles(&pool->handles, handle_count);
}
