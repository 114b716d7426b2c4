#include "pool/animations.h"

static myr_status fill(myr_animations *animations, const myr_animations *source) {
    MYR_TRY(myr_free_ranges_create(source->texels, &animations->texels));
    MYR_TRY(myr_free_ranges_create(source->pose_slots, &animations->pose_slots));
    MYR_TRY(MYR_RESERVE(animations->skeletons, source->skeletons.count));
    MYR_TRY(MYR_RESERVE(animations->poses, source->poses.count));
    for (uint32_t i = 0; i < source->skeletons.count; i++) {
        animations->skeletons.items[animations->skeletons.count++] = source->skeletons.items[i];
        myr_retain(source->skeletons.items[i].skeleton);
    }
    for (uint32_t i = 0; i < source->poses.count; i++)
        animations->poses.items[animations->poses.count++] = myr_retain(source->poses.items[i]);
    animations->last_serial = source->last_serial;
    return MYR_OK;
}

myr_status myr_animations_create(const myr_animations *source, myr_animations **animations) {
    myr_animations *created = myr_alloc_zeroed(1, sizeof *created);
    if (created && fill(created, source ? source : &(myr_animations){0}) == MYR_OK) {
        *animations = created;
        return MYR_OK;
    }
    myr_animations_destroy(created);
    return MYR_ERROR_OUT_OF_MEMORY;
}

void myr_animations_destroy(myr_animations *animations) {
    if (!animations) return;
    for (uint32_t i = 0; i < animations->skeletons.count; i++)
        myr_skeleton_release(animations->skeletons.items[i].skeleton);
    for (uint32_t i = 0; i < animations->poses.count; i++) myr_pose_release(animations->poses.items[i]);
    MYR_FREE_ARRAY(animations->skeletons);
    MYR_FREE_ARRAY(animations->poses);
    myr_free_ranges_destroy(animations->texels);
    myr_free_ranges_destroy(animations->pose_slots);
    myr_release(animations);
}

myr_status myr_animations_check_room(const myr_animations *animations, uint32_t texels) {
    if (!animations || myr_free_ranges_fit(animations->texels, texels, MYR_MAX_ANIMATION_TEXELS)) return MYR_OK;
    return myr_refuse_animation_texels((double)animations->texels->end + texels);
}

static myr_status place(myr_animations *animations, myr_texels *texels) {
    MYR_TRY(myr_animations_check_room(animations, texels->count));
    texels->serial = ++animations->last_serial;
    return myr_free_ranges_take(animations->texels, texels->count, &texels->address);
}

myr_status myr_animations_add_skeleton(myr_animations *animations, myr_model model, myr_skeleton *skeleton) {
    MYR_TRY(MYR_RESERVE(animations->skeletons, animations->skeletons.count + 1));
    MYR_TRY(place(animations, &skeleton->texels));
    animations->skeletons.items[animations->skeletons.count++] = (myr_model_skeleton){model, myr_retain(skeleton)};
    return MYR_OK;
}

/* The place of the first skeleton whose model is not lower. */
static uint32_t find(const myr_animations *animations, myr_model model) {
    uint32_t first = 0;
    for (uint32_t end = animations->skeletons.count; first < end;) {
        uint32_t middle = (first + end) / 2;
        if (animations->skeletons.items[middle].model < model) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

void myr_animations_remove_skeleton(myr_animations *animations, myr_model model) {
    uint32_t found = find(animations, model);
    myr_model_skeleton *entry = &animations->skeletons.items[found];
    myr_free_ranges_give(animations->texels, entry->skeleton->texels.address, entry->skeleton->texels.count);
    myr_skeleton_release(entry->skeleton);
    memmove(entry, entry + 1, (--animations->skeletons.count - found) * sizeof *entry);
}

myr_skeleton *myr_animations_skeleton(const myr_animations *animations, myr_model model) {
    if (!animations) return NULL;
    uint32_t found = find(animations, model);
    bool exists = found < animations->skeletons.count && animations->skeletons.items[found].model == model;
    return exists ? animations->skeletons.items[found].skeleton : NULL;
}

static myr_status place_pose(myr_animations *animations, myr_pose *pose, uint32_t *slot) {
    MYR_TRY(MYR_RESERVE(animations->poses, animations->poses.count + 1));
    MYR_TRY(myr_free_ranges_take(animations->pose_slots, 1, slot));
    myr_status status = place(animations, &pose->texels);
    if (status != MYR_OK) myr_free_ranges_give(animations->pose_slots, *slot, 1);
    return status;
}

myr_status myr_animations_add_pose(myr_animations *animations, myr_pose *pose, uint32_t *slot) {
    myr_status status = place_pose(animations, pose, slot);
    if (status != MYR_OK) {
        myr_pose_release(pose);
        return status;
    }
    animations->poses.items[*slot] = pose;
    animations->poses.count = animations->pose_slots->end;
    return MYR_OK;
}

void myr_animations_remove_pose(myr_animations *animations, uint32_t slot) {
    myr_pose *pose = animations->poses.items[slot];
    myr_free_ranges_give(animations->texels, pose->texels.address, pose->texels.count);
    myr_free_ranges_give(animations->pose_slots, slot, 1);
    myr_pose_release(pose);
    animations->poses.items[slot] = NULL;
    animations->poses.count = animations->pose_slots->end;
}

static const myr_texels *texels_at(const myr_animations *animations, uint32_t place) {
    if (place < animations->skeletons.count) return &animations->skeletons.items[place].skeleton->texels;
    const myr_pose *pose = animations->poses.items[place - animations->skeletons.count];
    return pose ? &pose->texels : NULL;
}

const myr_texels *myr_animations_next_texels(const myr_animations *animations, double serial, uint32_t *cursor) {
    while (*cursor < animations->skeletons.count + animations->poses.count) {
        const myr_texels *texels = texels_at(animations, (*cursor)++);
        if (texels && texels->serial > serial) return texels;
    }
    return NULL;
}
