/* Most of a search is waiting for memory. So nodes, leaves and rows are queued and then fetched in short loops, where
 * the cache misses overlap. */
#include "spatial/tree_search.h"

enum { QUEUED_ITEMS = 64, WHOLE_LEAF = (1 << MYR_LEAF_ROWS) - 1 };

/* A node or a leaf, and the planes that cut it. */
typedef struct visit {
    uint32_t item, planes;
} visit;

typedef struct search {
    myr_tree *tree;
    const float *spheres;
    myr_box_test test;
    myr_bitset *found;
    bool packs;
    uint32_t added; /* rows, roughly */
    uint32_t row_count, visit_counts[MYR_TREE_LEVELS + 1];
    uint32_t *rows;                /* for the exact test */
    visit (*visits)[QUEUED_ITEMS]; /* by level */
} search;

static void test_queued_rows(search *s) {
    float spheres[MYR_WORD_ROWS][4];
    for (uint32_t i = 0; i < s->row_count; i++)
        memcpy(spheres[i], s->spheres + (size_t)s->rows[i] * 4, sizeof *spheres);
    MYR_EACH_BIT(bits, myr_cull_spheres(s->test.volume, *spheres, s->row_count))
        myr_bitset_add(s->found, s->rows[myr_lowest_bit(bits)]);
    s->row_count = 0;
}

static inline void queue_row(search *s, uint32_t row) {
    s->rows[s->row_count++] = row;
    if (s->row_count == MYR_WORD_ROWS) test_queued_rows(s);
}

static inline myr_packed_verdict test_leaf(const search *s, visit leaf) {
    if (!leaf.planes || !s->spheres) return (myr_packed_verdict){.touching = WHOLE_LEAF};
    if (!s->packs) return (myr_packed_verdict){.uncertain = WHOLE_LEAF};
    if (!myr_bitset_has(&s->tree->packed_leaves, leaf.item)) myr_tree_pack_leaf(s->tree, leaf.item, s->spheres);
    myr_extent box = myr_tree_box(s->tree, 0, leaf.item);
    return myr_cull_packed(s->test.volume, leaf.planes, &box, &s->tree->packed[leaf.item]);
}

/* Past this, one pass to make the summary of `found` is cheaper than keeping it up. */
static inline bool has_found_many(const search *s) {
    return s->added > s->found->word_count;
}

static void add_rows(search *s, const uint32_t *rows, uint32_t count) {
    s->added += count;
    (has_found_many(s) ? myr_bitset_add_rows_unsummarized : myr_bitset_add_rows)(s->found, rows, count);
}

static void visit_leaves(search *s, const visit *leaves, const visit *end) {
    const myr_tree *tree = s->tree;
    const myr_packed_spheres *packed = s->packs ? tree->packed : NULL;
    for (const visit *leaf = leaves; leaf < end; leaf++) {
        myr_prefetch(myr_tree_leaf_rows(tree, leaf->item));
        if (packed) myr_prefetch(packed + (leaf->planes ? leaf->item : 0));
    }
    uint32_t touching[QUEUED_ITEMS * MYR_LEAF_ROWS], count = 0;
    for (const visit *leaf = leaves; leaf < end; leaf++) {
        const uint32_t *rows = myr_tree_leaf_rows(tree, leaf->item);
        myr_packed_verdict verdict = test_leaf(s, *leaf);
        if (verdict.touching == WHOLE_LEAF) {
            memcpy(touching + count, rows, MYR_LEAF_ROWS * sizeof *rows);
            count += MYR_LEAF_ROWS;
            continue;
        }
        for (uint32_t i = 0; verdict.touching && i < MYR_LEAF_ROWS; i++) {
            touching[count] = rows[i];
            count += verdict.touching >> i & 1;
        }
        MYR_EACH_BIT(bits, verdict.uncertain) {
            if (rows[myr_lowest_bit(bits)] != MYR_NONE) queue_row(s, rows[myr_lowest_bit(bits)]);
        }
    }
    add_rows(s, touching, count);
}

/* NOLINTBEGIN(misc-no-recursion): a level at a time, down to the leaves */
static void visit_queued(search *s, uint32_t level);

static inline void queue(search *s, uint32_t level, visit next) {
    s->visits[level][s->visit_counts[level]++] = next;
    if (s->visit_counts[level] == QUEUED_ITEMS) visit_queued(s, level);
}

/* The nodes' children are at `level`. */
static void visit_nodes(search *s, uint32_t level, const visit *nodes, const visit *end) {
    const myr_box_quad *quads = myr_tree_node(s->tree, level, 0);
    for (const visit *node = nodes; node < end; node++) {
        myr_prefetch(quads[node->item].min);
        myr_prefetch(quads[node->item].max[2]);
    }
    for (const visit *node = nodes; node < end; node++) {
        myr_box_verdict verdict = myr_cull_boxes(&s->test, node->planes, &quads[node->item]);
        MYR_EACH_BIT(lanes, verdict.touching) {
            uint32_t lane = myr_lowest_bit(lanes);
            visit child = {node->item * 4 + lane, myr_cutting_planes(verdict, lane)};
            if (child.planes || !level) {
                queue(s, level, child);
                continue;
            }
            uint32_t end_leaf = MYR_MIN((child.item + 1) << (2 * level), s->tree->leaf_count);
            for (uint32_t leaf = child.item << (2 * level); leaf < end_leaf; leaf++) queue(s, 0, (visit){leaf, 0});
        }
    }
}

static void visit_queued(search *s, uint32_t level) {
    const visit *first = s->visits[level], *end = first + s->visit_counts[level];
    if (level) {
        visit_nodes(s, level - 1, first, end);
    } else {
        visit_leaves(s, first, end);
    }
    s->visit_counts[level] = 0;
}
/* NOLINTEND(misc-no-recursion) */

static void descend(search *s) {
    visit visits[MYR_TREE_LEVELS + 1][QUEUED_ITEMS];
    s->visits = visits;
    queue(s, s->tree->level_count, (visit){0, MYR_ALL_PLANES});
    for (uint32_t level = s->tree->level_count + 1; level-- > 0;) visit_queued(s, level);
    if (has_found_many(s)) myr_bitset_summarize(s->found);
    s->visits = NULL;
}

/* Without memory for the copies, the exact test answers. */
static bool can_pack(myr_tree *tree) {
    if (!tree->packed && myr_bitset_resize(&tree->packed_leaves, tree->leaf_count) == MYR_OK)
        tree->packed = myr_alloc(tree->leaf_count, sizeof *tree->packed);
    return tree->packed;
}

void myr_tree_search(myr_tree *tree, const myr_bitset *others, const float *spheres, const myr_volume *volume,
                     myr_bitset *found) {
    uint32_t rows[MYR_WORD_ROWS];
    search s = {.tree = tree, .spheres = spheres, .test = myr_box_test_of(volume), .found = found, .rows = rows};
    s.packs = volume->kind == MYR_VOLUME_CONVEX && can_pack(tree);
    descend(&s);
    MYR_EACH_WORD(word, others) {
        MYR_EACH_BIT(bits, others->words[word]) queue_row(&s, word * MYR_WORD_ROWS + myr_lowest_bit(bits));
    }
    test_queued_rows(&s);
}

void myr_tree_search_leaves(myr_tree *tree, const myr_volume *volume, myr_bitset *found) {
    descend(&(search){.tree = tree, .test = myr_box_test_of(volume), .found = found});
}
