/* WebGPU answers in no fixed order. Waits end in the order in which they began, so that what a faulty program has
 * spoilt is not delivered before the fault is known. */
#include "gpu/webgpu/wgpu.h"

void myr_wgpu_expect(myr_wgpu *wgpu, myr_wgpu_wait *wait) {
    wait->answers_due++;
    if (wait->wgpu) return;
    wait->wgpu = myr_retain(wgpu);
    myr_list_append(&wgpu->waits, &wait->link);
}

void myr_wgpu_answer(myr_wgpu_wait *wait) {
    myr_wgpu *wgpu = myr_retain(wait->wgpu);
    wait->answers_due--;
    for (myr_wgpu_wait *first; (first = (myr_wgpu_wait *)wgpu->waits.first) && !first->answers_due;) {
        myr_list_remove(&wgpu->waits, &first->link);
        myr_release(first->wgpu);
        first->wgpu = NULL;
        first->end(first);
    }
    myr_release(wgpu);
}
