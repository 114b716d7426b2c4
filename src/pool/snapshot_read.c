/* Reading a snapshot: it is checked whole, then loaded into a new pool, which replaces the old one last. */
#include "base/crc32.h"
#include "pool/copy.h"
#include "pool/playback_column.h"
#include "pool/snapshot.h"

#include <math.h>

enum {
    /* This many morph weights take no more than the matrix and the handle that every row has. */
    CHEAP_MORPH_WIDTH = MYR_MATRIX_FLOATS + 1,
    SPARE_WEIGHT_BYTES = 4 << 20,
};

typedef struct reader {
    const uint8_t *bytes;
    size_t size, at;
} reader;

/* A checked snapshot. */
typedef struct contents {
    myr_snapshot_header header;
    reader runs, poses;
    myr_columns columns;
    const uint8_t *values[MYR_COLUMN_COUNT]; /* by the pool's columns, whose order may be another */
} contents;

static myr_status damaged(const char *subject, double value) {
    return myr_fail(MYR_ERROR_SNAPSHOT_DAMAGED, subject, value);
}

myr_status myr_snapshot_check_header(const myr_pool *pool, const uint8_t *bytes, size_t size) {
    myr_snapshot_header header = {0};
    if (size) memcpy(&header, bytes, MYR_MIN(size, sizeof header));
    if (memcmp(header.magic, MYR_SNAPSHOT_MAGIC, MYR_MIN(size, sizeof header.magic)) != 0) {
        return myr_fail(MYR_ERROR_SNAPSHOT_FOREIGN, "bytes given", (double)size);
    }
    if (header.version > MYR_SNAPSHOT_VERSION)
        return myr_fail(MYR_ERROR_SNAPSHOT_NEWER, "snapshot version", header.version);
    if (size < sizeof header || size < header.size)
        return myr_fail(MYR_ERROR_SNAPSHOT_CUT, "bytes given", (double)size);
    if (header.version == 0) return damaged("snapshot version", 0);
    if (size > header.size) return damaged("bytes given", (double)size);
    if (header.instance_count > size / (sizeof(myr_handle) + MYR_MATRIX_FLOATS * sizeof(float)))
        return damaged("number of instances", header.instance_count);
    if (header.instance_count > pool->max_capacity)
        return myr_fail(MYR_ERROR_MAX_CAPACITY, "instances in the snapshot", header.instance_count);
    return MYR_OK;
}

static myr_status take(reader *in, uint64_t size, const uint8_t **bytes) {
    if (size > in->size - in->at) return damaged("length of the part at byte", (double)in->at);
    *bytes = in->bytes + in->at;
    in->at += (size_t)size;
    return MYR_OK;
}

static uint32_t word_at(const uint8_t *bytes, size_t number) {
    uint32_t word;
    memcpy(&word, bytes + number * sizeof word, sizeof word);
    return word;
}

static myr_status take_named(reader *in, uint32_t *number, const char **name) {
    const uint8_t *bytes;
    MYR_TRY(take(in, 8, &bytes));
    uint32_t length = word_at(bytes, 1);
    *number = word_at(bytes, 0);
    *name = NULL;
    if (length == MYR_SNAPSHOT_NO_GROUP) return MYR_OK;
    MYR_TRY(take(in, (uint64_t)length / 4 * 4 + 4, &bytes));
    *name = (const char *)bytes;
    return bytes[length] == 0 && strlen(*name) == length ? MYR_OK : damaged("length of a name", length);
}

/* Finds the pool's column for each attribute of the snapshot. */
static myr_status match_attributes(reader *in, const myr_layout *layout, uint32_t count, uint32_t *columns) {
    static _Thread_local char unmatched[MYR_MAX_ATTRIBUTE_NAME + sizeof "size of attribute "] = "size of attribute ";
    myr_columns matched = 0;
    if (count != layout->attribute_count) return myr_fail(MYR_ERROR_SNAPSHOT_ATTRIBUTES, "number of attributes", count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t width, found = 0;
        const char *name;
        MYR_TRY(take_named(in, &width, &name));
        if (!name || strlen(name) > MYR_MAX_ATTRIBUTE_NAME) return damaged("name of attribute number", i);
        while (found < count && strcmp(layout->attributes->names[found], name) != 0) found++;
        columns[i] = MYR_COLUMN_ATTRIBUTE + found;
        if (found == count || layout->widths[columns[i]] != width || matched & MYR_COLUMN_BIT(found)) {
            memcpy(unmatched + strlen("size of attribute "), name, strlen(name) + 1);
            return myr_fail(MYR_ERROR_SNAPSHOT_ATTRIBUTES, unmatched, width);
        }
        matched |= MYR_COLUMN_BIT(found);
    }
    return MYR_OK;
}

