/* A set of rows. A summary bit for each word lets a sparse set be walked in time near its size. */
#pragma once

#include "base/memory.h"

#define MYR_NONE UINT32_MAX

/* The rows that one word of a set stands for. */
enum { MYR_WORD_ROWS = 64 };
/* myr_bitset_drain may write this many rows past the last. */
enum { MYR_DRAIN_SLACK = 12 };

/* Zeroed is empty, with room for nothing. */
typedef struct myr_bitset {
    uint64_t *words;
    uint64_t *summary; /* set exactly for the words that are not zero */
    uint32_t word_count;
} myr_bitset;

myr_status myr_bitset_create(myr_bitset *set, uint32_t size);
void myr_bitset_destroy(myr_bitset *set);
/* Keeps the members that still fit. */
myr_status myr_bitset_resize(myr_bitset *set, uint32_t size);
/* Adds the members of `source` that fit. */
void myr_bitset_merge(myr_bitset *set, const myr_bitset *source);
/* Skips MYR_NONE. */
void myr_bitset_add_rows(myr_bitset *set, const uint32_t *rows, uint32_t count);
/* Quicker, but the set can then only be added to until myr_bitset_summarize, which reads all of it. */
void myr_bitset_add_rows_unsummarized(myr_bitset *set, const uint32_t *rows, uint32_t count);
void myr_bitset_summarize(myr_bitset *set);
void myr_bitset_add_range(myr_bitset *set, uint32_t first, uint32_t end);
void myr_bitset_remove_range(myr_bitset *set, uint32_t first, uint32_t end);
void myr_bitset_clear(myr_bitset *set);
uint32_t myr_bitset_count(const myr_bitset *set);
/* The first word from `word` on that has members, or MYR_NONE. */
uint32_t myr_bitset_next_word(const myr_bitset *set, uint32_t word);
/* The first row from `row` on that is not a member, or `end` if that is less. */
uint32_t myr_bitset_next_absent(const myr_bitset *set, uint32_t row, uint32_t end);
/* Writes the members in rising order, empties the set, and returns how many there were. */
uint32_t myr_bitset_drain(myr_bitset *set, uint32_t *rows);
/* Removes and writes the lowest members, up to `most`, and returns how many. None may lie below `from`. */
uint32_t myr_bitset_take(myr_bitset *set, uint32_t from, uint32_t most, uint32_t *rows);
bool myr_bitset_is_valid(const myr_bitset *set);

static inline uint64_t myr_bit(uint32_t position) {
    return (uint64_t)1 << (position % 64);
}

static inline bool myr_bitset_has(const myr_bitset *set, uint32_t row) {
    return set->words[row / 64] & myr_bit(row);
}

static inline bool myr_bitset_is_empty(const myr_bitset *set) {
    for (uint32_t word = 0; word < set->word_count; word += 64) {
        if (set->summary[word / 64]) return false;
    }
    return true;
}

static inline uint32_t myr_lowest_bit(uint64_t bits) {
    return (uint32_t)__builtin_ctzll(bits);
}

/* `bits` is not zero. Neither this nor removing has a branch, which scattered rows would often mispredict. */
static inline void myr_bitset_add_word(myr_bitset *set, uint32_t word, uint64_t bits) {
    set->words[word] |= bits;
    set->summary[word / 64] |= myr_bit(word);
}

static inline void myr_bitset_remove_word(myr_bitset *set, uint32_t word, uint64_t bits) {
    uint64_t left = set->words[word] &= ~bits;
    set->summary[word / 64] &= ~((uint64_t)!left << (word % 64));
}

static inline void myr_bitset_add(myr_bitset *set, uint32_t row) {
    myr_bitset_add_word(set, row / 64, myr_bit(row));
}

static inline void myr_bitset_remove(myr_bitset *set, uint32_t row) {
    myr_bitset_remove_word(set, row / 64, myr_bit(row));
}

/* The first member from `row` on, or MYR_NONE. */
static inline uint32_t myr_bitset_next(const myr_bitset *set, uint32_t row) {
    uint32_t word = row / 64;
    if (word >= set->word_count) return MYR_NONE;
    uint64_t rest = set->words[word] >> (row % 64);
    if (rest) return row + myr_lowest_bit(rest);
    word = myr_bitset_next_word(set, word + 1);
    return word == MYR_NONE ? MYR_NONE : word * 64 + myr_lowest_bit(set->words[word]);
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define MYR_EACH_WORD(word, set) \
    for (uint32_t word = myr_bitset_next_word(set, 0); word != MYR_NONE; word = myr_bitset_next_word(set, word + 1))
/* Runs once for each set bit of `value`. The body finds its position with myr_lowest_bit(bits). */
#define MYR_EACH_BIT(bits, value) for (uint64_t bits = (value); bits; bits &= bits - 1)
/* Walks the members in [first, end). The body may remove `row`. */
#define MYR_EACH_ROW(row, set, first, end) \
    for (uint32_t row = myr_bitset_next(set, first); row < (end); row = myr_bitset_next(set, row + 1))
/* NOLINTEND(bugprone-macro-parentheses) */
