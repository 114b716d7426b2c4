/* Many instances in one call. Each checks all of its input before it changes anything. */
#include "pool/bulk.h"

#include "pool/defragment.h"
#include "pool/growth.h"
#include "pool/playback_column.h"
#include "pool/speculative_write.h"

enum { MOST_RUNS = 1024, REMOVED_TOGETHER = 256 };

/* Gathers the rows that the next items of a batch go to, and writes them a slice at a time. */
typedef struct slice_writer {
    myr_pool *pool;
    const myr_batch *batch;
    bool fresh;
    uint32_t written, waiting, run_count;
    myr_rows runs[MOST_RUNS];
} slice_writer;

static void start(slice_writer *writer, myr_pool *pool, const myr_batch *batch, bool fresh) {
    writer->pool = pool;
    writer->batch = batch;
    writer->fresh = fresh;
    writer->written = writer->waiting = writer->run_count = 0;
}

static void carry_playbacks(const slice_writer *writer) {
    const myr_batch *batch = writer->batch;
    if (writer->fresh || !(batch->fields & MYR_COLUMN_BIT(MYR_COLUMN_MODEL))) return;
    const float *models = batch->read(batch->source, MYR_COLUMN_MODEL, writer->written, writer->waiting);
    for (const myr_rows *run = writer->runs; run < writer->runs + writer->run_count; run++) {
        for (uint32_t i = 0; i < run->count; i++) myr_pool_carry_playback(writer->pool, run->first + i, *models++);
    }
}

static void flush(slice_writer *writer) {
    if (!writer->waiting) return;
    if (myr_layout_uses(&writer->pool->layout, MYR_COLUMN_PLAYBACK)) carry_playbacks(writer);
    myr_batch_write(writer->batch, &writer->pool->layout, writer->written, writer->runs, writer->run_count,
                    writer->fresh);
    uint32_t noted = writer->pool->only_block ? 1 : writer->run_count;
    for (uint32_t i = 0; i < noted; i++) myr_pool_note_edit(writer->pool, writer->runs[i].block);
    writer->written += writer->waiting;
    writer->waiting = writer->run_count = 0;
}

static inline void push(slice_writer *writer, myr_rows rows) {
    while (rows.count) {
        uint32_t taken = MYR_MIN(rows.count, MYR_SLICE_INSTANCES - writer->waiting);
        myr_rows *last = writer->run_count ? &writer->runs[writer->run_count - 1] : NULL;
        if (last && last->block == rows.block && last->first + last->count == rows.first) {
            last->count += taken;
        } else {
            writer->runs[writer->run_count++] = (myr_rows){rows.block, rows.first, taken};
        }
        rows.first += taken;
        rows.count -= taken;
        writer->waiting += taken;
        if (writer->waiting == MYR_SLICE_INSTANCES || writer->run_count == MOST_RUNS) flush(writer);
    }
}

/* This and `append` take up to `wanted` rows, give them handles, and return how many. */
static uint32_t fill_holes(slice_writer *writer, myr_block *block, uint32_t wanted, myr_handle *handles) {
    uint32_t rows[MOST_RUNS];
    uint32_t count = myr_block_claim_holes(block, MYR_MIN(wanted, MOST_RUNS), rows);
    for (uint32_t i = 0; i < count; i++) handles[i] = myr_handles_issue(&writer->pool->handles, block, rows[i]);
    for (uint32_t i = 0; i < count; i++) myr_block_set_handle(block, rows[i], handles[i]);
    for (uint32_t i = 0; i < count; i++) push(writer, (myr_rows){block, rows[i], 1});
    return count;
}

/* Takes up to `wanted` rows from the block's count on, and gives them handles. */
static myr_rows extend(myr_pool *pool, myr_block *block, uint32_t wanted, myr_handle *handles) {
    myr_rows rows = myr_block_claim_run(block, wanted);
    myr_handles_issue_run(&pool->handles, block, rows.first, rows.count, handles);
    memcpy(myr_block_handles(block) + rows.first, handles, rows.count * sizeof *handles);
    myr_block_mark_range(block, MYR_COLUMN_HANDLE, rows.first, block->count);
    return rows;
}