static myr_status check_runs(reader *in, const myr_snapshot_header *header) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < header->run_count; i++) {
        uint32_t count;
        const char *group;
        MYR_TRY(take_named(in, &count, &group));
        if (!count) return damaged("length of a run", 0);
        total += count;
    }
    return total == header->instance_count ? MYR_OK : damaged("number of instances", header->instance_count);
}

static myr_status take_column(reader *in, const myr_layout *layout, uint32_t column, contents *file) {
    uint32_t width = column == MYR_COLUMN_MORPH ? file->header.morph_width : layout->widths[column];
    if (column == MYR_COLUMN_MODEL) width = 1;
    if (column == MYR_COLUMN_PLAYBACK) width = sizeof(myr_playback) / sizeof(float);
    file->columns |= MYR_COLUMN_BIT(column);
    return take(in, (uint64_t)file->header.instance_count * width * sizeof(float), &file->values[column]);
}

typedef struct saved_playback {
    myr_playback playback;
    uint32_t bone_count;
    const uint8_t *transforms;
} saved_playback;

/* That of instance `i`, whose pose, if it has one, is the next of `poses`. */
static myr_status take_playback(reader *poses, const contents *file, uint32_t i, saved_playback *saved) {
    *saved = (saved_playback){0};
    memcpy(&saved->playback, file->values[MYR_COLUMN_PLAYBACK] + i * sizeof saved->playback, sizeof saved->playback);
    if (!myr_playback_has_pose(&saved->playback)) return MYR_OK;
    MYR_TRY(take(poses, sizeof saved->bone_count, &saved->transforms));
    saved->bone_count = word_at(saved->transforms, 0);
    return take(poses, (uint64_t)saved->bone_count * MYR_TRANSFORM_FLOATS * sizeof(float), &saved->transforms);
}

/* The columns that the header announces. Attribute i stands for the snapshot's, not the pool's. */
static myr_status find_saved_columns(const myr_snapshot_header *header, myr_columns *saved) {
    uint32_t unknown = header->optional_columns;
    MYR_EACH_COLUMN(column, MYR_ALL_COLUMNS) {
        const myr_column *row = myr_column_row(column);
        bool held = row->flags & MYR_COLUMN_REQUIRED || header->optional_columns & row->snapshot_bit;
        if (myr_column_is_attribute(column)) held = column - MYR_COLUMN_ATTRIBUTE < header->attribute_count;
        if (column == MYR_COLUMN_MORPH) held = header->morph_width;
        if (held) *saved |= MYR_COLUMN_BIT(column);
        unknown &= ~row->snapshot_bit;
    }
    if (header->version < myr_snapshot_version_for(*saved)) unknown = 1;
    if (*saved & MYR_COLUMN_BIT(MYR_COLUMN_PLAYBACK) && !(*saved & MYR_COLUMN_BIT(MYR_COLUMN_MODEL))) unknown = 1;
    return unknown ? damaged("optional columns", header->optional_columns) : MYR_OK;
}

