/* Subsets: instances that are drawn apart from the rest of their mesh. An instance is in one at most.
 *
 * A subset keeps handles, so the pool's edits need not know of it, and it lasts through undo and snapshots. It looks
 * their rows up again after an edit, at a cost that goes by its own size and the number of chunks. A pool has subsets
 * on one mesh only. */
#pragma once

#include "spatial/view.h"

/* It has left if the entry of its handle is not marked, or if it has moved on to another subset. */
typedef struct myr_member {
    myr_handle handle;
    bool moved_on;
} myr_member;

typedef struct myr_subset {
    myr_cache cache; /* it goes with its mesh */
    myr_mesh *mesh;
    MYR_ARRAY(myr_member) members; /* by rising handle */
    uint32_t version; /* moves when it is given other instances, or loses some to another subset. Never 0 */
    /* Where the live ones are, as of `stamp`: a run for each block, all in storage order. */
    uint64_t stamp;
    myr_words rows;
    MYR_ARRAY(myr_run) runs;
    myr_extent extent; /* around their spheres */
    myr_list views;
} myr_subset;

myr_status myr_subset_create(myr_mesh *mesh, myr_subset **subset);
/* Gives its instances back to the mesh. */
void myr_subset_destroy(myr_subset *subset);
/* Takes the instances from whichever subsets have them. A handle may come twice. */
myr_status myr_subset_set_handles(myr_subset *subset, const myr_handle *handles, uint32_t count);
/* Those of its live instances. The result lasts like that of a query. */
myr_status myr_subset_handles(myr_subset *subset, myr_found *found);
myr_status myr_subset_loose_sphere(myr_subset *subset, myr_sphere *sphere);
/* Brings `rows`, `runs` and `extent` up to date. */
myr_status myr_subset_update(myr_subset *subset);

/* Brings up to date what myr_mesh_subset_rows gives. */
myr_status myr_mesh_update_subset_rows(myr_mesh *mesh);
/* The block's rows that are in any subset. NULL if there have been none. */
const myr_bitset *myr_mesh_subset_rows(const myr_mesh *mesh, const myr_block *block);

/* For what myr_mesh_subset_rows gave, which may be shorter than the block. */
static inline bool myr_is_in_subset(const myr_bitset *subset_rows, uint32_t row) {
    return subset_rows && row / MYR_WORD_ROWS < subset_rows->word_count && myr_bitset_has(subset_rows, row);
}
