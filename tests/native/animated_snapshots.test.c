/* Version 3 of the snapshot format, which holds playbacks and poses. */
#include "pool/snapshot.h"
#include "pool/validate.h"
#include "support/choices.h"
#include "support/pools.h"
#include "support/slider.h"

#include <stdlib.h>

/* Of two instances, the second with a pose. Before these come the header, a run, the handles and the matrices. */
enum { MODELS = 36 + 8 + 2 * (4 + 64), FIRST = MODELS + 8, SECOND = FIRST + 40, POSE = SECOND + 40, SIZE = POSE + 44 };

/* The first instance is a quarter of the way from SLIDE at 1.5 seconds to STILL. The second is posed at x = 6. */
static uint8_t *save_two(myr_handle handles[2]) {
    slider s = create_slider(NULL);
    size_t size;
    handles[0] = s.handle;
    handles[1] = add_instance_of(s.pool, s.model);
    CHECK_OK(myr_pool_advance(s.pool, 1000));
    CHECK_OK(myr_pool_play(s.pool, s.handle, &(myr_play){SLIDE, .time = 1, .speed = 0.5, .loop = true}));
    CHECK_OK(myr_pool_play(s.pool, s.handle, &(myr_play){STILL, .speed = 3, .fade = 4}));
    CHECK_OK(pose_at(s.pool, handles[1], 6));
    CHECK_OK(myr_pool_advance(s.pool, 1));
    uint8_t *bytes = save_pool(s.pool, &size);
    CHECK_EQUAL(size, SIZE);
    myr_pool_destroy(s.pool);
    return bytes;
}

static void check_load_refused(uint8_t *bytes, size_t size, myr_status status, const char *subject) {
    slider s = create_slider(NULL);
    CHECK_OK(pose_at(s.pool, s.handle, 3));
    seal_snapshot(bytes, size);
    CHECK_REFUSED(myr_pool_deserialize(s.pool, bytes, size), status, subject);
    CHECK_REFUSED(myr_snapshot_load_strictly(s.pool, bytes, size), status, subject);
    check_bone_at(s.pool, s.handle, 3, 0, 0);
    CHECK(!myr_pool_validate(s.pool) && myr_pool_instance_count(s.pool) == 1 && stored_poses(s.pool) == 1);
    myr_pool_destroy(s.pool);
    free(bytes);
}

TEST(a_snapshot_holds_playbacks_as_of_its_making_and_they_go_on_at_any_clock) {
    myr_handle handles[2];
    uint8_t *bytes = save_two(handles);
    const float playbacks[] = {STILL, 0, 3, 0, SLIDE, 1.5F, 0.5F, 1, 0.25F, 0.25F, -2, 0, 1, 1, -1, 0, 1, 1, 1, 0};
    const float pose[] = {6, 0, 0, 0, 0, 0, 1, 1, 1, 1};
    CHECK(bytes[8] == 3 && bytes[24] == 8 + 16 && same_bytes(bytes + FIRST, playbacks, sizeof playbacks));
    CHECK(same_bytes(bytes + POSE, &(uint32_t){1}, 4) && same_bytes(bytes + POSE + 4, pose, sizeof pose));

    slider s = create_slider(NULL);
    uint8_t *unaligned = allocate(SIZE + 1, 1);
    CHECK_OK(myr_pool_advance(s.pool, -77.7));
    CHECK_OK(myr_pool_deserialize(s.pool, memcpy(unaligned + 1, bytes, SIZE), SIZE));
    check_bone_at(s.pool, handles[0], 15 * 0.75, 0, 7 * 0.25);
    CHECK_OK(myr_pool_advance(s.pool, 2));
    check_bone_at(s.pool, handles[0], 5 * 0.25, 0, 7 * 0.75);
    check_bone_at(s.pool, handles[1], 6, 0, 0);
    myr_pool_destroy(s.pool);
    free(unaligned);
    free(bytes);
}

TEST(a_pool_in_which_all_rest_writes_version_2_and_loading_that_ends_all_play) {
    slider s = create_slider(NULL);
    size_t size;
    CHECK_OK(pose_at(s.pool, s.handle, 3));
    CHECK_OK(myr_pool_play(s.pool, s.handle, &(myr_play){MYR_CLIP_REST, .speed = 1, .fade = 1, .loop = true}));
    CHECK_OK(myr_pool_advance(s.pool, 1));
    uint8_t *bytes = save_pool(s.pool, &size);
    CHECK_EQUAL(bytes[8], 2);
    CHECK_OK(pose_at(s.pool, s.handle, 3));
    CHECK_OK(myr_pool_deserialize(s.pool, bytes, size));
    check_bone_at(s.pool, s.handle, 0, 0, 0);
    CHECK_EQUAL(stored_poses(s.pool), 0);
    CHECK_OK(pose_at(s.pool, s.handle, 4));
    check_bone_at(s.pool, s.handle, 4, 0, 0);
    myr_pool_destroy(s.pool);
    free(bytes);
}

