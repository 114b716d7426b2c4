#include "pool/handles.h"

static size_t entry_size(const myr_handle_table *table) {
    return myr_handles_stride(table) * sizeof(myr_entry);
}

void myr_handles_destroy(myr_handle_table *table) {
    for (uint32_t i = 0; i < table->pages.count; i++) myr_release(table->pages.items[i]);
    MYR_FREE_ARRAY(table->pages);
    myr_bitset_destroy(&table->free);
    myr_bitset_destroy(&table->listed);
    *table = (myr_handle_table){0};
}

/* The first page grows by doubling, so that a small mesh stays small. */
static myr_status grow_first_page(myr_handle_table *table, uint32_t capacity) {
    uint32_t size = 16;
    while (size < capacity && size < MYR_PAGE_ENTRIES) size *= 2;
    myr_entry *page = myr_alloc(size, entry_size(table));
    if (!page) return MYR_ERROR_OUT_OF_MEMORY;
    if (table->pages.count) {
        memcpy(page, table->pages.items[0], table->size * entry_size(table));
        myr_release(table->pages.items[0]);
    }
    table->pages.items[0] = page;
    table->pages.count = 1;
    table->capacity = size;
    return MYR_OK;
}

myr_status myr_handles_grow(myr_handle_table *table, uint32_t capacity) {
    if (capacity <= table->capacity) return MYR_OK;
    if (capacity > MYR_ENTRY_MASK + 1) return myr_fail(MYR_ERROR_OUT_OF_MEMORY, "handles needed", capacity);
    MYR_TRY(MYR_RESERVE(table->pages, (capacity + MYR_PAGE_ENTRIES - 1) / MYR_PAGE_ENTRIES));
    /* A power of two covers the whole pages, and is seldom copied. */
    uint32_t covered = 2U << (31 - __builtin_clz(MYR_MAX(capacity - 1, 1)));
    MYR_TRY(myr_bitset_resize(&table->free, covered));
    MYR_TRY(myr_bitset_resize(&table->listed, covered));
    if (table->capacity < MYR_PAGE_ENTRIES) MYR_TRY(grow_first_page(table, capacity));
    for (; table->capacity < capacity; table->capacity += MYR_PAGE_ENTRIES) {
        myr_entry *page = myr_alloc(MYR_PAGE_ENTRIES, entry_size(table));
        if (!page) return MYR_ERROR_OUT_OF_MEMORY;
        table->pages.items[table->pages.count++] = page;
    }
    return MYR_OK;
}

myr_status myr_handles_copy(myr_handle_table *table, const myr_handle_table *source) {
    MYR_TRY(myr_handles_grow(table, source->size));
    for (uint32_t first = 0; first < source->size; first += MYR_PAGE_ENTRIES) {
        uint32_t count = MYR_MIN(source->size - first, MYR_PAGE_ENTRIES);
        memcpy(myr_handles_entry(table, first), myr_handles_entry(source, first), count * entry_size(table));
    }
    table->size = source->size;
    table->free_count = source->free_count;
    table->cursor = source->cursor;
    myr_bitset_merge(&table->free, &source->free);
    return MYR_OK;
}

void myr_handles_retire_all(myr_handle_table *table) {
    for (uint32_t number = 0; table->free_count < table->size; number++) {
        if (myr_entry_state_of(myr_handles_entry(table, number)) != MYR_ENTRY_FREE) myr_handles_retire(table, number);
    }
}

myr_status myr_handles_extend(myr_handle_table *table, uint32_t size) {
    MYR_TRY(myr_handles_grow(table, size));
    /* A mesh that was saved has used these entries, most likely in their first generations. */
    while (table->size < size) myr_handles_free(table, table->size++, MYR_GENERATIONS / 2);
    return MYR_OK;
}

/* How far `entry` is past the generation before `next`, counting round. */
static uint32_t generations_ahead(const myr_entry *entry, uint32_t next) {
    return (myr_entry_generation(entry) + 1 + MYR_GENERATIONS - next) % MYR_GENERATIONS;
}

