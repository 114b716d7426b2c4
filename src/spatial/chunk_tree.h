/* A pyramid with a leaf for each chunk of a pool, so that bounds and searches do not visit every chunk. */
#pragma once

#include "pool/pool.h"
#include "spatial/pyramid.h"

typedef struct myr_chunk_tree {
    myr_pyramid pyramid;
    uint64_t edits; /* this and the next are the pool's, at the last update */
    uint32_t blocks_version;
    myr_block *blocks[]; /* the pyramid's rows, in the pool's order */
} myr_chunk_tree;

/* Makes `*tree` forget the chunks that were edited, or builds it anew. It is NULL for a pool of few chunks, and when
 * memory is exhausted: the caller then visits them all. */
void myr_chunk_tree_update(myr_chunk_tree **tree, myr_pool *pool);
/* Leaves `*tree` NULL, as it may already be. */
void myr_chunk_tree_destroy(myr_chunk_tree **tree);
