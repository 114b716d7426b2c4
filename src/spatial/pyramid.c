#include "spatial/pyramid.h"

#include <cglm/vec3.h>

enum { LEAF_BITS = 8, LEAF_ROWS = 1 << LEAF_BITS, FAN_OUT_BITS = 4, FAN_OUT = 1 << FAN_OUT_BITS };

/* A node by its place. The root is number 0, and the children of n start at n * FAN_OUT + 1. */
typedef struct place {
    uint32_t number, height, first_row;
} place;

static inline uint32_t rows_under(const myr_pyramid *pyramid, uint32_t height) {
    return 1U << (pyramid->leaf_bits + height * FAN_OUT_BITS);
}

static inline uint32_t first_leaf(uint32_t depth) {
    return ((1U << (depth * FAN_OUT_BITS)) - 1) / (FAN_OUT - 1);
}

static inline myr_pyramid_node *node_at(myr_pyramid *pyramid, uint32_t number) {
    return number ? &pyramid->nodes[number - 1] : &pyramid->root;
}

static inline place child_of(const myr_pyramid *pyramid, place parent, uint32_t child) {
    uint32_t height = parent.height - 1;
    return (place){parent.number * FAN_OUT + 1 + child, height, parent.first_row + child * rows_under(pyramid, height)};
}

static uint32_t end_row(const myr_pyramid *pyramid, place at) {
    return at.number ? MYR_MIN(at.first_row + rows_under(pyramid, at.height), pyramid->count) : pyramid->count;
}

/* Only those that have rows in use. */
static uint32_t child_count(const myr_pyramid *pyramid, place at) {
    uint32_t rows = rows_under(pyramid, at.height - 1);
    return (end_row(pyramid, at) - at.first_row + rows - 1) / rows;
}

void myr_pyramid_destroy(myr_pyramid *pyramid) {
    myr_release(pyramid->nodes);
    *pyramid = (myr_pyramid){0};
}

static myr_status allocate(myr_pyramid *pyramid, uint32_t capacity, uint16_t leaf_bits) {
    uint16_t depth = 1;
    pyramid->leaf_bits = leaf_bits;
    while (rows_under(pyramid, depth) < capacity) depth++;
    pyramid->nodes = myr_alloc_zeroed(first_leaf(depth) + ((capacity - 1) >> leaf_bits), sizeof *pyramid->nodes);
    if (!pyramid->nodes) return MYR_ERROR_OUT_OF_MEMORY;
    pyramid->depth = depth;
    pyramid->capacity = capacity;
    return MYR_OK;
}

myr_status myr_pyramid_create(myr_pyramid *pyramid, uint32_t count) {
    pyramid->count = count;
    return allocate(pyramid, count, 0);
}

void myr_pyramid_forget_leaf(myr_pyramid *pyramid, uint32_t leaf) {
    for (uint32_t number = first_leaf(pyramid->depth) + leaf;; number = (number - 1) / FAN_OUT) {
        myr_pyramid_node *node = node_at(pyramid, number);
        node->extent_known = node->reach_known = false;
        if (!number) return;
    }
}

