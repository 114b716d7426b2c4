#include "pool/handles.h"

enum {
    MOST_ENTRIES = MYR_ENTRY_MASK + 1,
    /* For an entry that a saved mesh has used, most likely in its first generations. */
    UNKNOWN_GENERATION = MYR_GENERATIONS / 2,
    /* A snapshot gets pages for up to this many entries an instance: two to four times the bytes of its matrix. */
    PAGED_PER_HANDLE = 32,
};

static size_t entry_size(const myr_handle_table *table) {
    return myr_handles_stride(table) * sizeof(myr_entry);
}

void myr_handles_destroy(myr_handle_table *table) {
    for (uint32_t i = 0; i < table->pages.count; i++) myr_release(table->pages.items[i]);
    MYR_FREE_ARRAY(table->pages);
    MYR_FREE_ARRAY(table->sparse);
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

static myr_status add_page(myr_handle_table *table) {
    myr_entry *page = myr_alloc(MYR_PAGE_ENTRIES, entry_size(table));
    if (!page) return MYR_ERROR_OUT_OF_MEMORY;
    table->pages.items[table->pages.count++] = page;
    table->capacity += MYR_PAGE_ENTRIES;
    return MYR_OK;
}

/* Fills the unused end of the pages, with the sparse entries that belong there and free ones between them. */
static void take_over_sparse(myr_handle_table *table) {
    myr_sparse_entries *sparse = &table->sparse;
    while (sparse->count && table->size < table->capacity) {
        const myr_sparse_entry *lowest = &sparse->items[sparse->count - 1];
        uint32_t number = table->size++;
        if (lowest->number != number) {
            myr_handles_free(table, number, UNKNOWN_GENERATION);
            continue;
        }
        if (myr_entry_state_of(lowest->entry) == MYR_ENTRY_FREE) {
            myr_handles_free(table, number, myr_entry_generation(lowest->entry));
        } else {
            memcpy(myr_handles_paged_entry(table, number), lowest->entry, entry_size(table));
            table->sparse_in_use--;
        }
        if (!--sparse->count) MYR_FREE_ARRAY(*sparse);
    }
}

static myr_status grow(myr_handle_table *table, uint32_t capacity) {
    if (capacity <= table->capacity) return MYR_OK;
    if (capacity > MOST_ENTRIES) return myr_fail(MYR_ERROR_OUT_OF_MEMORY, "handles needed", capacity);
    MYR_TRY(MYR_RESERVE(table->pages, (capacity + MYR_PAGE_ENTRIES - 1) / MYR_PAGE_ENTRIES));
    /* A power of two covers the whole pages, and is seldom copied. */
    uint32_t covered = 2U << (31 - __builtin_clz(MYR_MAX(capacity - 1, 1)));
    MYR_TRY(myr_bitset_resize(&table->free, covered));
    MYR_TRY(myr_bitset_resize(&table->listed, MYR_MAX(covered, MYR_WORD_ROWS) + table->sparse.count));
    while (table->capacity < capacity) {
        MYR_TRY(table->capacity < MYR_PAGE_ENTRIES ? grow_first_page(table, capacity) : add_page(table));
        take_over_sparse(table);
    }
    return MYR_OK;
}

myr_status myr_handles_make_room(myr_handle_table *table, uint32_t count) {
    /* Sparse entries may take some of the new room. */
    for (uint32_t room; (room = myr_handles_room(table)) < count;) MYR_TRY(grow(table, table->capacity + count - room));
    return MYR_OK;
}

/* Adds free entries until the pages hold at least `size`. */
static myr_status extend(myr_handle_table *table, uint32_t size) {
    MYR_TRY(grow(table, size));
    while (table->size < size) myr_handles_free(table, table->size++, UNKNOWN_GENERATION);
    return MYR_OK;
}

/* Gives the table an entry for each number: in the pages below `size`, and a sparse one from there on. */
static myr_status cover(myr_handle_table *table, uint32_t size, myr_entry_numbers numbers) {
    const myr_entry unknown = myr_entry_make(MYR_ENTRY_FREE, UNKNOWN_GENERATION, 0);
    MYR_TRY(extend(table, size));
    MYR_TRY(myr_sparse_entries_add(&table->sparse, numbers, table->size, unknown));
    take_over_sparse(table);
    return table->sparse.count ? myr_bitset_resize(&table->listed, table->capacity + table->sparse.count) : MYR_OK;
}

myr_status myr_handles_prepare(myr_handle_table *table, const void *handles, uint32_t count) {
    const myr_entry_numbers numbers = {handles, count, sizeof(myr_handle)};
    /* A size of 0 would say that there are no handles. */
    uint32_t limit = MYR_PAGE_ENTRIES + count * PAGED_PER_HANDLE, size = count > 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number = myr_entry_number_at(numbers, i);
        if (number < limit) size = MYR_MAX(size, number + 1);
    }
    return cover(table, size, numbers);
}

