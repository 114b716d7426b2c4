#include "kernels/sort.h"

enum { DIGIT_BITS = 11, DIGITS = 3, BUCKETS = 1 << DIGIT_BITS, FEW_ITEMS = 96 };

/* Clearing the radix tables costs more than sorting a few items outright. */
static void insertion_sort(myr_keyed *items, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        myr_keyed item = items[i];
        uint32_t place = i;
        for (; place > 0 && items[place - 1].key > item.key; place--) items[place] = items[place - 1];
        items[place] = item;
    }
}

static inline uint32_t digit_of(uint32_t key, int digit) {
    return (key >> (digit * DIGIT_BITS)) % BUCKETS;
}

void myr_sort(myr_keyed *items, myr_keyed *spare, uint32_t count) {
    if (count <= FEW_ITEMS) {
        insertion_sort(items, count);
        return;
    }
    uint32_t places[DIGITS][BUCKETS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t key = items[i].key;
        for (int digit = 0; digit < DIGITS; digit++) places[digit][digit_of(key, digit)]++;
    }
    myr_keyed *from = items, *to = spare;
    for (int digit = 0; digit < DIGITS; digit++) {
        uint32_t *place = places[digit];
        if (place[digit_of(from[0].key, digit)] == count) continue;
        for (uint32_t bucket = 0, total = 0; bucket < BUCKETS; bucket++) {
            uint32_t size = place[bucket];
            place[bucket] = total;
            total += size;
        }
        for (uint32_t i = 0; i < count; i++) to[place[digit_of(from[i].key, digit)]++] = from[i];
        myr_keyed *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != items) memcpy(items, from, count * sizeof *items);
}
