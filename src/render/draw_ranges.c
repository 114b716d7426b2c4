#include "render/draw_ranges.h"

static void release(myr_cache *cache) {
    myr_draw_ranges *ranges = (myr_draw_ranges *)cache;
    MYR_FREE_ARRAY(ranges->array);
    myr_diffed_buffer_destroy(&ranges->list);
}

static myr_status append(myr_draw_ranges *ranges, myr_draw_range range) {
    MYR_TRY(MYR_RESERVE(ranges->array, ranges->array.count + 1));
    myr_draw_range *next = ranges->array.items + ranges->array.count;
    if (ranges->array.count && next[-1].buffers == range.buffers && next[-1].level == range.level &&
        next[-1].first + next[-1].count == range.first) {
        next[-1].count += range.count;
    } else {
        *next = range;
        ranges->array.count++;
    }
    return MYR_OK;
}

static myr_status cut_whole_blocks(myr_draw_ranges *ranges, const myr_gpu_mesh *gpu_mesh, const myr_view *view) {
    for (uint32_t i = 0; i < view->runs.count; i++) {
        const myr_run *run = &view->runs.items[i];
        const myr_span *span = myr_gpu_mesh_find_block(gpu_mesh, run->block)->spans.items;
        for (uint32_t row = 0; row < run->count; row += span->rows, span++) {
            MYR_TRY(
                append(ranges, (myr_draw_range){span->buffers, 0, span->base, MYR_MIN(run->count - row, span->rows)}));
        }
        ranges->instance_count += myr_block_live(run->block);
    }
    return MYR_OK;
}

/* A block in several spans is drawn a span at a time, unless blending needs its order kept. */
static myr_status list_split_run(myr_draw_ranges *ranges, const myr_gpu_mesh *gpu_mesh, const myr_view *view,
                                 const myr_run *run, uint32_t *list) {
    const myr_gpu_block *gpu_block = myr_gpu_mesh_find_block(gpu_mesh, run->block);
    uint32_t passes = view->inputs.blended ? 1 : gpu_block->spans.count, place = run->first;
    for (uint32_t pass = 0; pass < passes; pass++) {
        for (uint32_t i = run->first; i < run->first + run->count; i++) {
            uint32_t row = view->rows.items[i], span = row / gpu_mesh->allocator.span_rows;
            if (passes > 1 && span != pass) continue;
            list[place] = row % gpu_mesh->allocator.span_rows;
            MYR_TRY(append(ranges, (myr_draw_range){gpu_block->spans.items[span].buffers, run->level, place++, 1}));
        }
    }
    return MYR_OK;
}

static myr_status cut_list(myr_draw_ranges *ranges, const myr_gpu_mesh *gpu_mesh, const myr_view *view,
                           uint32_t *list) {
    for (const myr_run *run = view->runs.items; run < view->runs.items + view->runs.count; run++) {
        const myr_gpu_block *gpu_block = myr_gpu_mesh_find_block(gpu_mesh, run->block);
        if (gpu_block->spans.count > 1) {
            MYR_TRY(list_split_run(ranges, gpu_mesh, view, run, list));
            continue;
        }
        const myr_span span = gpu_block->spans.items[0];
        for (uint32_t i = run->first, end = i + run->count; i < end; i++) list[i] = view->rows.items[i] + span.base;
        MYR_TRY(append(ranges, (myr_draw_range){span.buffers, run->level, run->first, run->count}));
    }
    ranges->instance_count = view->rows.count;
    return myr_diffed_buffer_update(&ranges->list, gpu_mesh->allocator.gpu, MYR_RESOURCE_WORDS, list, view->rows.count);
}

myr_status myr_draw_ranges_update(myr_gpu_mesh *gpu_mesh, myr_view *view, myr_draw_ranges **result) {
    myr_draw_ranges *ranges = myr_cache_ensure(sizeof *ranges, &view->caches, &gpu_mesh->draw_ranges, release);
    if (!ranges) return MYR_ERROR_OUT_OF_MEMORY;
    *result = ranges;
    if (ranges->view_version == view->version && ranges->epoch == gpu_mesh->allocator.epoch) return MYR_OK;

    ranges->array.count = ranges->instance_count = ranges->view_version = 0;
    if (!view->listed) {
        myr_diffed_buffer_destroy(&ranges->list);
        MYR_TRY(cut_whole_blocks(ranges, gpu_mesh, view));
    } else if (view->rows.count) {
        uint32_t *list = myr_alloc(view->rows.count, sizeof *list);
        myr_status status = list ? cut_list(ranges, gpu_mesh, view, list) : MYR_ERROR_OUT_OF_MEMORY;
        myr_release(list);
        MYR_TRY(status);
    }
    ranges->view_version = view->version;
    ranges->epoch = gpu_mesh->allocator.epoch;
    return MYR_OK;
}
