#include "base/bitset.h"

static inline uint32_t words_for(uint32_t bits) {
    return (bits + 63) / 64;
}

myr_status myr_bitset_create(myr_bitset *set, uint32_t size) {
    uint32_t count = words_for(size);
    uint64_t *words = myr_alloc_zeroed(count + words_for(count), sizeof *words);
    if (!words) return MYR_ERROR_OUT_OF_MEMORY;
    *set = (myr_bitset){words, words + count, count};
    return MYR_OK;
}

void myr_bitset_destroy(myr_bitset *set) {
    myr_release(set->words);
    *set = (myr_bitset){0};
}

myr_status myr_bitset_resize(myr_bitset *set, uint32_t size) {
    if (words_for(size) == set->word_count) return MYR_OK;
    myr_bitset resized;
    MYR_TRY(myr_bitset_create(&resized, size));
    myr_bitset_merge(&resized, set);
    myr_bitset_destroy(set);
    *set = resized;
    return MYR_OK;
}

uint32_t myr_bitset_next_word(const myr_bitset *set, uint32_t word) {
    for (; word < set->word_count; word = (word / 64 + 1) * 64) {
        uint64_t rest = set->summary[word / 64] >> (word % 64);
        if (rest) return word + myr_lowest_bit(rest);
    }
    return MYR_NONE;
}

uint32_t myr_bitset_next_absent(const myr_bitset *set, uint32_t row, uint32_t end) {
    for (; row < end && row / 64 < set->word_count; row = (row / 64 + 1) * 64) {
        uint64_t rest = ~set->words[row / 64] >> (row % 64);
        if (rest) return MYR_MIN(end, row + myr_lowest_bit(rest));
    }
    return MYR_MIN(row, end);
}

void myr_bitset_merge(myr_bitset *set, const myr_bitset *source) {
    MYR_EACH_WORD(word, source) {
        if (word >= set->word_count) return;
        myr_bitset_add_word(set, word, source->words[word]);
    }
}

static uint64_t bits_within(uint32_t word, uint32_t first, uint32_t end) {
    uint64_t bits = UINT64_MAX;
    if (word == first / 64) bits &= ~(myr_bit(first) - 1);
    if (word == end / 64) bits &= myr_bit(end) - 1;
    return bits;
}

void myr_bitset_add_range(myr_bitset *set, uint32_t first, uint32_t end) {
    if (first >= end) return;
    for (uint32_t word = first / 64; word < words_for(end); word++) {
        myr_bitset_add_word(set, word, bits_within(word, first, end));
    }
}

void myr_bitset_remove_range(myr_bitset *set, uint32_t first, uint32_t end) {
    if (first >= end) return;
    for (uint32_t word = myr_bitset_next_word(set, first / 64); word < words_for(end);
         word = myr_bitset_next_word(set, word + 1)) {
        myr_bitset_remove_word(set, word, bits_within(word, first, end));
    }
}

void myr_bitset_clear(myr_bitset *set) {
    myr_bitset_remove_range(set, 0, set->word_count * 64);
}

uint32_t myr_bitset_count(const myr_bitset *set) {
    uint32_t count = 0;
    MYR_EACH_WORD(word, set) count += (uint32_t)__builtin_popcountll(set->words[word]);
    return count;
}

uint32_t myr_bitset_drain(myr_bitset *set, uint32_t *rows) {
    uint32_t count = 0;
    MYR_EACH_WORD(word, set) {
        MYR_EACH_BIT(bits, set->words[word]) rows[count++] = word * 64 + myr_lowest_bit(bits);
        myr_bitset_remove_word(set, word, UINT64_MAX);
    }
    return count;
}

bool myr_bitset_is_valid(const myr_bitset *set) {
    for (uint32_t word = 0; word < set->word_count; word++) {
        if (!set->words[word] != !(set->summary[word / 64] & myr_bit(word))) return false;
    }
    return true;
}
