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

void myr_bitset_add_rows(myr_bitset *set, const uint32_t *rows, uint32_t count) {
    myr_bitset local = *set;
    for (uint32_t i = 0; i < count; i++) {
        if (rows[i] != MYR_NONE) myr_bitset_add(&local, rows[i]);
    }
}

void myr_bitset_add_rows_unsummarized(myr_bitset *set, const uint32_t *rows, uint32_t count) {
    uint64_t *words = set->words;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < count; i++) {
        if (rows[i] != MYR_NONE) words[rows[i] / 64] |= myr_bit(rows[i]);
    }
}

void myr_bitset_summarize(myr_bitset *set) {
    for (uint32_t first = 0; first < set->word_count; first += 64) {
        uint64_t used = 0;
        for (uint32_t word = MYR_MIN(first + 64, set->word_count); word-- > first;)
            used = used << 1 | !!set->words[word];
        set->summary[first / 64] = used;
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
    const myr_bitset local = *set;
    for (uint32_t first = 0; first < local.word_count; first += 64) {
        if (!local.summary[first / 64]) continue;
        MYR_EACH_BIT(used, local.summary[first / 64]) local.words[first + myr_lowest_bit(used)] = 0;
        local.summary[first / 64] = 0;
    }
}

uint32_t myr_bitset_count(const myr_bitset *set) {
    uint32_t count = 0;
    for (uint32_t first = 0; first < set->word_count; first += 64) {
        MYR_EACH_BIT(used, set->summary[first / 64])
            count += (uint32_t)__builtin_popcountll(set->words[first + myr_lowest_bit(used)]);
    }
    return count;
}

/* Writes a fixed number at a time, since a loop that ends with the bits is mispredicted for nearly every word. */
static inline uint32_t *write_members(uint64_t bits, uint32_t first_row, uint32_t *rows) {
    uint32_t *end = rows + __builtin_popcountll(bits);
    do {
        for (int i = 0; i < MYR_DRAIN_SLACK; i++, bits &= bits - 1)
            *rows++ = first_row + (bits ? myr_lowest_bit(bits) : 64);
    } while (rows < end);
    return end;
}

uint32_t myr_bitset_drain(myr_bitset *set, uint32_t *rows) {
    const myr_bitset local = *set;
    uint32_t *end = rows;
    for (uint32_t first = 0; first < local.word_count; first += 64) {
        MYR_EACH_BIT(used, local.summary[first / 64]) {
            uint32_t word = first + myr_lowest_bit(used);
            end = write_members(local.words[word], word * 64, end);
            local.words[word] = 0;
        }
        local.summary[first / 64] = 0;
    }
    return (uint32_t)(end - rows);
}

uint32_t myr_bitset_take(myr_bitset *set, uint32_t from, uint32_t most, uint32_t *rows) {
    uint32_t count = 0;
    for (uint32_t word = from / 64; count < most && (word = myr_bitset_next_word(set, word)) != MYR_NONE; word++) {
        uint64_t left = set->words[word];
        for (; left && count < most; left &= left - 1) rows[count++] = word * 64 + myr_lowest_bit(left);
        myr_bitset_remove_word(set, word, ~left);
    }
    return count;
}

bool myr_bitset_is_valid(const myr_bitset *set) {
    for (uint32_t word = 0; word < set->word_count; word++) {
        if (!set->words[word] != !(set->summary[word / 64] & myr_bit(word))) return false;
    }
    return true;
}
