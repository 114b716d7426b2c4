/* Tests and checks. A test registers itself, ends at its first failed check, and fails if it leaks. */
#pragma once

#include "allocator.h"
#include "base/memory.h"

#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

#define TEST(name)                                                   \
    static void name(void);                                          \
    __attribute__((constructor)) static void register_##name(void) { \
        register_test(__FILE__, #name, name);                        \
    }                                                                \
    static void name(void)

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))
#define CHECK_NEAR(actual, expected, tolerance) \
    check_near((double)(actual), (double)(expected), (double)(tolerance), __FILE__, __LINE__, #actual)
#define CHECK_EQUAL(actual, expected) CHECK_NEAR(actual, expected, 0)
#define CHECK_AT_MOST(actual, limit) check_at_most((double)(actual), (double)(limit), __FILE__, __LINE__, #actual)
#define CHECK_TEXT(actual, expected) check_text(actual, expected, __FILE__, __LINE__)
#define CHECK_OK(call) CHECK((call) == MYR_OK)
/* `about` is how the subject of the error starts. */
#define CHECK_REFUSED(call, status, about) check_refused(call, status, about, __FILE__, __LINE__, #call)

void register_test(const char *file, const char *name, void (*run)(void));
/* The runner goes on to the next test; a fuzzer aborts. */
_Noreturn void end_failed_test(void);

_Noreturn void check_failed(const char *file, int line, const char *what);
/* NaN equals NaN. */
void check_near(double actual, double expected, double tolerance, const char *file, int line, const char *what);
void check_at_most(double actual, double limit, const char *file, int line, const char *what);
void check_text(const char *actual, const char *expected, const char *file, int line);
void check_refused(myr_status actual, myr_status expected, const char *about, const char *file, int line,
                   const char *what);

/* Zeroed memory of exactly this size, so that the sanitizer sees any overrun. It never fails; free() it. */
void *allocate(size_t count, size_t size);
bool same_bytes(const void *a, const void *b, size_t bytes);
