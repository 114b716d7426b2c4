/* What the JavaScript bindings need beyond myriad.h. tools/generate-abi.mjs reads the headers here, and exports and
 * types whatever of it the bindings name. */
#pragma once

#include "pool/bulk.h"
#include "pool/copy.h"
#include "pool/growth.h"
#include "pool/indices.h"
#include "pool/morphs.h"
#include "pool/play.h"
#include "pool/records.h"
#include "pool/snapshot.h"
#include "pool/tracker.h"
#include "render/render.h"
#include "spatial/bounds.h"
#include "spatial/instance_texels.h"
#include "spatial/mirror.h"
#include "spatial/multi_draw.h"
#include "spatial/playback_texels.h"
#include "spatial/subsets.h"

enum { MYR_SCRATCH_BYTES = 4096, MYR_INITIAL_HEAP_PAGES = 32 };

/* Where the bindings put arguments and find results. */
void *myr_js_scratch(void);
/* Room for MYR_MAX_RANGES, apart from the scratch space, which may hold arguments while changes are taken. */
myr_range *myr_js_ranges(void);

/* The fields are read through the host's readField. */
myr_status myr_js_add_batch(myr_pool *pool, uint32_t count, uint32_t fields, const char *group, myr_handle *handles);
myr_status myr_js_update_batch(myr_pool *pool, uint32_t count, uint32_t fields, const myr_handle *handles);
/* While wanted, moves are reported to the host's instanceMoved. */
void myr_js_report_moves(myr_pool *pool, bool wanted);

/* For the engine with a renderer. Each result goes to the host's answer, with the ticket that identifies the call. */
void myr_js_read_pixels(myr_renderer *renderer, void *ticket);
void myr_js_pick(myr_renderer *renderer, uint32_t x, uint32_t y, void *ticket);
void myr_js_compile(myr_renderer *renderer, const myr_render_item *items, uint32_t count, const myr_camera *camera,
                    const myr_host_target *host, void *ticket);
/* The host's answer is called with 1 and whether depth is reversed before a pass draws, and with 0 when the state is to
 * be restored. */
myr_status myr_js_create_webgl2_guest(uintptr_t context, void *ticket, myr_renderer **renderer);
void myr_js_report_errors(myr_renderer *renderer, void *ticket);
/* The ticket for late errors is desc->user. */
myr_status myr_js_gpu_instances_create(myr_renderer *renderer, myr_gpu_instances_desc *desc,
                                       myr_gpu_instances **instances);
void myr_js_gpu_instances_read(myr_gpu_instances *instances, void *ticket);
