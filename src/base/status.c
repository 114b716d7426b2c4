#include "base/status.h"

#include <math.h>

static const char *const messages[] = {
    [MYR_OK] = "is fine",
    [MYR_ERROR_OUT_OF_MEMORY] = "is more than the heap has room for; destroy pools or shrink them to fit",
    [MYR_ERROR_OUT_OF_RANGE] = "is out of range; pass a value within it",
    [MYR_ERROR_NOT_FINITE] = "is not finite as a 32-bit float; pass finite numbers",
    [MYR_ERROR_MAX_CAPACITY] = "exceeds max_capacity; remove instances, or create with a larger one",
    [MYR_ERROR_STALE_HANDLE] = "was removed, or is not of this pool; check it with myr_pool_has()",
    [MYR_ERROR_REPEATED] = "is given twice; list each once",
    [MYR_ERROR_INDEX_FOR_HANDLE] = "looks like an index; pass a handle, from myr_pool_add() or myr_pool_handle_at()",
    [MYR_ERROR_HANDLE_FOR_INDEX] = "looks like a handle; pass an index, from myr_pool_index_of()",
    [MYR_ERROR_NO_SUCH_ROW] = "is past the capacity; write the row or reserve it first",
    [MYR_ERROR_HOLE] = "is a hole left by a removal; myr_pool_add() fills it",
    [MYR_ERROR_NO_SUCH_COLUMN] = "is not a column of this pool; declare it among the attributes",
    [MYR_ERROR_ATTRIBUTE_NAME] = ("has an unusable name; give it an identifier of its own, of at most 63 "
                                  "characters, other than position, normal, uv, color, gl_* and myr_*"),
    [MYR_ERROR_MIXED_TRANSFORMS] = "come with positions, quaternions or scales; pass one form or the other",
    [MYR_ERROR_NEEDS_INDICES] = "gives instances no index; use handles",
    [MYR_ERROR_NEEDS_CHUNKS] = "allows no groups; create the pool with a chunk_size",
    [MYR_ERROR_VERTEX_INDEX] = "names no vertex; keep indices below the vertex count",
    [MYR_ERROR_DEGENERATE] = "leaves no direction to go by; pass one that is not zero",
    [MYR_ERROR_SHADER] = "did not compile; mend the snippet",
    [MYR_ERROR_GPU_LIMIT] = "exceeds what this GPU allows; use a smaller one",
    [MYR_ERROR_GPU_MEMORY] = "is more than the GPU has room for; destroy what is not drawn",
    [MYR_ERROR_GPU_LOST] = "because the GPU was lost or the renderer destroyed; draw again",
    [MYR_ERROR_NOT_TAKEN] = "is not reserved; restore a record once, to the pool it was taken from, before clearing it",
    [MYR_ERROR_SNAPSHOT_FOREIGN] = "but it is not a myriad-mesh snapshot; pass what myr_pool_serialize() wrote",
    [MYR_ERROR_SNAPSHOT_NEWER] = "is newer than this library reads; upgrade myriad-mesh",
    [MYR_ERROR_SNAPSHOT_CUT] = "is too few: the snapshot is cut short; pass all of it",
    [MYR_ERROR_SNAPSHOT_DAMAGED] = "is wrong: the snapshot is damaged; load another copy",
    [MYR_ERROR_SNAPSHOT_ATTRIBUTES] = "in the snapshot does not fit this pool; create it with the same attributes",
    [MYR_ERROR_MEMORY_IN_USE] = "came from the present allocator; set another before creating anything",
    [MYR_ERROR_NOT_BOOLEAN] = "is neither 0 nor 1; pass one of those",
    [MYR_ERROR_NO_SUCH_MODEL] = "was removed, or is not of this pool; add it with myr_pool_add_model()",
    [MYR_ERROR_MODEL_MISSING] = "come without a model; in a pool with models, each needs one",
    [MYR_ERROR_NEEDS_MODELS] = "because this pool takes none; create it with myr_pool_create_with_models()",
    [MYR_ERROR_NO_SUCH_CLIP] = "is not among the clips of the instance's model; add the model with that animation",
};

static _Thread_local myr_error last_error = {"", -1, 0};

const char *myr_status_message(myr_status status) {
    return (size_t)status < sizeof messages / sizeof *messages ? messages[status] : "is unknown";
}

myr_error myr_last_error(void) {
    return last_error;
}

void myr_record_error(const char *subject, int32_t position, double value) {
    last_error = (myr_error){subject, position, value};
}

myr_status myr_check_floats(const char *subject, const float *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!isfinite(values[i])) return myr_fail_at(MYR_ERROR_NOT_FINITE, subject, i, values[i]);
    }
    return MYR_OK;
}

myr_status myr_check_doubles(const char *subject, const double *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!isfinite((float)values[i])) return myr_fail_at(MYR_ERROR_NOT_FINITE, subject, i, values[i]);
    }
    return MYR_OK;
}
