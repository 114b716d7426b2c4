#include "pool/groups.h"

#include <string.h>

/* FNV-1a. */
static myr_group **bucket_of(const myr_group_table *table, const char *name) {
    uint32_t hash = 2166136261U;
    for (; *name; name++) hash = (hash ^ (uint8_t)*name) * 16777619U;
    return &table->buckets[hash % table->bucket_count];
}

static void insert(myr_group_table *table, myr_group *group) {
    myr_group **bucket = bucket_of(table, group->name);
    group->next_in_bucket = *bucket;
    *bucket = group;
    table->count++;
}

static myr_status grow(myr_group_table *table) {
    myr_group_table grown = {.bucket_count = table->bucket_count * 2 + 15};
    grown.buckets = myr_alloc_zeroed(grown.bucket_count, sizeof(myr_group *));
    if (!grown.buckets) return MYR_ERROR_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < table->bucket_count; i++) {
        for (myr_group *group = table->buckets[i], *next; group; group = next) {
            next = group->next_in_bucket;
            insert(&grown, group);
        }
    }
    myr_release(table->buckets);
    *table = grown;
    return MYR_OK;
}

myr_group *myr_groups_find(const myr_group_table *table, const char *name) {
    myr_group *group = table->count ? *bucket_of(table, name) : NULL;
    while (group && strcmp(group->name, name) != 0) group = group->next_in_bucket;
    return group;
}

myr_group *myr_groups_add(myr_group_table *table, const char *name) {
    if (table->count == table->bucket_count && grow(table) != MYR_OK) return NULL;
    size_t size = strlen(name) + 1;
    myr_group *group = myr_alloc_zeroed(1, sizeof *group + size);
    if (!group) return NULL;
    memcpy(group->name, name, size);
    insert(table, group);
    return group;
}

void myr_groups_remove(myr_group_table *table, myr_group *group) {
    myr_group **link = bucket_of(table, group->name);
    while (*link != group) link = &(*link)->next_in_bucket;
    *link = group->next_in_bucket;
    table->count--;
    myr_release(group);
}

void myr_groups_destroy(myr_group_table *table) {
    for (uint32_t i = 0; i < table->bucket_count; i++) {
        while (table->buckets[i]) myr_groups_remove(table, table->buckets[i]);
    }
    myr_release(table->buckets);
    *table = (myr_group_table){0};
}
