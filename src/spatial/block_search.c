#include "spatial/block_search.h"

/* What the callback of the chunk tree's pyramid is given. Each call is for one chunk. */
typedef struct chunk_source {
    myr_mesh *mesh;
    myr_status *status; /* receives a failure */
} chunk_source;

myr_status myr_mesh_enclose_block(myr_mesh *mesh, myr_block *block, myr_extent *extent) {
    myr_spheres *spheres;
    MYR_TRY(myr_mesh_update_spheres(mesh, block, &spheres));
    myr_extent_add(extent, myr_spheres_enclose(spheres));
    return MYR_OK;
}

static void enclose_chunk_spheres(const void *source, uint32_t first, uint32_t end, myr_extent *extent) {
    const chunk_source *chunks = source;
    (void)end;
    if (*chunks->status == MYR_OK)
        *chunks->status = myr_mesh_enclose_block(chunks->mesh, chunks->mesh->sphere_tree->blocks[first], extent);
}

myr_status myr_mesh_start_search(myr_mesh *mesh) {
    myr_status status = MYR_OK;
    myr_chunk_tree_update(&mesh->sphere_tree, mesh->pool);
    if (mesh->sphere_tree)
        myr_pyramid_extent(&mesh->sphere_tree->pyramid, enclose_chunk_spheres, &(chunk_source){mesh, &status});
    if (status != MYR_OK) myr_chunk_tree_destroy(&mesh->sphere_tree);
    return status;
}

myr_block *myr_mesh_next_block(myr_mesh *mesh, const myr_volume *volume, const myr_block *block) {
    myr_chunk_tree *tree = mesh->sphere_tree;
    if (!tree || !volume)
        return MYR_CONTAINER(block ? block->of_pool.next : mesh->pool->blocks.first, myr_block, of_pool);
    uint32_t next = myr_pyramid_next(&tree->pyramid, volume, block ? block->number + 1 : 0);
    return next == MYR_NONE ? NULL : tree->blocks[next];
}
