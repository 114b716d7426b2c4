#include "base/crc32.h"

enum { STRIDE = 8 };

static const uint32_t POLYNOMIAL = 0xEDB88320U;

/* tables[k][b] is the remainder of byte b followed by k zero bytes, which lets a step take eight bytes. */
static void fill_tables(uint32_t tables[STRIDE][256]) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t remainder = byte;
        for (int bit = 0; bit < 8; bit++) remainder = remainder >> 1 ^ (remainder & 1 ? POLYNOMIAL : 0);
        tables[0][byte] = remainder;
    }
    for (int k = 1; k < STRIDE; k++) {
        for (int byte = 0; byte < 256; byte++)
            tables[k][byte] = tables[k - 1][byte] >> 8 ^ tables[0][tables[k - 1][byte] & 255];
    }
}

uint32_t myr_crc32(const uint8_t *bytes, size_t size) {
    /* Filled on each call, in a few microseconds, so that threads share nothing. */
    uint32_t tables[STRIDE][256], crc = UINT32_MAX;
    fill_tables(tables);
    for (; size >= STRIDE; size -= STRIDE, bytes += STRIDE) {
        crc = tables[7][(crc ^ bytes[0]) & 255] ^ tables[6][(crc >> 8 ^ bytes[1]) & 255] ^
              tables[5][(crc >> 16 ^ bytes[2]) & 255] ^ tables[4][crc >> 24 ^ bytes[3]] ^ tables[3][bytes[4]] ^
              tables[2][bytes[5]] ^ tables[1][bytes[6]] ^ tables[0][bytes[7]];
    }
    for (; size > 0; size--, bytes++) crc = crc >> 8 ^ tables[0][(crc ^ *bytes) & 255];
    return ~crc;
}