/* Moves a free entry past the generations that `before` gave out. One in use has to keep its generation, and this
 * returns whether that is an earlier one. */
static bool inherit_entry(myr_entry *entry, const myr_entry *before) {
    uint32_t next = myr_entry_generation(before);
    if (myr_entry_state_of(before) != MYR_ENTRY_FREE) next = myr_next_generation(next);
    uint32_t ahead = generations_ahead(entry, next);
    if (myr_entry_state_of(entry) != MYR_ENTRY_FREE) return ahead > MYR_HARMLESS_SKIP;
    if (!ahead || ahead > MYR_HARMLESS_SKIP) *entry = myr_entry_make(MYR_ENTRY_FREE, next, 0);
    return false;
}

/* An entry that went back to an earlier generation will repeat the later ones. To put that off, the cursor first goes
 * through a stretch of entries past all that are in use. */
static myr_status start_detour(myr_handle_table *table) {
    uint32_t start = MYR_MAX(table->size, table->detour_from);
    while (start > table->detour_from && myr_bitset_has(&table->free, start - 1)) start--;
    MYR_TRY(myr_handles_extend(table, start + MYR_DETOUR + MYR_QUARANTINE));
    table->detour_from = start;
    if (table->cursor < start || table->cursor + MYR_DETOUR > table->size) table->cursor = start;
    return MYR_OK;
}

myr_status myr_handles_inherit(myr_handle_table *table, const myr_handle_table *old) {
    MYR_TRY(myr_handles_extend(table, old->size));
    table->detour_from = old->detour_from;
    if (old->size) table->cursor = old->cursor;
    bool rewound = false;
    for (uint32_t number = 0; number < old->size; number++)
        rewound |= inherit_entry(myr_handles_entry(table, number), myr_handles_entry(old, number));
    return rewound ? start_detour(table) : MYR_OK;
}

bool myr_handles_revive(myr_handle_table *table, myr_handle handle, struct myr_block *block, uint32_t row) {
    myr_entry *entry = myr_handles_entry(table, handle);
    if (myr_entry_state_of(entry) != MYR_ENTRY_FREE) return false;
    *entry = myr_entry_make(MYR_ENTRY_LIVE, handle >> MYR_ENTRY_BITS, row);
    myr_entry_set_block(table, entry, block);
    myr_handles_claim(table, handle & MYR_ENTRY_MASK);
    return true;
}

void myr_handles_issue_run(myr_handle_table *table, struct myr_block *block, uint32_t row, uint32_t count,
                           myr_handle *handles) {
    const uint32_t end = row + count;
    while (row < end && table->free_count > MYR_QUARANTINE) *handles++ = myr_handles_issue(table, block, row++);
    while (row < end) {
        uint32_t number = table->size, in_page = MYR_MIN(end - row, MYR_PAGE_ENTRIES - number % MYR_PAGE_ENTRIES);
        myr_entry *entries = myr_handles_entry(table, number);
        if (table->has_blocks) {
            for (uint32_t i = 0; i < in_page; i++, entries += myr_handles_stride(table)) {
                *entries = myr_entry_make(MYR_ENTRY_LIVE, 1, row + i);
                myr_entry_set_block(table, entries, block);
            }
        } else {
            for (uint32_t i = 0; i < in_page; i++) entries[i] = myr_entry_make(MYR_ENTRY_LIVE, 1, row + i);
        }
        for (uint32_t i = 0; i < in_page; i++) *handles++ = myr_handle_make(1, number++);
        row += in_page;
        table->size = number;
    }
}

myr_status myr_handles_refuse(myr_handle handle, uint32_t position) {
    myr_status status = MYR_ERROR_STALE_HANDLE;
    if (handle < MYR_MAX_INSTANCES) status = MYR_ERROR_INDEX_FOR_HANDLE;
    return myr_fail_at(status, position == UINT32_MAX ? "handle" : "handles", position, handle);
}
