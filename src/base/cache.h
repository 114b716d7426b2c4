/* Data that one object (the owner) derives from another (the source), such as a renderer's copy of a
 * geometry. It sits in a list on each, and whichever goes first frees it. */
#pragma once

#include "base/list.h"
#include "base/memory.h"

/* The first member of the struct that holds the data. */
typedef struct myr_cache {
    myr_link of_source, of_owner;
    myr_list *source, *owner;
    void (*release)(struct myr_cache *cache); /* frees what the struct points to; NULL if there is nothing */
} myr_cache;

/* Allocates `size` zeroed bytes that start with a myr_cache. With no owner, it goes with its source alone. */
void *myr_cache_create(size_t size, myr_list *source, myr_list *owner, void (*release)(myr_cache *));
void myr_cache_destroy(myr_cache *cache);
void myr_caches_destroy_of_source(myr_list *source);
void myr_caches_destroy_of_owner(myr_list *owner);

static inline void *myr_cache_find(const myr_list *source, const myr_list *owner) {
    MYR_EACH(myr_cache, cache, *source, of_source) {
        if (cache->owner == owner) return cache;
    }
    return NULL;
}

/* Finds the cache, or creates it. NULL when memory is exhausted. */
static inline void *myr_cache_ensure(size_t size, myr_list *source, myr_list *owner, void (*release)(myr_cache *)) {
    void *cache = myr_cache_find(source, owner);
    return cache ? cache : myr_cache_create(size, source, owner, release);
}
