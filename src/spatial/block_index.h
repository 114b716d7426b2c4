/* The spatial index over one block's spheres, kept up to date from the change feed.
 *
 * It is a tree, plus the loose rows that were added or moved far since that was built. The tree is built by the
 * first search. When too much has changed it is dropped for a flat pass, and it is built again once flat passes
 * have cost as much as a build: so it never costs much more than the better choice would have. */
#pragma once

#include "spatial/spheres.h"
#include "spatial/tree.h"

typedef struct myr_block_index {
    myr_feed feed;
    myr_spheres *spheres;
    uint32_t count;   /* rows, at the last update */
    uint32_t version; /* of the spheres, at the last update */
    bool current;
    myr_tree tree;
    myr_bitset loose;
    myr_bitset found;    /* during a search, its result */
    int64_t until_build; /* rows still to scan before a new tree has paid for itself */
} myr_block_index;

/* Finds or creates the index of the spheres among those of `owner`, and brings it up to date with them. It must be
 * destroyed along with them. */
myr_status myr_block_index_update(myr_list *owner, myr_spheres *spheres, myr_block_index **index);
/* Appends the shown rows that touch the volume to `rows`, in rising order. With NULL, all shown rows. */
myr_status myr_block_index_search(myr_block_index *index, const myr_volume *volume, myr_words *rows);
bool myr_block_index_is_valid(const myr_block_index *index);
