#include "spatial/chunk_tree.h"

enum { FEWEST_CHUNKS = 8 };

void myr_chunk_tree_destroy(myr_chunk_tree **tree) {
    if (*tree) myr_pyramid_destroy(&(*tree)->pyramid);
    myr_release(*tree);
    *tree = NULL;
}

static myr_chunk_tree *create(myr_pool *pool) {
    myr_chunk_tree *tree = myr_alloc_zeroed(1, sizeof *tree + pool->block_count * sizeof(myr_block *));
    if (!tree || myr_pyramid_create(&tree->pyramid, pool->block_count) != MYR_OK) {
        myr_release(tree);
        return NULL;
    }
    myr_pool_number_blocks(pool);
    MYR_EACH_BLOCK(block, pool) tree->blocks[block->number] = block;
    tree->edits = pool->edits;
    tree->blocks_version = pool->blocks_version;
    return tree;
}

static void forget_edited(myr_chunk_tree *tree, const myr_pool *pool) {
    for (myr_link *link = pool->blocks_by_edit.last; link; link = link->previous) {
        const myr_block *block = MYR_CONTAINER(link, myr_block, by_edit);
        if (block->last_edit <= tree->edits) break;
        myr_pyramid_forget_leaf(&tree->pyramid, block->number);
    }
    tree->edits = pool->edits;
}

void myr_chunk_tree_update(myr_chunk_tree **tree, myr_pool *pool) {
    if (*tree && (*tree)->blocks_version == pool->blocks_version) {
        forget_edited(*tree, pool);
        return;
    }
    myr_chunk_tree_destroy(tree);
    if (pool->block_count >= FEWEST_CHUNKS) *tree = create(pool);
}
