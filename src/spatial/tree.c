#include "spatial/tree.h"

#include "spatial/hilbert.h"

static const float MOST_LEAF_GROWTH = 0.5F;

/* Returns how much the box's edges grew in all. */
static float grow(myr_extent *box, const myr_extent *other) {
    float growth = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (other->min[axis] < box->min[axis]) {
            growth += box->min[axis] - other->min[axis];
            box->min[axis] = other->min[axis];
        }
        if (other->max[axis] > box->max[axis]) {
            growth += other->max[axis] - box->max[axis];
            box->max[axis] = other->max[axis];
        }
    }
    return growth;
}

static void grow_from_leaf(myr_tree *tree, uint32_t leaf, const myr_extent *extent) {
    for (uint32_t level = 0, item = leaf; level < tree->level_count; level++, item /= 4) {
        myr_extent box = myr_tree_box(tree, level, item);
        if (grow(&box, extent) == 0) return;
        myr_box_quad_set(myr_tree_node(tree, level, item), item % 4, &box);
    }
}

static void gather(const uint32_t *rows, uint32_t count, const float *spheres, float *gathered) {
    static const float absent[4] = {0, 0, 0, NAN};
    for (size_t i = 0; i < count; i++) {
        memcpy(gathered + i * 4, rows[i] == MYR_NONE ? absent : spheres + (size_t)rows[i] * 4, sizeof absent);
    }
}

static myr_status allocate(myr_tree *tree, uint32_t row_count, uint32_t shown) {
    *tree = (myr_tree){.row_count = row_count, .leaf_count = shown / MYR_LEAF_ROWS + 1};
    uint32_t node_count = 0, items = tree->leaf_count;
    do {
        tree->level_starts[tree->level_count++] = node_count;
        items = (items + 3) / 4;
        node_count += items;
    } while (items > 1);
    tree->rows = myr_alloc(tree->leaf_count, MYR_LEAF_ROWS * sizeof *tree->rows);
    tree->places = myr_alloc(row_count, sizeof *tree->places);
    tree->nodes = myr_alloc(node_count, sizeof *tree->nodes);
    if (!tree->rows || !tree->places || !tree->nodes) {
        myr_tree_destroy(tree);
        return MYR_ERROR_OUT_OF_MEMORY;
    }
    memset(tree->places, 0xFF, row_count * sizeof *tree->places);
    for (uint32_t i = 0; i < node_count * 4; i++) myr_box_quad_set(&tree->nodes[i / 4], i % 4, &MYR_EMPTY_EXTENT);
    return MYR_OK;
}

static void fill(myr_tree *tree, const myr_keyed *order, uint32_t shown, const float *spheres) {
    for (uint32_t place = 0; place < tree->leaf_count * MYR_LEAF_ROWS; place++) {
        tree->rows[place] = place < shown ? order[place].value : MYR_NONE;
        if (place < shown) tree->places[order[place].value] = place;
    }
    for (uint32_t leaf = 0; leaf < tree->leaf_count; leaf++) {
        float gathered[MYR_LEAF_ROWS * 4];
        myr_extent box = MYR_EMPTY_EXTENT;
        gather(myr_tree_leaf_rows(tree, leaf), MYR_LEAF_ROWS, spheres, gathered);
        myr_enclose_spheres(gathered, MYR_LEAF_ROWS, &box);
        grow_from_leaf(tree, leaf, &box);
    }
}

myr_status myr_tree_build(myr_tree *tree, const float *spheres, uint32_t count) {
    myr_keyed *order = myr_alloc(count, 2 * sizeof *order);
    if (!order) return MYR_ERROR_OUT_OF_MEMORY;
    uint32_t shown = 0;
    for (uint32_t row = 0; row < count; row++) {
        order[shown].value = row;
        shown += myr_sphere_is_shown(spheres + (size_t)row * 4);
    }
    myr_status status = allocate(tree, count, shown);
    if (status == MYR_OK) {
        myr_hilbert_order(order, order + count, shown, spheres);
        fill(tree, order, shown, spheres);
    }
    myr_release(order);
    return status;
}

void myr_tree_destroy(myr_tree *tree) {
    myr_release(tree->rows);
    myr_release(tree->places);
    myr_release(tree->nodes);
    myr_release(tree->packed);
    myr_bitset_destroy(&tree->packed_leaves);
    *tree = (myr_tree){0};
}

void myr_tree_remove(myr_tree *tree, uint32_t row) {
    if (row >= tree->row_count || tree->places[row] == MYR_NONE) return;
    tree->rows[tree->places[row]] = MYR_NONE;
    tree->places[row] = MYR_NONE;
}

bool myr_tree_refit(myr_tree *tree, uint32_t row, const float sphere[4]) {
    if (row >= tree->row_count || tree->places[row] == MYR_NONE) return false;
    if (myr_sphere_is_shown(sphere)) {
        uint32_t leaf = tree->places[row] / MYR_LEAF_ROWS;
        if (tree->packed) myr_bitset_remove(&tree->packed_leaves, leaf);
        myr_extent box = myr_tree_box(tree, 0, leaf), extent = MYR_EMPTY_EXTENT;
        myr_enclose_spheres(sphere, 1, &extent);
        float edges = (box.max[0] - box.min[0]) + (box.max[1] - box.min[1]) + (box.max[2] - box.min[2]);
        float growth = grow(&box, &extent);
        if (growth == 0) return true;
        if (growth < edges * MOST_LEAF_GROWTH) {
            tree->leaf_growth += growth / edges;
            grow_from_leaf(tree, leaf, &extent);
            return true;
        }
    }
    myr_tree_remove(tree, row);
    return false;
}

void myr_tree_pack_leaf(myr_tree *tree, uint32_t leaf, const float *spheres) {
    float gathered[MYR_LEAF_ROWS * 4];
    myr_extent box = myr_tree_box(tree, 0, leaf);
    gather(myr_tree_leaf_rows(tree, leaf), MYR_LEAF_ROWS, spheres, gathered);
    myr_pack_spheres(gathered, &box, &tree->packed[leaf]);
    myr_bitset_add(&tree->packed_leaves, leaf);
}

bool myr_tree_is_valid(const myr_tree *tree, const float *spheres) {
    uint32_t placed = 0;
    for (uint32_t row = 0; row < tree->row_count; row++) placed += tree->places[row] != MYR_NONE;
    for (uint32_t place = 0; place < tree->leaf_count * MYR_LEAF_ROWS; place++) {
        uint32_t row = tree->rows[place];
        if (row == MYR_NONE) continue;
        const float *sphere = spheres + (size_t)row * 4;
        if (tree->places[row] != place || !myr_sphere_is_shown(sphere)) return false;
        myr_extent extent = MYR_EMPTY_EXTENT;
        myr_enclose_spheres_scalar(sphere, 1, &extent);
        for (uint32_t level = 0, item = place / MYR_LEAF_ROWS; level < tree->level_count; level++, item /= 4) {
            myr_extent box = myr_tree_box(tree, level, item);
            if (grow(&box, &extent) != 0) return false;
        }
        placed--;
    }
    return placed == 0;
}
