#include "tool/run/fields.h"

#include "tool/support/number.h"

#include <inttypes.h>
#include <string.h>

uint64_t bits_of(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

void add_exact_value(Text *text, double value) {
    text_printf(text, "%-23s %-23.13a 0x%016" PRIx64, NUMBER(value), value, bits_of(value));
}