static myr_status check_contents(const myr_layout *layout, const uint8_t *bytes, size_t size, contents *file) {
    const myr_snapshot_header *header = memcpy(&file->header, bytes, sizeof file->header);
    if (header->checksum != myr_crc32(bytes + MYR_SNAPSHOT_CHECKED_FROM, size - MYR_SNAPSHOT_CHECKED_FROM))
        return damaged("checksum", header->checksum);
    myr_columns saved = 0;
    MYR_TRY(find_saved_columns(header, &saved));
    if (header->morph_width > MYR_MAX_MORPH_FLOATS) return damaged("number of morph weights", header->morph_width);
    reader in = {bytes, size, sizeof *header};
    uint32_t attributes[MYR_MAX_ATTRIBUTES] = {0};
    MYR_TRY(match_attributes(&in, layout, header->attribute_count, attributes));
    file->runs = in;
    MYR_TRY(check_runs(&in, header));
    MYR_TRY(take_column(&in, layout, MYR_COLUMN_HANDLE, file));
    MYR_EACH_COLUMN(column, saved & ~MYR_COLUMN_BIT(MYR_COLUMN_HANDLE)) {
        uint32_t in_pool = myr_column_is_attribute(column) ? attributes[column - MYR_COLUMN_ATTRIBUTE] : column;
        MYR_TRY(take_column(&in, layout, in_pool, file));
    }
    file->poses = in;
    for (uint32_t i = 0; file->values[MYR_COLUMN_PLAYBACK] && i < header->instance_count; i++)
        MYR_TRY(take_playback(&in, file, i, &(saved_playback){0}));
    if (in.at != size) return damaged("bytes given", (double)size);
    for (uint32_t i = 0; i < header->instance_count; i++) {
        myr_handle handle = word_at(file->values[MYR_COLUMN_HANDLE], i);
        if (!myr_is_handle(handle)) return damaged("handle", handle);
    }
    return MYR_OK;
}

/* A snapshot of no instances suits any pool, so this also gives it the pool's model column, or none. */
static myr_status match_models(const myr_pool *pool, contents *file) {
    const myr_columns bit = MYR_COLUMN_BIT(MYR_COLUMN_MODEL);
    uint32_t count = file->header.instance_count;
    if (count && pool->models && !(file->columns & bit)) return myr_refuse_missing_models(count);
    for (uint32_t i = 0; file->columns & bit && i < count; i++) {
        float number;
        memcpy(&number, file->values[MYR_COLUMN_MODEL] + i * sizeof number, sizeof number);
        MYR_TRY(myr_model_table_check(pool->models, "the snapshot's model", MYR_NONE, number));
    }
    if (!count) file->values[MYR_COLUMN_MODEL] = file->values[MYR_COLUMN_HANDLE];
    if (!count) file->columns &= ~MYR_COLUMN_BIT(MYR_COLUMN_PLAYBACK);
    file->columns = (file->columns & ~bit) | (pool->models ? bit : 0);
    return MYR_OK;
}

static myr_status check_values(const myr_layout *layout, const contents *file) {
    MYR_EACH_COLUMN(column, file->columns & ~MYR_COLUMN_BIT(MYR_COLUMN_HANDLE)) {
        if (myr_column_row(column)->flags & MYR_COLUMN_UNCHECKED) continue;
        uint32_t width = layout->widths[column];
        for (uint32_t i = 0, floats = file->header.instance_count * width; i < floats; i++) {
            float value;
            memcpy(&value, file->values[column] + i * sizeof value, sizeof value);
            if (!isfinite(value))
                return myr_fail_at(MYR_ERROR_SNAPSHOT_DAMAGED, myr_layout_name(layout, column), i, value);
        }
    }
    return MYR_OK;
}

static myr_status load_block(myr_pool *pool, myr_group *group, const contents *file, uint32_t count,
                             uint32_t capacity) {
    myr_block *block = myr_pool_add_block(pool, group, capacity);
    if (!block) return MYR_ERROR_OUT_OF_MEMORY;
    MYR_EACH_COLUMN(column, file->columns & ~MYR_COLUMN_BIT(MYR_COLUMN_PLAYBACK)) {
        size_t row_size = pool->layout.widths[column] * sizeof(float);
        memcpy(block->storage.columns[column], file->values[column] + pool->live * row_size, count * row_size);
    }
    block->count = block->initialized = count;
    myr_pool_count_added(pool, block, count);
    for (uint32_t row = 0; row < count; row++) {
        myr_handle handle = myr_block_handles(block)[row];
        if (!myr_handles_revive(&pool->handles, handle, block, row)) return damaged("handle", handle);
    }
    return MYR_OK;
}