myr_status myr_handles_copy(myr_handle_table *table, const myr_handle_table *source) {
    const myr_sparse_entries *sparse = &source->sparse;
    MYR_TRY(grow(table, source->size));
    for (uint32_t first = 0; first < source->size; first += MYR_PAGE_ENTRIES) {
        uint32_t count = MYR_MIN(source->size - first, MYR_PAGE_ENTRIES);
        memcpy(myr_handles_paged_entry(table, first), myr_handles_paged_entry(source, first),
               count * entry_size(table));
    }
    table->size = source->size;
    table->free_count = source->free_count;
    table->cursor = source->cursor;
    myr_bitset_merge(&table->free, &source->free);
    if (!sparse->count) return MYR_OK;
    myr_sparse_entry *items = myr_duplicate(sparse->items, sparse->count, sizeof *items);
    if (!items) return MYR_ERROR_OUT_OF_MEMORY;
    table->sparse = (myr_sparse_entries){items, sparse->count, sparse->count};
    table->sparse_in_use = source->sparse_in_use;
    return myr_bitset_resize(&table->listed, table->capacity + sparse->count);
}

static void retire_sparse(myr_handle_table *table, myr_entry *entry) {
    *entry = myr_entry_make(MYR_ENTRY_FREE, myr_next_generation(myr_entry_generation(entry)), 0);
    table->sparse_in_use--;
}

void myr_handles_retire_sparse(myr_handle_table *table, myr_handle handle) {
    retire_sparse(table, myr_handles_entry(table, handle));
}

void myr_handles_retire_all(myr_handle_table *table) {
    for (uint32_t number = 0; table->free_count < table->size; number++) {
        const myr_entry *entry = myr_handles_paged_entry(table, number);
        if (myr_entry_state_of(entry) != MYR_ENTRY_FREE)
            myr_handles_free(table, number, myr_next_generation(myr_entry_generation(entry)));
    }
    for (myr_sparse_entry *item = table->sparse.items; table->sparse_in_use; item++) {
        if (myr_entry_state_of(item->entry) != MYR_ENTRY_FREE) retire_sparse(table, item->entry);
    }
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
    if (myr_entry_state_of(entry) != MYR_ENTRY_FREE) {
        myr_entry_set_mark(entry, !ahead && myr_entry_is_marked(before));
        return ahead > MYR_HARMLESS_SKIP;
    }
    if (!ahead || ahead > MYR_HARMLESS_SKIP) *entry = myr_entry_make(MYR_ENTRY_FREE, next, 0);
    return false;
}

/* Of the stretch that delay_rewound_entries sends the cursor through. Sparse entries in use may lie in it. */
static uint32_t delay_length(const myr_handle_table *table) {
    return MYR_REWIND_DELAY + MYR_QUARANTINE + table->sparse_in_use;
}

