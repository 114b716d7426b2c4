#include "base/api.h"

#define TEXT_OF(number) #number
#define VERSION_TEXT(major, minor, patch) TEXT_OF(major) "." TEXT_OF(minor) "." TEXT_OF(patch)

const char *myr_version(void) {
    return VERSION_TEXT(MYR_VERSION_MAJOR, MYR_VERSION_MINOR, MYR_VERSION_PATCH);
}
