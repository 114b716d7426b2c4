/* The public header, as the library's own code includes it. */
#pragma once

#ifndef MYR_NO_NEAR_FAR
#define MYR_NO_NEAR_FAR
#endif

#include "myriad.h"