void myr_pyramid_update(myr_pyramid *pyramid, uint32_t count, uint32_t capacity, const myr_bitset *changed) {
    if (!pyramid->nodes || capacity != pyramid->capacity) {
        myr_pyramid_destroy(pyramid);
        if (count > LEAF_ROWS) (void)allocate(pyramid, capacity, LEAF_BITS);
    } else {
        uint32_t end = MYR_MAX(count, pyramid->count);
        for (uint32_t row = MYR_MIN(count, pyramid->count); row < end; row = (row / LEAF_ROWS + 1) * LEAF_ROWS)
            myr_pyramid_forget_leaf(pyramid, row / LEAF_ROWS);
        for (uint32_t row = 0; (row = myr_bitset_next(changed, row)) < count; row = (row / LEAF_ROWS + 1) * LEAF_ROWS)
            myr_pyramid_forget_leaf(pyramid, row / LEAF_ROWS);
    }
    pyramid->count = count;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static const myr_extent *extent_under(myr_pyramid *pyramid, place at, myr_enclose_rows *enclose, const void *source) {
    myr_pyramid_node *node = node_at(pyramid, at.number);
    if (node->extent_known) return &node->extent;
    node->extent = MYR_EMPTY_EXTENT;
    node->extent_known = true;
    if (!at.height) {
        enclose(source, at.first_row, end_row(pyramid, at), &node->extent);
        return &node->extent;
    }
    for (uint32_t child = 0, count = child_count(pyramid, at); child < count; child++)
        myr_extent_add(&node->extent, extent_under(pyramid, child_of(pyramid, at, child), enclose, source));
    return &node->extent;
}

const myr_extent *myr_pyramid_extent(myr_pyramid *pyramid, myr_enclose_rows *enclose, const void *source) {
    return extent_under(pyramid, (place){.height = pyramid->depth}, enclose, source);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static uint32_t next_under(myr_pyramid *pyramid, place at, const myr_volume *volume, uint32_t from) {
    if (end_row(pyramid, at) <= from || !myr_volume_touches_extent(volume, &node_at(pyramid, at.number)->extent))
        return MYR_NONE;
    if (!at.height) return MYR_MAX(at.first_row, from);
    uint32_t found = MYR_NONE;
    for (uint32_t child = 0, count = child_count(pyramid, at); child < count && found == MYR_NONE; child++)
        found = next_under(pyramid, child_of(pyramid, at, child), volume, from);
    return found;
}

uint32_t myr_pyramid_next(myr_pyramid *pyramid, const myr_volume *volume, uint32_t from) {
    return next_under(pyramid, (place){.height = pyramid->depth}, volume, from);
}

/* By the triangle inequality, widened for myr_reach's rounding and for squares that underflow or overflow. */
static float reach_limit(const myr_pyramid_node *node, const float center[3]) {
    if (!node->reach_known) return INFINITY;
    float moved[3];
    glm_vec3_sub((float *)center, (float *)node->center, moved);
    if (moved[0] == 0 && moved[1] == 0 && moved[2] == 0) return node->reach;
    float limit = (node->reach + glm_vec3_norm(moved)) * 1.000002F + 1e-20F;
    return limit < 1e19F ? limit : INFINITY;
}

/* Visits the children that may reach farthest first, which mostly rules out the others. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static float reach_under(myr_pyramid *pyramid, place at, myr_reach_of_rows *reach, const void *source,
                         const float center[3], float least) {
    myr_pyramid_node *node = node_at(pyramid, at.number);
    if (at.height) {
        uint32_t count = child_count(pyramid, at);
        const myr_pyramid_node *children = node_at(pyramid, child_of(pyramid, at, 0).number);
        float limits[FAN_OUT];
        for (uint32_t child = 0; child < count; child++) limits[child] = reach_limit(&children[child], center);
        for (;;) {
            uint32_t farthest = 0;
            node->reach = -1;
            for (uint32_t child = 0; child < count; child++) {
                if (limits[child] > node->reach) node->reach = limits[farthest = child];
            }
            if (node->reach <= least) break;
            least = reach_under(pyramid, child_of(pyramid, at, farthest), reach, source, center, least);
            limits[farthest] = children[farthest].reach;
        }
    } else {
        node->reach = reach(source, at.first_row, end_row(pyramid, at), center);
    }
    memcpy(node->center, center, sizeof node->center);
    node->reach_known = true;
    return MYR_MAX(least, node->reach);
}

float myr_pyramid_reach(myr_pyramid *pyramid, myr_reach_of_rows *reach, const void *source, const float center[3],
                        float least) {
    if (reach_limit(&pyramid->root, center) <= least) return least;
    return reach_under(pyramid, (place){.height = pyramid->depth}, reach, source, center, MYR_MAX(least, -1));
}
