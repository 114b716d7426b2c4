#include "render/geometry_buffers.h"

typedef struct geometry_copy {
    myr_cache cache;
    myr_geometry_buffers *buffers;
    uint32_t first_vertex, vertex_count, first_index, index_count; /* the counts are 0 until the space is taken */
    bool wanted, uploaded;
} geometry_copy;

/* The bytes stay until the next frame, so a pick can still replay the last. */
static void release(myr_cache *cache) {
    const geometry_copy *copy = (geometry_copy *)cache;
    myr_free_ranges_give(copy->buffers->vertex_ranges, copy->first_vertex, copy->vertex_count);
    myr_free_ranges_give(copy->buffers->index_ranges, copy->first_index, copy->index_count);
}

static geometry_copy *find(const myr_geometry_buffers *buffers, const myr_geometry *geometry) {
    return geometry ? myr_cache_find(&geometry->model_caches, &buffers->copies) : NULL;
}

static void drop_others(myr_geometry_buffers *buffers, myr_geometry *const *geometries, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        geometry_copy *copy = find(buffers, geometries[i]);
        if (copy) copy->wanted = true;
    }
    MYR_EACH(geometry_copy, copy, buffers->copies, cache.of_owner) {
        bool wanted = copy->wanted;
        copy->wanted = false;
        if (!wanted) myr_cache_destroy(&copy->cache);
    }
}

static myr_status check_room(const myr_free_ranges *ranges, uint32_t count, size_t most, const char *subject) {
    if (myr_free_ranges_fit(ranges, count, (uint32_t)most)) return MYR_OK;
    return myr_fail(MYR_ERROR_GPU_LIMIT, subject, (double)ranges->end + count);
}

static myr_status take_space(myr_geometry_buffers *buffers, const myr_gpu *gpu, myr_geometry *geometry) {
    uint32_t vertices = geometry->vertex_count, indices = geometry->triangle_count * 3;
    MYR_TRY(check_room(buffers->vertex_ranges, vertices, gpu->max_buffer_bytes / sizeof(myr_vertex),
                       "number of vertices of one mesh's models"));
    MYR_TRY(check_room(buffers->index_ranges, indices, gpu->max_buffer_bytes / sizeof(uint32_t),
                       "number of indices of one mesh's models"));
    geometry_copy *copy = myr_cache_create(sizeof *copy, &geometry->model_caches, &buffers->copies, release);
    if (!copy) return MYR_ERROR_OUT_OF_MEMORY;
    copy->buffers = buffers;
    myr_status status = myr_free_ranges_take(buffers->vertex_ranges, vertices, &copy->first_vertex);
    if (status == MYR_OK) {
        copy->vertex_count = vertices;
        status = myr_free_ranges_take(buffers->index_ranges, indices, &copy->first_index);
    }
    if (status == MYR_OK) {
        copy->index_count = indices;
    } else {
        myr_cache_destroy(&copy->cache);
    }
    return status;
}

static myr_status place_new(myr_geometry_buffers *buffers, const myr_gpu *gpu, myr_geometry *const *geometries,
                            uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (geometries[i] && !find(buffers, geometries[i])) MYR_TRY(take_space(buffers, gpu, geometries[i]));
    }
    return MYR_OK;
}

/* At the GPU's limit, what does not fit between the others may fit once all are packed again. */
static myr_status place_all(myr_geometry_buffers *buffers, const myr_gpu *gpu, myr_geometry *const *geometries,
                            uint32_t count) {
    myr_status status = place_new(buffers, gpu, geometries, count);
    bool has_gaps = buffers->vertex_ranges->gaps.count || buffers->index_ranges->gaps.count;
    if (status != MYR_ERROR_GPU_LIMIT || !has_gaps) return status;
    myr_caches_destroy_of_owner(&buffers->copies);
    return place_new(buffers, gpu, geometries, count);
}

/* WebGL2 has no base vertex, so the indices count from the start of the buffer. */
static myr_status upload(const myr_geometry_buffers *buffers, const myr_geometry *geometry, geometry_copy *copy) {
    uint32_t *indices = myr_alloc(copy->index_count, sizeof *indices);
    if (!indices) return MYR_ERROR_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < copy->index_count; i++) indices[i] = geometry->indices[i] + copy->first_vertex;
    myr_upload(buffers->vertices, copy->first_vertex * sizeof(myr_vertex), geometry->vertices,
               copy->vertex_count * sizeof(myr_vertex));
    myr_upload(buffers->indices, copy->first_index * sizeof *indices, indices, copy->index_count * sizeof *indices);
    myr_release(indices);
    copy->uploaded = true;
    return MYR_OK;
}

static myr_status fit(myr_gpu *gpu, myr_resource_kind kind, size_t bytes, myr_resource **buffer) {
    if (!bytes) myr_resource_destroy(buffer);
    return myr_buffer_reserve(gpu, kind, bytes, buffer);
}

myr_status myr_geometry_buffers_update(myr_geometry_buffers *buffers, myr_gpu *gpu, myr_geometry *const *geometries,
                                       uint32_t count, uint32_t *first_indices) {
    if (!buffers->vertex_ranges) MYR_TRY(myr_free_ranges_create(NULL, &buffers->vertex_ranges));
    if (!buffers->index_ranges) MYR_TRY(myr_free_ranges_create(NULL, &buffers->index_ranges));
    drop_others(buffers, geometries, count);
    MYR_TRY(place_all(buffers, gpu, geometries, count));
    MYR_TRY(fit(gpu, MYR_RESOURCE_VERTICES, buffers->vertex_ranges->end * sizeof(myr_vertex), &buffers->vertices));
    MYR_TRY(fit(gpu, MYR_RESOURCE_INDICES, buffers->index_ranges->end * sizeof(uint32_t), &buffers->indices));
    for (uint32_t i = 0; i < count; i++) {
        geometry_copy *copy = find(buffers, geometries[i]);
        if (copy && !copy->uploaded) MYR_TRY(upload(buffers, geometries[i], copy));
        first_indices[i] = copy ? copy->first_index : 0;
    }
    return MYR_OK;
}

void myr_geometry_buffers_destroy(myr_geometry_buffers *buffers) {
    myr_caches_destroy_of_owner(&buffers->copies);
    myr_free_ranges_destroy(buffers->vertex_ranges);
    myr_free_ranges_destroy(buffers->index_ranges);
    myr_resource_destroy(&buffers->vertices);
    myr_resource_destroy(&buffers->indices);
}
