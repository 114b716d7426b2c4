/* Memory, the allocator hook, messages, text and checksums. */
#include "base/crc32.h"
#include "base/text.h"
#include "support/check.h"
#include "support/choices.h"

#include <stdio.h>
#include <stdlib.h>

TEST(allocations_are_aligned_counted_and_freed_by_their_last_owner) {
    size_t before = myr_bytes_in_use();
    for (size_t bytes = 0; bytes < 10000; bytes += 333) {
        char *memory = myr_alloc(bytes, 1);
        CHECK((uintptr_t)memory % (bytes < 4096 ? 16 : 64) == 0);
        CHECK(!myr_is_shared(memory) && myr_is_shared(myr_retain(memory)));
        myr_release(memory);
        CHECK_EQUAL(myr_bytes_in_use(), before + bytes);
        myr_release(memory);
    }
}

TEST(a_size_past_the_address_space_is_refused_and_does_not_wrap) {
    CHECK(!myr_alloc(SIZE_MAX / 2 + 1, 2));
    CHECK(!myr_alloc_zeroed(1U << 26, 64));
    CHECK_EQUAL(myr_last_error().value, 4294967296.0);
}

/* Hands out odd addresses, and keeps the total size. */
static void *allocate_misaligned(void *bytes, size_t size) {
    *(size_t *)bytes += size;
    return (char *)allocate(size + 1, 1) + 1;
}

static void deallocate_misaligned(void *bytes, void *memory, size_t size) {
    *(size_t *)bytes -= size;
    free((char *)memory - 1);
}

TEST(an_allocator_may_give_any_alignment_and_is_told_each_size_again) {
    size_t bytes = 0;
    CHECK_OK(myr_set_allocator(&(myr_allocator){allocate_misaligned, deallocate_misaligned, &bytes}));
    char *small = myr_alloc_zeroed(10, 1), *large = myr_alloc_zeroed(5000, 1);
    CHECK(bytes >= 5010 && (uintptr_t)small % 16 == 0 && (uintptr_t)large % 64 == 0);
    myr_release(small);
    myr_release(large);
    CHECK_EQUAL(bytes, 0);

    CHECK_OK(myr_set_allocator(NULL));
    small = myr_alloc(10, 1);
    CHECK(small && bytes == 0);
    myr_release(small);
    install_test_allocator();
}

TEST(an_allocator_is_refused_while_memory_is_in_use_or_if_it_lacks_a_function) {
    void *memory = myr_alloc(10, 1);
    CHECK_REFUSED(myr_set_allocator(NULL), MYR_ERROR_MEMORY_IN_USE, "bytes in use");
    myr_release(memory);
    CHECK_REFUSED(myr_set_allocator(&(myr_allocator){.allocate = allocate_misaligned}), MYR_ERROR_OUT_OF_RANGE,
                  "number");
    fail_allocation_after(0);
    CHECK(!myr_alloc(10, 1));
}

TEST(the_linked_version_is_that_of_the_header) {
    char expected[32];
    snprintf(expected, sizeof expected, "%d.%d.%d", MYR_VERSION_MAJOR, MYR_VERSION_MINOR, MYR_VERSION_PATCH);
    CHECK_TEXT(myr_version(), expected);
}

TEST(every_status_has_a_message_of_its_own) {
    const char *unknown = myr_status_message((myr_status)1000);
    myr_status status = MYR_OK;
    for (; myr_status_message(status) != unknown; status++) {
        CHECK(myr_status_message(status));
        for (myr_status other = MYR_OK; other < status; other++)
            CHECK(strcmp(myr_status_message(other), myr_status_message(status)) != 0);
    }
    CHECK(status > MYR_ERROR_NO_SUCH_CLIP);
}

TEST(text_joins_parts_and_numbers_and_stops_after_a_failure) {
    myr_text text = {0};
    myr_text_append_number(&text, 0);
    myr_text_append(&text, "\n");
    myr_text_append_number(&text, UINT32_MAX);
    CHECK_EQUAL(myr_text_line(&text), 2);
    fail_allocation_after(0);
    myr_text_append(&text, " and much more than there is room for");
    myr_text_append(&text, "!");
    CHECK(text.failed);
    CHECK_TEXT(text.characters.items, "0\n4294967295");
    myr_text_destroy(&text);
}

TEST(the_checksum_is_the_standard_crc32_at_every_length) {
    CHECK_EQUAL(myr_crc32((const uint8_t *)"123456789", 9), 0xCBF43926U);
    uint8_t bytes[100];
    uint32_t remainder = UINT32_MAX;
    for (size_t size = 0; size < sizeof bytes; size++) {
        CHECK_EQUAL(myr_crc32(bytes, size), ~remainder);
        remainder ^= bytes[size] = (uint8_t)roll(256);
        for (int bit = 0; bit < 8; bit++) remainder = remainder & 1 ? remainder >> 1 ^ 0xEDB88320U : remainder >> 1;
    }
}
