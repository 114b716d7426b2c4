/* The bridge to pools. */
#include "bridge/bridge.h"
#include "bridge/host.h"

_Static_assert(MYR_SCRATCH_BYTES > sizeof(myr_record), "the largest argument fits, besides a result");

void *myr_js_scratch(void) {
    static _Alignas(16) char scratch[MYR_SCRATCH_BYTES];
    return scratch;
}

myr_range *myr_js_ranges(void) {
    static myr_range ranges[MYR_MAX_RANGES];
    return ranges;
}

static const float *read_from_host(const void *source, uint32_t field, uint32_t first, uint32_t floats) {
    /* A slice of matrices, or one of each of the three parts, with room for the host to shift them. */
    enum { PART_FLOATS = MYR_SLICE_INSTANCES * 4 + 4 };
    static _Alignas(16) float staging[PART_FLOATS * 4];
    (void)source;
    size_t part = field >= MYR_FIELD_POSITIONS ? field - MYR_FIELD_POSITIONS : 0;
    return myr_host_read_field(field, first, floats, staging + part * PART_FLOATS);
}

myr_status myr_js_add_batch(myr_pool *pool, uint32_t count, uint32_t fields, const char *group, myr_handle *handles) {
    return myr_pool_add_batch(pool, &(myr_batch){count, fields, read_from_host, NULL}, group, handles);
}

myr_status myr_js_update_batch(myr_pool *pool, uint32_t count, uint32_t fields, const myr_handle *handles) {
    return myr_pool_update_batch(pool, handles, &(myr_batch){count, fields, read_from_host, NULL});
}

void myr_js_report_moves(myr_pool *pool, bool wanted) {
    myr_pool_on_move(pool, wanted ? myr_host_instance_moved : NULL, NULL);
}
