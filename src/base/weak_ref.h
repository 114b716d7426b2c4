/* A reference that does not keep its object alive. It is reference-counted itself, so it can outlast the object. */
#pragma once

#include "base/memory.h"

typedef struct myr_weak_ref {
    void *object; /* NULL once cleared */
} myr_weak_ref;

/* NULL when memory is exhausted. */
static inline myr_weak_ref *myr_weak_ref_create(void *object) {
    return myr_duplicate(&(myr_weak_ref){object}, 1, sizeof(myr_weak_ref));
}

/* For the creator, when the object goes: clears the reference for all who hold it, and releases it. */
static inline void myr_weak_ref_destroy(myr_weak_ref *ref) {
    if (ref) ref->object = NULL;
    myr_release(ref);
}