/* An entry that went back to an earlier generation will repeat the later ones. To put that off, the cursor first goes
 * through a stretch of entries past all that are in use. */
static myr_status delay_rewound_entries(myr_handle_table *table) {
    uint32_t start = MYR_MAX(table->size, table->rewound_end);
    while (start > table->rewound_end && myr_bitset_has(&table->free, start - 1)) start--;
    MYR_TRY(extend(table, MYR_MIN(start + delay_length(table), MOST_ENTRIES)));
    table->rewound_end = start;
    if (table->cursor < start || table->cursor + MYR_REWIND_DELAY > table->size) table->cursor = start;
    return MYR_OK;
}

myr_status myr_handles_inherit(myr_handle_table *table, const myr_handle_table *old) {
    MYR_TRY(
        cover(table, old->size, (myr_entry_numbers){old->sparse.items, old->sparse.count, sizeof(myr_sparse_entry)}));
    table->rewound_end = old->rewound_end;
    if (old->size) table->cursor = old->cursor;
    bool rewound = false;
    for (uint32_t number = 0; number < old->size; number++)
        rewound |= inherit_entry(myr_handles_paged_entry(table, number), myr_handles_paged_entry(old, number));
    /* The stretch that delays reuse must hold no sparse entry that went back, so it starts past one, and may then meet
     * the next. A long chain of them would bring pages for all numbers, so this stops at what a snapshot may cost. */
    const uint32_t limit = table->size + delay_length(table) + table->sparse_in_use * PAGED_PER_HANDLE;
    for (uint32_t i = old->sparse.count; i-- > 0;) {
        const myr_sparse_entry *before = &old->sparse.items[i];
        if (!inherit_entry(myr_handles_entry(table, before->number), before->entry)) continue;
        rewound = true;
        if (before->number < MYR_MIN(table->size + delay_length(table), limit))
            MYR_TRY(extend(table, before->number + 1));
    }
    return rewound ? delay_rewound_entries(table) : MYR_OK;
}

bool myr_handles_revive(myr_handle_table *table, myr_handle handle, struct myr_block *block, uint32_t row) {
    myr_entry *entry = myr_handles_entry(table, handle);
    if (myr_entry_state_of(entry) != MYR_ENTRY_FREE) return false;
    *entry = myr_entry_make(MYR_ENTRY_LIVE, handle >> MYR_ENTRY_BITS, row);
    myr_entry_set_block(table, entry, block);
    if (myr_handles_is_paged(table, handle)) {
        myr_handles_claim(table, handle & MYR_ENTRY_MASK);
    } else {
        table->sparse_in_use++;
    }
    return true;
}

void myr_handles_issue_run(myr_handle_table *table, struct myr_block *block, uint32_t row, uint32_t count,
                           myr_handle *handles) {
    const uint32_t end = row + count;
    while (row < end && table->free_count > MYR_QUARANTINE) *handles++ = myr_handles_issue(table, block, row++);
    while (row < end) {
        uint32_t number = table->size, in_page = MYR_MIN(end - row, MYR_PAGE_ENTRIES - number % MYR_PAGE_ENTRIES);
        myr_entry *entries = myr_handles_paged_entry(table, number);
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

uint32_t myr_handles_place(const myr_handle_table *table, myr_handle handle) {
    uint32_t number = handle & MYR_ENTRY_MASK;
    return number < table->size ? number : table->size + myr_sparse_entries_search(&table->sparse, number);
}

uint32_t myr_handles_number(const myr_handle_table *table, uint32_t place) {
    return place < table->size ? place : table->sparse.items[place - table->size].number;
}

myr_status myr_handles_refuse(myr_handle handle, uint32_t position) {
    myr_status status = MYR_ERROR_STALE_HANDLE;
    if (handle < MYR_MAX_INSTANCES) status = MYR_ERROR_INDEX_FOR_HANDLE;
    return myr_fail_at(status, position == MYR_NONE ? "handle" : "handles", position, handle);
}