TEST(a_version_3_snapshot_of_no_instances_suits_any_pool) {
    slider s = create_slider(NULL);
    size_t size;
    myr_pool_clear(s.pool);
    uint8_t *bytes = save_pool(s.pool, &size);
    bytes[8] = 3;
    bytes[24] |= 16;
    seal_snapshot(bytes, size);
    for (uint32_t chunk_size = 0; chunk_size <= 4; chunk_size += 4) {
        myr_pool *plain = create_pool(chunk_size, 0.3);
        CHECK_OK(myr_pool_deserialize(plain, bytes, size));
        add_at(plain, 0, 0, 0);
        CHECK(!myr_pool_validate(plain) && !myr_layout_offers(&plain->layout, MYR_COLUMN_PLAYBACK));
        myr_pool_destroy(plain);
    }
    myr_pool_destroy(s.pool);
    free(bytes);
}

TEST(each_saved_playback_that_does_not_add_up_is_refused_with_its_cause) {
    const struct {
        uint32_t offset;
        float value;
        myr_status status;
        const char *subject;
    } cases[] = {
        {MODELS, 2, MYR_ERROR_NO_SUCH_MODEL, "the snapshot's model"},
        {FIRST, SLIDER_CLIPS, MYR_ERROR_NO_SUCH_CLIP, "the saved clip"},
        {FIRST, -3, MYR_ERROR_NO_SUCH_CLIP, "the saved clip"},
        {FIRST + 16, 0.5F, MYR_ERROR_NO_SUCH_CLIP, "the saved clip"},
        {FIRST + 4, NAN, MYR_ERROR_NOT_FINITE, "the saved animation"},
        {SECOND + 36, INFINITY, MYR_ERROR_NOT_FINITE, "the saved animation"},
        {FIRST + 12, 2, MYR_ERROR_NOT_BOOLEAN, "the saved loop"},
        {FIRST + 28, -1, MYR_ERROR_NOT_BOOLEAN, "the saved loop"},
        {FIRST + 32, -0.5F, MYR_ERROR_OUT_OF_RANGE, "the saved weight"},
        {FIRST + 32, 1.5F, MYR_ERROR_OUT_OF_RANGE, "the saved weight"},
        {FIRST + 36, -1, MYR_ERROR_OUT_OF_RANGE, "the saved rate"},
        {FIRST + 16, MYR_CLIP_POSE, MYR_ERROR_SNAPSHOT_DAMAGED, "length of the part"},
        {SECOND, SLIDE, MYR_ERROR_SNAPSHOT_DAMAGED, "bytes given"},
        {POSE + 40, NAN, MYR_ERROR_NOT_FINITE, "a bone's transform"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        uint8_t *bytes = save_two((myr_handle[2]){0});
        memcpy(bytes + cases[i].offset, &cases[i].value, 4);
        check_load_refused(bytes, SIZE, cases[i].status, cases[i].subject);
    }
}

TEST(a_version_3_snapshot_whose_header_or_lengths_do_not_add_up_is_refused) {
    const struct {
        uint32_t offset, word, size;
        myr_status status;
        const char *subject;
    } cases[] = {
        {8, 2, SIZE, MYR_ERROR_SNAPSHOT_DAMAGED, "optional columns"},
        {24, 16, SIZE, MYR_ERROR_SNAPSHOT_DAMAGED, "optional columns"},
        {24, 8, SIZE, MYR_ERROR_SNAPSHOT_DAMAGED, "bytes given"},
        {POSE, 2, SIZE, MYR_ERROR_SNAPSHOT_DAMAGED, "length of the part"},
        /* In 32 bits, its bytes would come round to those of one bone. */
        {POSE, (1U << 29) + 1, SIZE, MYR_ERROR_SNAPSHOT_DAMAGED, "length of the part"},
        {POSE, 0, POSE + 4, MYR_ERROR_OUT_OF_RANGE, "number of bones in the saved pose"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        uint8_t *bytes = save_two((myr_handle[2]){0});
        memcpy(bytes + cases[i].offset, &cases[i].word, 4);
        check_load_refused(bytes, cases[i].size, cases[i].status, cases[i].subject);
    }
    for (size_t size = FIRST; size < SIZE; size++) {
        uint8_t *whole = save_two((myr_handle[2]){0});
        check_load_refused(memcpy(allocate(size, 1), whole, size), size, MYR_ERROR_SNAPSHOT_DAMAGED,
                           "length of the part");
        free(whole);
    }
}

TEST(a_pose_that_is_saved_and_loaded_saves_as_the_same_bytes) {
    slider s = create_slider(NULL);
    for (int i = 0; i < 2000; i++) {
        float transform[MYR_TRANSFORM_FLOATS] = {0};
        size_t size;
        fill_uniform(transform, MYR_TRANSFORM_FLOATS, -2, 2);
        CHECK_OK(myr_pool_set_pose(s.pool, s.handle, transform));
        uint8_t *first = save_pool(s.pool, &size);
        CHECK_OK(myr_pool_deserialize(s.pool, first, size));
        uint8_t *second = save_pool(s.pool, &size);
        CHECK(same_bytes(first, second, size));
        free(first);
        free(second);
    }
    myr_pool_destroy(s.pool);
}
