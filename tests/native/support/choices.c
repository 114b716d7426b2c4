#include "choices.h"

#include <math.h>

static _Thread_local uint64_t state;
static _Thread_local uint32_t seeded_with;
static _Thread_local const uint8_t *script;
static _Thread_local size_t script_left;

void seed_choices(uint32_t seed) {
    state = seeded_with = seed;
    script = NULL;
}

uint32_t last_seed(void) {
    return seeded_with;
}

void script_choices(const uint8_t *bytes, size_t size) {
    script = bytes;
    script_left = size;
}

bool script_has_ended(void) {
    return script && !script_left;
}

/* SplitMix64. */
uint32_t roll(uint32_t below) {
    uint64_t bits = state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (uint32_t)((bits >> 32) * below >> 32);
}

uint32_t choose(uint32_t below) {
    if (!script || !below) return roll(below);
    uint32_t value = 0;
    for (uint32_t range = below - 1; range && script_left; range >>= 8, script_left--) value = value << 8 | *script++;
    return value % below;
}

bool one_in(uint32_t cases) {
    return choose(cases) == cases - 1;
}

float uniform(float low, float high) {
    return low + (high - low) * (float)roll(1U << 24) / (1U << 24);
}

void fill_uniform(float *values, size_t count, float low, float high) {
    for (size_t i = 0; i < count; i++) values[i] = uniform(low, high);
}

void fill_unit(float *values, size_t count) {
    float square = 0;
    while (square < 0.01F) {
        fill_uniform(values, count, -1, 1);
        square = 0;
        for (size_t i = 0; i < count; i++) square += values[i] * values[i];
    }
    for (size_t i = 0; i < count; i++) values[i] /= sqrtf(square);
}

float not_finite(void) {
    return (float[]){NAN, -NAN, INFINITY, -INFINITY}[roll(4)];
}
