#include "render/gpu_mesh.h"

static void release(myr_cache *cache) {
    myr_gpu_mesh *gpu_mesh = (myr_gpu_mesh *)cache;
    myr_caches_destroy_of_owner(&gpu_mesh->blocks);
    myr_caches_destroy_of_owner(&gpu_mesh->draw_ranges);
    myr_caches_destroy_of_owner(&gpu_mesh->models);
    myr_instance_buffers_release(gpu_mesh->allocator.shared);
    myr_weak_ref_destroy(gpu_mesh->pool_ref);
}

static bool shared_buffers_suffice(const myr_gpu_mesh *gpu_mesh) {
    const myr_pool *pool = gpu_mesh->pool;
    const myr_instance_buffers *shared = gpu_mesh->allocator.shared;
    if (!shared || shared->columns != myr_drawn_columns(&pool->layout) || shared->rows / 4 > pool->capacity)
        return false;
    uint32_t needed = gpu_mesh->allocator.shared_used;
    MYR_EACH_BLOCK(block, pool) {
        const myr_gpu_block *gpu_block = myr_gpu_mesh_find_block(gpu_mesh, block);
        uint32_t rows = myr_gpu_capacity(&gpu_mesh->allocator, block);
        bool placed =
            gpu_block && gpu_block->spans.count && myr_span_fits(&gpu_mesh->allocator, gpu_block->spans.items, rows);
        if (!placed) needed += rows;
    }
    return needed <= shared->rows;
}

/* Rows of the shared buffers are handed out in order and never reused; new buffers pack them again. */
static myr_status choose_shared_buffers(myr_gpu_mesh *gpu_mesh, bool interleaved) {
    const myr_pool *pool = gpu_mesh->pool;
    myr_span_allocator *allocator = &gpu_mesh->allocator;
    bool wanted = interleaved && pool->block_count > 1 && pool->capacity <= allocator->span_rows;
    /* Rounding chunks up adds a third at most, and must not be what outgrows the shared buffers. */
    bool is_tight = wanted && pool->capacity + pool->capacity / 2 > allocator->span_rows;
    allocator->chunk_rows = pool->only_block || is_tight ? 0 : pool->block_limit;
    if (wanted && shared_buffers_suffice(gpu_mesh)) return MYR_OK;
    myr_instance_buffers *shared = NULL;
    uint32_t rows = MYR_MIN(pool->capacity + pool->capacity / 2, allocator->span_rows);
    if (wanted) MYR_TRY(myr_instance_buffers_create(allocator->gpu, &pool->layout, rows, &shared));
    myr_instance_buffers_release(allocator->shared);
    allocator->shared = shared;
    allocator->shared_used = 0;
    return MYR_OK;
}

myr_status myr_gpu_mesh_update(myr_list *owner, myr_gpu *gpu, myr_mesh *mesh, const myr_view *view,
                               myr_gpu_mesh **result) {
    myr_gpu_mesh *gpu_mesh = myr_cache_ensure(sizeof *gpu_mesh, &mesh->caches, owner, release);
    if (gpu_mesh && !gpu_mesh->pool_ref) gpu_mesh->pool_ref = myr_weak_ref_create(mesh->pool);
    if (!gpu_mesh || !gpu_mesh->pool_ref) return MYR_ERROR_OUT_OF_MEMORY;
    gpu_mesh->pool = mesh->pool;
    gpu_mesh->allocator.gpu = gpu;
    gpu_mesh->allocator.layout = &mesh->pool->layout;
    if (!mesh->pool->models) myr_caches_destroy_of_owner(&gpu_mesh->models);
    bool interleaved = view->inputs.blended && (mesh->flags & MYR_SORT_INSTANCES);
    MYR_EACH(myr_gpu_block, gpu_block, gpu_mesh->blocks, feed.cache.of_owner) {
        if (!gpu_block->feed.started) myr_cache_destroy(&gpu_block->feed.cache);
    }
    /* With no block left, the pool may have been replaced by one with other attributes. */
    if (!gpu_mesh->blocks.first) {
        gpu_mesh->allocator.span_rows = myr_instance_buffers_max_rows(gpu, &mesh->pool->layout);
        MYR_TRY(choose_shared_buffers(gpu_mesh, false));
        if (!view->runs.count) interleaved = false; /* or each frame would make buffers that nothing goes into */
    }
    MYR_TRY(choose_shared_buffers(gpu_mesh, interleaved));
    MYR_EACH(myr_gpu_block, gpu_block, gpu_mesh->blocks, feed.cache.of_owner)
        MYR_TRY(myr_gpu_block_fit(&gpu_mesh->allocator, gpu_block));
    *result = gpu_mesh;
    return MYR_OK;
}

myr_status myr_gpu_mesh_upload(myr_gpu_mesh *gpu_mesh, myr_block *block, myr_gpu_block **gpu_block) {
    *gpu_block = myr_gpu_mesh_find_block(gpu_mesh, block);
    if (!*gpu_block) MYR_TRY(myr_gpu_block_create(&gpu_mesh->allocator, &gpu_mesh->blocks, block, gpu_block));
    return myr_gpu_block_upload(&gpu_mesh->allocator, *gpu_block, gpu_mesh->pool->handles.size);
}
