#include "pool/sparse_entries.h"

#include "kernels/sort.h"

uint32_t myr_sparse_entries_search(const myr_sparse_entries *entries, uint32_t number) {
    uint32_t low = 0, high = entries->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (entries->items[middle].number > number) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

myr_entry *myr_sparse_entries_find(const myr_sparse_entries *entries, uint32_t number) {
    uint32_t at = myr_sparse_entries_search(entries, number);
    return at < entries->count && entries->items[at].number == number ? entries->items[at].entry : NULL;
}

myr_status myr_sparse_entries_add(myr_sparse_entries *entries, myr_entry_numbers numbers, uint32_t least,
                                  myr_entry initial) {
    uint32_t known = entries->count, total = known;
    for (uint32_t i = 0; i < numbers.count; i++) total += myr_entry_number_at(numbers, i) >= least;
    if (total == known) return MYR_OK;
    myr_keyed *order = myr_alloc(total, 2 * sizeof *order);
    if (!order) return MYR_ERROR_OUT_OF_MEMORY;
    /* The sort is stable, so an entry that exists comes before the repeats of its number. */
    for (uint32_t i = 0; i < known; i++) order[i] = (myr_keyed){~entries->items[i].number, i};
    for (uint32_t i = 0, at = known; at < total; i++) {
        uint32_t number = myr_entry_number_at(numbers, i);
        if (number >= least) order[at++] = (myr_keyed){~number, known};
    }
    myr_sort(order, order + total, total);
    uint32_t distinct = 0;
    for (uint32_t i = 0; i < total; i++) {
        if (!distinct || order[i].key != order[distinct - 1].key) order[distinct++] = order[i];
    }
    myr_sparse_entries merged = {0};
    myr_status status = MYR_RESERVE(merged, distinct);
    if (status == MYR_OK) {
        for (const myr_keyed *item = order; item < order + distinct; item++)
            merged.items[merged.count++] =
                item->value < known ? entries->items[item->value] : (myr_sparse_entry){~item->key, {initial}};
        myr_release(entries->items);
        *entries = merged;
    }
    myr_release(order);
    return status;
}
