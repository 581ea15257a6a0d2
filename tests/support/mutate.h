// Damage to a world's snapshot that its checksum does not show.
#pragma once

#include "engine/common/random.h"
#include "support/forms.h"

#include <string.h>

enum {
    HEADER_SIZE = 24,
};

static inline void mutate_snapshot(uint8_t *bytes, size_t size, Random *random) {
    static const uint8_t telling[] = {0, 1, 2, 3, 0x7f, 0xff};
    const size_t body_size = size - sizeof(uint64_t);
    for (uint32_t count = 1 + random_below(random, 3); count > 0; count--) {
        uint8_t *byte =
            &bytes[HEADER_SIZE + random_below(random, (uint32_t)(body_size - HEADER_SIZE))];
        const uint32_t flipped = *byte ^ 1U << random_below(random, 8);
        *byte = (uint8_t)(random_below(random, 2) ? telling[random_below(random, sizeof telling)]
                                                  : flipped);
    }
    const uint64_t checksum = XXH3_64bits(bytes, body_size);
    memcpy(bytes + body_size, &checksum, sizeof checksum);
}
