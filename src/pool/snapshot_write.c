#include "base/crc32.h"
#include "pool/instances.h"
#include "pool/playback_column.h"
#include "pool/snapshot.h"

/* With no bytes it only measures. */
typedef struct writer {
    uint8_t *bytes;
    uint64_t size;
} writer;

static void put(writer *out, const void *data, size_t size) {
    if (out->bytes) memcpy(out->bytes + out->size, data, size);
    out->size += size;
}

static void put_named(writer *out, uint32_t number, const char *name) {
    uint32_t words[2] = {number, name ? (uint32_t)strlen(name) : MYR_SNAPSHOT_NO_GROUP};
    put(out, words, sizeof words);
    if (!name) return;
    put(out, name, words[1]);
    put(out, "\0\0\0", 4 - words[1] % 4);
}

/* A run is a stretch of instances of one group. Returns their number. */
static uint32_t put_runs(writer *out, const myr_pool *pool) {
    uint32_t runs = 0, instances = 0;
    MYR_EACH_BLOCK(block, pool) {
        const myr_block *next = MYR_CONTAINER(block->of_pool.next, myr_block, of_pool);
        instances += myr_block_live(block);
        if (!instances || (next && next->group == block->group)) continue;
        put_named(out, instances, block->group == pool->ungrouped ? NULL : block->group->name);
        instances = 0;
        runs++;
    }
    return runs;
}

static void put_playback(writer *out, const myr_playing *now) {
    put(out, &now->playback, sizeof now->playback);
}

static void put_pose(writer *out, const myr_playing *now) {
    if (!myr_playback_has_pose(&now->playback)) return;
    uint32_t bone_count = now->sources.skeleton->bone_count;
    put(out, &bone_count, sizeof bone_count);
    if (out->bytes) myr_pose_write_transforms(now->sources.pose, out->bytes + out->size);
    out->size += (uint64_t)bone_count * MYR_TRANSFORM_FLOATS * sizeof(float);
}

/* As they are now, so that they do not depend on the pool's clock. */
static void put_playing(writer *out, const myr_pool *pool, void (*put_one)(writer *, const myr_playing *)) {
    MYR_EACH_LIVE_RUN(run, pool->only_block) {
        for (uint32_t row = run.first; row < run.first + run.count; row++) {
            myr_playing now = myr_pool_playing(pool, row);
            put_one(out, &now);
        }
    }
}

static void put_column(writer *out, const myr_pool *pool, uint32_t column) {
    if (column == MYR_COLUMN_PLAYBACK) {
        put_playing(out, pool, put_playback);
        return;
    }
    size_t row_size = pool->layout.widths[column] * sizeof(float);
    MYR_EACH_BLOCK(block, pool) {
        MYR_EACH_LIVE_RUN(run, block)
            put(out, myr_block_row(block, &pool->layout, column, run.first), run.count * row_size);
    }
}

static bool all_rest(const myr_pool *pool) {
    const myr_playback resting = myr_playback_of((myr_action)MYR_RESTING);
    MYR_EACH_LIVE_RUN(run, pool->only_block) {
        for (uint32_t row = run.first; row < run.first + run.count; row++) {
            myr_playing now = myr_pool_playing(pool, row);
            if (!MYR_SAME_BYTES(&now.playback, &resting)) return false;
        }
    }
    return true;
}

static myr_snapshot_header put_all(writer *out, const myr_pool *pool) {
    const myr_layout *layout = &pool->layout;
    const myr_columns playbacks = MYR_COLUMN_BIT(MYR_COLUMN_PLAYBACK);
    myr_columns columns = layout->in_use & playbacks && all_rest(pool) ? layout->in_use & ~playbacks : layout->in_use;
    myr_snapshot_header header = {
        .version = myr_snapshot_version_for(columns),
        .instance_count = pool->live,
        .morph_width = myr_pool_column_width(pool, MYR_COLUMN_MORPH),
        .attribute_count = layout->attribute_count,
    };
    memcpy(header.magic, MYR_SNAPSHOT_MAGIC, sizeof header.magic);
    MYR_EACH_COLUMN(column, columns) header.optional_columns |= myr_column_row(column)->snapshot_bit;
    out->size = sizeof header;
    for (uint32_t i = 0; i < layout->attribute_count; i++)
        put_named(out, layout->widths[MYR_COLUMN_ATTRIBUTE + i], layout->attributes->names[i]);
    header.run_count = put_runs(out, pool);
    put_column(out, pool, MYR_COLUMN_HANDLE);
    MYR_EACH_COLUMN(column, columns & ~MYR_COLUMN_BIT(MYR_COLUMN_HANDLE)) put_column(out, pool, column);
    if (columns & playbacks) put_playing(out, pool, put_pose);
    header.size = (uint32_t)out->size;
    return header;
}

myr_status myr_pool_serialized_size(const myr_pool *pool, size_t *size) {
    writer measure = {0};
    put_all(&measure, pool);
    if (measure.size > MYR_SNAPSHOT_MAX_BYTES)
        return myr_fail(MYR_ERROR_OUT_OF_RANGE, "bytes in the snapshot (under 2 GiB)", (double)measure.size);
    *size = (size_t)measure.size;
    return MYR_OK;
}

static myr_status ensure_all_handles(myr_pool *pool) {
    myr_block *block = pool->only_block;
    if (!block) return MYR_OK;
    MYR_EACH_LIVE_RUN(run, block) {
        for (uint32_t row = run.first; row < run.first + run.count; row++)
            MYR_TRY(myr_pool_ensure_handles(pool, block, &(uint32_t){row}, 1));
    }
    return MYR_OK;
}

myr_status myr_pool_serialize(myr_pool *pool, uint8_t *bytes) {
    size_t size;
    MYR_TRY(myr_pool_serialized_size(pool, &size));
    MYR_TRY(ensure_all_handles(pool));
    myr_snapshot_header header = put_all(&(writer){bytes, 0}, pool);
    memcpy(bytes, &header, sizeof header);
    header.checksum = myr_crc32(bytes + MYR_SNAPSHOT_CHECKED_FROM, size - MYR_SNAPSHOT_CHECKED_FROM);
    memcpy(bytes, &header, sizeof header);
    return MYR_OK;
}