static uint32_t append(slice_writer *writer, myr_block *block, uint32_t wanted, myr_handle *handles) {
    myr_rows rows = extend(writer->pool, block, wanted, handles);
    push(writer, rows);
    return rows.count;
}

static myr_status add_speculatively(myr_pool *pool, const myr_batch *batch, myr_handle *handles) {
    myr_block *block = pool->only_block;
    MYR_TRY(myr_write_speculatively(pool, batch));
    for (uint32_t added = 0; added < batch->count; added += MYR_SLICE_INSTANCES)
        extend(pool, block, MYR_MIN(batch->count - added, MYR_SLICE_INSTANCES), handles + added);
    MYR_EACH_COLUMN(column, pool->layout.in_use)
        myr_block_mark_range(block, column, block->count - batch->count, block->count);
    myr_pool_count_added(pool, block, batch->count);
    return MYR_OK;
}

myr_status myr_pool_add_batch(myr_pool *pool, const myr_batch *batch, const char *group_name, myr_handle *handles) {
    myr_group *group;
    MYR_TRY(myr_batch_check_fields(batch, &pool->layout));
    if (pool->models && batch->count && !(batch->fields & MYR_COLUMN_BIT(MYR_COLUMN_MODEL)))
        return myr_refuse_missing_models(batch->count);
    MYR_TRY(myr_batch_check_models(batch, pool->models));
    if (!group_name && myr_can_write_speculatively(pool, batch)) return add_speculatively(pool, batch, handles);
    MYR_TRY(myr_batch_check_values(batch, &pool->layout, true));
    MYR_TRY(myr_pool_open_group(pool, group_name, &group));
    myr_status status =
        batch->count ? myr_pool_prepare_add(pool, group, myr_batch_columns(batch), batch->count) : MYR_OK;
    if (status != MYR_OK || !batch->count) {
        myr_pool_close_group(pool, group);
        return status;
    }
    slice_writer writer;
    start(&writer, pool, batch, true);
    for (uint32_t added = 0; added < batch->count;) {
        myr_block *block = myr_group_first_block(group);
        uint32_t wanted = MYR_MIN(batch->count - added, MYR_SLICE_INSTANCES);
        uint32_t taken = (block->hole_count ? fill_holes : append)(&writer, block, wanted, handles + added);
        myr_pool_count_added(pool, block, taken);
        added += taken;
    }
    flush(&writer);
    return MYR_OK;
}

myr_status myr_pool_update_batch(myr_pool *pool, const myr_handle *handles, const myr_batch *batch) {
    if (!handles && batch->count != pool->live) {
        return myr_fail(MYR_ERROR_OUT_OF_RANGE, "number of items (one for each instance)", batch->count);
    }
    if (handles) MYR_TRY(myr_handles_check_all(&pool->handles, handles, batch->count));
    MYR_TRY(myr_batch_check_fields(batch, &pool->layout));
    MYR_TRY(myr_batch_check_models(batch, pool->models));
    MYR_TRY(myr_batch_check_values(batch, &pool->layout, false));
    if (!batch->count) return MYR_OK;
    MYR_TRY(myr_pool_use_columns(pool, myr_batch_columns(batch)));

    slice_writer writer;
    start(&writer, pool, batch, false);
    if (handles) {
        for (uint32_t i = 0; i < batch->count; i++) {
            const myr_entry *entry = myr_handles_entry(&pool->handles, handles[i]);
            push(&writer, (myr_rows){myr_pool_block_of(pool, entry), myr_entry_row(entry), 1});
        }
    } else {
        MYR_EACH_BLOCK(block, pool) {
            MYR_EACH_LIVE_RUN(run, block) push(&writer, run);
        }
    }
    flush(&writer);
    return MYR_OK;
}

myr_status myr_pool_add_with_visible(myr_pool *pool, const myr_instance_data *data, const float *visible,
                                     const char *group, myr_handle *handles) {
    myr_arrays arrays = {data, visible, NULL};
    myr_batch batch = myr_batch_of(&arrays);
    return myr_pool_add_batch(pool, &batch, group, handles);
}

