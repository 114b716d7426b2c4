/* Memory, messages, text and checksums. */
#include "base/crc32.h"
#include "base/text.h"
#include "support/check.h"
#include "support/choices.h"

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

TEST(every_status_has_a_message_of_its_own) {
    const char *unknown = myr_status_message((myr_status)1000);
    myr_status status = MYR_OK;
    for (; myr_status_message(status) != unknown; status++) {
        CHECK(myr_status_message(status));
        for (myr_status other = MYR_OK; other < status; other++)
            CHECK(strcmp(myr_status_message(other), myr_status_message(status)) != 0);
    }
    CHECK(status > MYR_ERROR_SNAPSHOT_ATTRIBUTES);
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
