#include "base/cache.h"

void *myr_cache_create(size_t size, myr_list *source, myr_list *owner, void (*release)(myr_cache *)) {
    myr_cache *cache = myr_alloc_zeroed(1, size);
    if (!cache) return NULL;
    *cache = (myr_cache){.source = source, .owner = owner, .release = release};
    myr_list_append(source, &cache->of_source);
    if (owner) myr_list_append(owner, &cache->of_owner);
    return cache;
}

void myr_cache_destroy(myr_cache *cache) {
    myr_list_remove(cache->source, &cache->of_source);
    if (cache->owner) myr_list_remove(cache->owner, &cache->of_owner);
    if (cache->release) cache->release(cache);
    myr_release(cache);
}

/* Releasing one cache may destroy others in the same list, so these restart from its head. */
void myr_caches_destroy_of_source(myr_list *source) {
    while (source->first) myr_cache_destroy(MYR_CONTAINER(source->first, myr_cache, of_source));
}

void myr_caches_destroy_of_owner(myr_list *owner) {
    while (owner->first) myr_cache_destroy(MYR_CONTAINER(owner->first, myr_cache, of_owner));
}