myr_status myr_pool_add_many(myr_pool *pool, const myr_instance_data *data, const char *group, myr_handle *handles) {
    return myr_pool_add_with_visible(pool, data, NULL, group, handles);
}

myr_status myr_pool_update_with_visible(myr_pool *pool, const myr_handle *handles, const myr_instance_data *data,
                                        const float *visible) {
    myr_arrays arrays = {data, visible, NULL};
    myr_batch batch = myr_batch_of(&arrays);
    return myr_pool_update_batch(pool, handles, &batch);
}

myr_status myr_pool_update_many(myr_pool *pool, const myr_handle *handles, const myr_instance_data *data) {
    return myr_pool_update_with_visible(pool, handles, data, NULL);
}

static myr_status refuse_repeat(myr_handle_table *table, const myr_handle *handles) {
    myr_bitset *listed = &table->listed;
    uint32_t i = 0;
    for (; myr_bitset_has(listed, myr_handles_place(table, handles[i])); i++)
        myr_bitset_remove(listed, myr_handles_place(table, handles[i]));
    myr_bitset_clear(listed);
    return myr_fail_at(MYR_ERROR_REPEATED, "handles", i, handles[i]);
}

static myr_status list_entries(myr_handle_table *table, const myr_handle *handles, uint32_t count) {
    myr_bitset *listed = &table->listed;
    for (uint32_t first = 0; first < count; first += REMOVED_TOGETHER) {
        uint32_t numbers[REMOVED_TOGETHER], taken = MYR_MIN(count - first, REMOVED_TOGETHER);
        for (uint32_t i = 0; i < taken; i++) numbers[i] = handles[first + i] & MYR_ENTRY_MASK;
        for (uint32_t i = 0; table->sparse.count && i < taken; i++) numbers[i] = myr_handles_place(table, numbers[i]);
        myr_bitset_add_rows(listed, numbers, taken);
    }
    return myr_bitset_count(listed) == count ? MYR_OK : refuse_repeat(table, handles);
}

/* Adds the blocks that lose instances to the chain at `to_compact`. */
static void remove_entries(myr_pool *pool, const uint32_t *numbers, uint32_t count, myr_block **to_compact) {
    myr_handle_table *table = &pool->handles;
    for (uint32_t i = 0; i < count; i++) myr_prefetch(myr_handles_entry(table, numbers[i]));
    for (uint32_t i = 0; i < count; i++) {
        myr_block *block = myr_pool_vacate(pool, myr_handles_entry(table, numbers[i]));
        myr_handles_retire(table, numbers[i]);
        if (block->awaits_compaction) continue;
        block->awaits_compaction = true;
        block->next_to_compact = *to_compact;
        *to_compact = block;
    }
}

myr_status myr_pool_remove_many(myr_pool *pool, const myr_handle *handles, uint32_t count) {
    myr_bitset *listed = &pool->handles.listed;
    MYR_TRY(myr_handles_check_all(&pool->handles, handles, count));
    MYR_TRY(list_entries(&pool->handles, handles, count));
    /* In the table's order, which misses the cache far less than the caller's. */
    myr_block *to_compact = NULL;
    uint32_t numbers[REMOVED_TOGETHER];
    for (uint32_t from = 0, taken; (taken = myr_bitset_take(listed, from, REMOVED_TOGETHER, numbers));) {
        from = numbers[taken - 1];
        for (uint32_t i = 0; pool->handles.sparse.count && i < taken; i++)
            numbers[i] = myr_handles_number(&pool->handles, numbers[i]);
        remove_entries(pool, numbers, taken, &to_compact);
    }
    myr_pool_compact(pool, to_compact);
    return MYR_OK;
}

uint32_t myr_pool_remove_group(myr_pool *pool, const char *name) {
    myr_group *group = name ? myr_groups_find(&pool->groups, name) : NULL;
    if (!group) return 0;
    uint32_t removed = group->live;
    MYR_EACH(myr_block, block, group->blocks, of_group) {
        myr_pool_retire_handles(pool, block);
        myr_pool_drop_block(pool, block);
    }
    myr_pool_close_group(pool, group);
    return removed;
}