/* Each run gets chunks of its own, which keeps the instances in their order. */
static myr_status load_chunks(myr_pool *pool, const contents *file) {
    reader in = file->runs;
    for (uint32_t i = 0; i < file->header.run_count; i++) {
        uint32_t left;
        const char *name;
        myr_group *group;
        MYR_TRY(take_named(&in, &left, &name));
        MYR_TRY(myr_pool_open_group(pool, name, &group));
        for (uint32_t count; left > 0; left -= count) {
            count = MYR_MIN(left, pool->block_limit);
            MYR_TRY(load_block(pool, group, file, count, count));
        }
    }
    return MYR_OK;
}

static myr_status load_playbacks(myr_pool *pool, const contents *file) {
    const myr_block *block = pool->only_block;
    myr_playback_row *rows = (myr_playback_row *)block->storage.columns[MYR_COLUMN_PLAYBACK];
    reader poses = file->poses;
    for (uint32_t row = 0; file->values[MYR_COLUMN_PLAYBACK] && row < block->count; row++) {
        saved_playback saved;
        MYR_TRY(take_playback(&poses, file, row, &saved));
        MYR_TRY(myr_pool_resume_playback(pool, (myr_model)block->storage.columns[MYR_COLUMN_MODEL][row],
                                         myr_block_handles(block)[row], &saved.playback, saved.transforms,
                                         saved.bone_count, &rows[row]));
    }
    return MYR_OK;
}

/* The capacity stays, unless a small snapshot would give a great many spare rows wide morph weights. */
static uint32_t capacity_for(const myr_pool *old, const myr_snapshot_header *header) {
    uint32_t capacity = MYR_MAX(old->capacity, header->instance_count);
    uint64_t spare_bytes = (uint64_t)(capacity - header->instance_count) * header->morph_width * sizeof(float);
    bool wide = header->morph_width > CHEAP_MORPH_WIDTH && header->morph_width > old->layout.widths[MYR_COLUMN_MORPH];
    return wide && spare_bytes > (uint64_t)header->size + SPARE_WEIGHT_BYTES ? header->instance_count : capacity;
}

static myr_status load(myr_pool *fresh, const myr_pool *old, const contents *file) {
    uint32_t count = file->header.instance_count;
    fresh->layout.in_use = file->columns;
    fresh->layout.widths[MYR_COLUMN_MORPH] = file->header.morph_width;
    fresh->layout.widths[MYR_COLUMN_PLAYBACK] =
        myr_layout_uses(&fresh->layout, MYR_COLUMN_PLAYBACK) ? MYR_PLAYBACK_ROW_FLOATS : 0;
    MYR_TRY(myr_handles_prepare(&fresh->handles, file->values[MYR_COLUMN_HANDLE], count));
    if (old->only_block) {
        MYR_TRY(load_block(fresh, fresh->ungrouped, file, count, capacity_for(old, &file->header)));
        fresh->only_block = myr_group_first_block(fresh->ungrouped);
        return load_playbacks(fresh, file);
    }
    return load_chunks(fresh, file);
}

static myr_status deserialize(myr_pool *pool, const uint8_t *bytes, size_t size, bool strict) {
    contents file = {0};
    myr_pool *fresh;
    MYR_TRY(myr_snapshot_check_header(pool, bytes, size));
    MYR_TRY(check_contents(&pool->layout, bytes, size, &file));
    MYR_TRY(match_models(pool, &file));
    if (strict) MYR_TRY(check_values(&pool->layout, &file));
    MYR_TRY(myr_pool_create_like(pool, &fresh));
    /* The two pools keep their poses in one table, which is left with those of the pool that goes. */
    myr_pool_drop_unused_poses(pool);
    myr_status status = myr_pool_replace(pool, fresh, load(fresh, pool, &file));
    myr_pool_drop_unused_poses(pool);
    return status;
}

/* Through myr_pool_column, a C program may have saved any value in any column. */
myr_status myr_pool_deserialize(myr_pool *pool, const uint8_t *bytes, size_t size) {
    return deserialize(pool, bytes, size, false);
}

myr_status myr_snapshot_load_strictly(myr_pool *pool, const uint8_t *bytes, size_t size) {
    return deserialize(pool, bytes, size, true);
}
