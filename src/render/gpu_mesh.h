/* A mesh's instances on one GPU. */
#pragma once

#include "render/gpu_block.h"
#include "spatial/view.h"

typedef struct myr_gpu_mesh {
    myr_cache cache;
    myr_pool *pool;
    myr_weak_ref *pool_ref; /* for picks, which may outlast it */
    myr_span_allocator allocator;
    myr_list blocks, draw_ranges;
    myr_list models; /* its one myr_gpu_models, if the pool has models */
} myr_gpu_mesh;

/* Finds or creates the mesh's copy among those of `owner`, and fits its buffers to the pool and the view. */
myr_status myr_gpu_mesh_update(myr_list *owner, myr_gpu *gpu, myr_mesh *mesh, const myr_view *view,
                               myr_gpu_mesh **gpu_mesh);
/* Uploads what the GPU lacks of a block. */
myr_status myr_gpu_mesh_upload(myr_gpu_mesh *gpu_mesh, myr_block *block, myr_gpu_block **gpu_block);

static inline myr_gpu_block *myr_gpu_mesh_find_block(const myr_gpu_mesh *gpu_mesh, const myr_block *block) {
    return myr_feed_find(block, &gpu_mesh->blocks);
}
