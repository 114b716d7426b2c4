/* Reading from the GPU, through a buffer that lasts for one reading. */
#include "gpu/webgpu/wgpu.h"

enum { ROW_ALIGNMENT = 256, ALLOCATOR_SLACK = 64 };

/* Emscripten copies a mapped range to the heap without checking its allocation, and so to address 0 when the heap
 * is full. This makes sure that the allocation will succeed. */
static bool heap_has_room(size_t bytes) {
    void *volatile room = myr_alloc(bytes + ALLOCATOR_SLACK, 1);
    bool found = room;
    myr_release(room);
    return found;
}

/* Comes after the error scope as well as the mapping. By then the refusal of any earlier object has been reported
 * too, so what was read from one is not taken for good. */
static void end_reading(myr_wgpu_wait *wait) {
    myr_wgpu_reading *reading = (myr_wgpu_reading *)wait;
    const void *contents = NULL;
    myr_status status = MYR_ERROR_OUT_OF_MEMORY;
    if (heap_has_room(reading->bytes)) {
        if (reading->mapped) contents = wgpuBufferGetConstMappedRange(reading->buffer, 0, reading->bytes);
        status = contents ? MYR_OK
                          : myr_fail(reading->refused ? MYR_ERROR_GPU_MEMORY : MYR_ERROR_GPU_LOST, "bytes to read",
                                     (double)reading->bytes);
    }
    reading->callback(reading->user, status, contents);
    wgpuBufferDestroy(reading->buffer);
    wgpuBufferRelease(reading->buffer);
    myr_release(reading);
}

static void on_mapped(WGPUBufferMapAsyncStatus outcome, void *user) {
    ((myr_wgpu_reading *)user)->mapped = outcome == WGPUBufferMapAsyncStatus_Success;
    myr_wgpu_answer(user);
}

static void on_allocated(WGPUErrorType type, const char *message, void *user) {
    (void)message;
    ((myr_wgpu_reading *)user)->refused = type == WGPUErrorType_OutOfMemory;
    myr_wgpu_answer(user);
}

myr_wgpu_reading *myr_wgpu_begin_reading(myr_wgpu *wgpu, size_t bytes, myr_wgpu_reading_callback callback, void *user) {
    myr_wgpu_reading *reading = myr_alloc(1, sizeof *reading);
    if (!reading) return NULL;
    myr_wgpu_submit(wgpu); /* what is waiting must not be voided along with a buffer that is refused */
    myr_wgpu_watch_memory(wgpu);
    WGPUBufferDescriptor descriptor = {.usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst, .size = bytes};
    *reading = (myr_wgpu_reading){.wait.end = end_reading,
                                  .buffer = wgpuDeviceCreateBuffer(wgpu->device, &descriptor),
                                  .bytes = bytes,
                                  .callback = callback,
                                  .user = user};
    myr_wgpu_expect(wgpu, &reading->wait);
    myr_wgpu_report_memory(wgpu, on_allocated, reading);
    return reading;
}

void myr_wgpu_finish_reading(myr_wgpu *wgpu, myr_wgpu_reading *reading) {
    myr_wgpu_submit(wgpu);
    myr_wgpu_expect(wgpu, &reading->wait);
    wgpuBufferMapAsync(reading->buffer, WGPUMapMode_Read, 0, reading->bytes, on_mapped, reading);
}

void myr_wgpu_copy_to_reading(const myr_resource *from, size_t from_offset, myr_wgpu_reading *to, size_t to_offset,
                              size_t bytes) {
    wgpuCommandEncoderCopyBufferToBuffer(myr_wgpu_encoder(myr_wgpu_of(from)), myr_wgpu_buffer_of(from), from_offset,
                                         to->buffer, to_offset, bytes);
}

void myr_wgpu_cancel_reading(myr_wgpu_reading *reading) {
    wgpuBufferDestroy(reading->buffer);
}

/* Stands alone, since the renderer may be gone when the GPU answers. */
typedef struct target_request {
    myr_readout readout;
    myr_readout_callback callback;
    void *user;
} target_request;

static void on_target_read(void *user, myr_status status, const void *contents) {
    target_request *request = user;
    request->readout.top_row = contents;
    request->readout.failure = status;
    request->callback(request->user, request->readout);
    myr_release(request);
}

void myr_wgpu_read(myr_resource *target, myr_readout_callback callback, void *user) {
    myr_wgpu *wgpu = myr_wgpu_of(target);
    uint32_t stride = (target->width * 4 + ROW_ALIGNMENT - 1) / ROW_ALIGNMENT * ROW_ALIGNMENT;
    double bytes = (double)stride * target->height;
    if (bytes > (double)wgpu->gpu.max_buffer_bytes) {
        callback(user, (myr_readout){.failure = myr_fail(MYR_ERROR_GPU_LIMIT, "size of the frame in bytes", bytes)});
        return;
    }
    target_request *request = myr_alloc(1, sizeof *request);
    myr_wgpu_reading *reading = request ? myr_wgpu_begin_reading(wgpu, (size_t)bytes, on_target_read, request) : NULL;
    if (!reading) {
        myr_release(request);
        callback(user, (myr_readout){.failure = MYR_ERROR_OUT_OF_MEMORY});
        return;
    }
    *request = (target_request){
        {.stride = (ptrdiff_t)stride, .blue_first = wgpu->format == WGPUTextureFormat_BGRA8Unorm}, callback, user};
    WGPUImageCopyTexture from = myr_wgpu_color_of(target);
    WGPUImageCopyBuffer to = {.layout = {.bytesPerRow = stride, .rowsPerImage = target->height},
                              .buffer = reading->buffer};
    wgpuCommandEncoderCopyTextureToBuffer(myr_wgpu_encoder(wgpu), &from, &to,
                                          &(WGPUExtent3D){target->width, target->height, 1});
    myr_wgpu_finish_reading(wgpu, reading);
}
