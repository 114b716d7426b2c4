/* Instances that live on the GPU. The CPU never waits to learn how many there are: it keeps an upper bound, makes
 * room for that, and lowers it whenever a count comes back. */
#pragma once

#include "gpu/webgpu/compute.h"
#include "render/indirect.h"
#include "render/renderer.h"

/* As MyrJob in kernels.wgsl. */
typedef struct myr_job {
    float params[MYR_GPU_PARAMS];
    float planes[MYR_VOLUME_PLANES][4], sphere[4];
    uint32_t color_start, opacity_start;
    uint32_t capacity, arrivals, serial, steps;
    float time, dt;
} myr_job;

/* As MyrTally. */
typedef struct myr_tally {
    struct {
        uint32_t index_count, instance_count, zeros[3];
    } draws[2];
    uint32_t count;
    uint32_t wanted; /* the most that a step has needed room for */
    uint32_t dropped, survivors, children, unused;
} myr_tally;

_Static_assert(offsetof(myr_tally, draws[1]) == MYR_INDIRECT_BYTES, "the renderer draws from the tally");

/* The bytes of an instance: matrix, colour, opacity and data. */
enum { MYR_INSTANCE_BYTES = 96 };

/* Children may fill the capacity without the CPU knowing, so the buffers may have rows past it, which are kept for
 * what the CPU sends meanwhile. */
typedef struct myr_instance_storage {
    myr_instance_buffers *live, *spare;
    myr_resource *lists, *tally;
    uint32_t capacity, rows;
} myr_instance_storage;

/* Running totals of the work given to the GPU, by which a count that comes back is matched to its moment. */
typedef struct myr_progress {
    uint64_t passes, steps, arrivals;
} myr_progress;

typedef enum myr_kernel {
    MYR_KERNEL_UPDATE,
    MYR_KERNEL_GATHER,
    MYR_KERNEL_APPEND,
    MYR_KERNEL_FINISH,
    MYR_KERNEL_CULL,
    MYR_KERNEL_COUNT,
} myr_kernel;

/* All that goes with the device. Reference-counted, since the GPU may answer after it has gone. */
typedef struct myr_simulation {
    myr_indirect_source source;
    myr_gpu_instances *owner; /* NULL once gone */
    myr_wgpu *wgpu;
    myr_program *program;
    myr_compute compute;
    myr_resource *job;
    myr_instance_storage storage;
    myr_list growths;           /* that the GPU has yet to confirm */
    uint32_t ceiling;           /* the owner's max_capacity, or less once the GPU has run out of memory */
    uint32_t bound;             /* never below the number of instances */
    myr_wgpu_reading *counting; /* the count that is on its way, if any */
    myr_progress sent, received;
    uint64_t first_good_pass; /* what was read earlier may be of storage that the GPU refused */
    myr_tally last_tally;
    double dropped;
} myr_simulation;

struct myr_gpu_instances {
    myr_renderer *renderer; /* retained */
    myr_pool *pool;         /* the way in for added instances, where they also wait out a lost device */
    myr_mesh *mesh;
    myr_simulation *simulation; /* made again on first use after a loss */
    char *snippets[2];          /* spawn and update */
    bool emits_children;
    uint32_t capacity, max_capacity;
    uint32_t emitted, added; /* since the last step */
    uint32_t backlog;        /* emitted for steps that had no device */
    uint32_t serial;
    double time;
    myr_error_callback on_error;
    void *user;
};

static inline void myr_gpu_instances_report(const myr_gpu_instances *instances, myr_status status,
                                            const char *message) {
    if (instances->on_error) instances->on_error(instances->user, status, message);
}
