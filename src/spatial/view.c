#include "spatial/view.h"

static void release(myr_cache *cache) {
    myr_view *view = (myr_view *)cache;
    myr_caches_destroy_of_source(&view->caches);
    myr_caches_destroy_of_owner(&view->level_history);
    MYR_FREE_ARRAY(view->rows);
    MYR_FREE_ARRAY(view->runs);
}

static myr_view *mark_used(myr_list *views, myr_view *view) {
    myr_list_remove(views, &view->cache.of_owner);
    myr_list_append(views, &view->cache.of_owner);
    return view;
}

myr_view *myr_mesh_claim_view(myr_mesh *mesh, myr_list *views, uint32_t camera_id) {
    uint32_t count = 0;
    MYR_EACH(myr_view, view, *views, cache.of_owner) {
        if (view->inputs.camera.id == camera_id) return mark_used(views, view);
        count++;
    }
    /* A reused view keeps its level history, which serves a program that makes a new camera for each frame. */
    myr_view *view = count < MYR_MAX_VIEWS ? myr_cache_create(sizeof(myr_view), &mesh->caches, views, release)
                                           : mark_used(views, MYR_CONTAINER(views->first, myr_view, cache.of_owner));
    if (view) view->inputs = (myr_view_inputs){.camera.id = camera_id};
    return view;
}
