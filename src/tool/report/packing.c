#include "tool/report/packing.h"

typedef struct Packer {
    Text bytes;
    uint64_t zeros; // not yet written
} Packer;

static void add_varint(Text *bytes, uint64_t value) {
    uint8_t encoded[10];
    size_t count = 0;
    for (; value >= 0x80; value >>= 7) {
        encoded[count++] = (uint8_t)(value | 0x80);
    }
    encoded[count++] = (uint8_t)value;
    text_add_bytes(bytes, encoded, count);
}

static void end_zeros(Packer *packer) {
    if (packer->zeros > 0) {
        add_varint(&packer->bytes, 0);
        add_varint(&packer->bytes, packer->zeros - 1);
        packer->zeros = 0;
    }
}

// Within what JavaScript's numbers hold exactly.
static int64_t quantise(double value, double scale) {
    return (int64_t)round(dclamp(value * scale, -0x1p50, 0x1p50));
}

static void add_change(Packer *packer, double before, double now, double scale) {
    const int64_t change = quantise(now, scale) - quantise(before, scale);
    if (change == 0) {
        packer->zeros++;
    } else {
        end_zeros(packer);
        add_varint(&packer->bytes, (uint64_t)(change > 0 ? 2 * change : -2 * change - 1));
    }
}

// Of a number in a frame.
static double scale_at(const Artwork *artwork, size_t index) {
    if (index >= frame_poses_end(artwork)) {
        return index < frame_points_end(artwork) ? artwork->scale : 1;
    }
    return index % pose_length(artwork->dimensions) < artwork->dimensions
               ? artwork->scale
               : angle_scale(artwork->dimensions);
}

static bool pack(const Recording *recording, Packed *packed, Packer *packer) {
    const Artwork *artwork = recording->artwork;
    text_cut(&packer->bytes, 0);
    packed->steps.count = 0;
    for (uint32_t frame = 0, previous = 0; frame < recording->frames.count; frame++) {
        const Keyframe key = recording->frames.at[frame];
        if (!key.pinned && key.step % packed->stride != 0) {
            continue;
        }
        const double *before = recording_numbers(recording, previous);
        const double *now = recording_numbers(recording, frame);
        for (size_t i = 0; i < frame_length(artwork); i++) {
            add_change(packer, frame > 0 ? before[i] : 0, now[i], scale_at(artwork, i));
        }
        previous = frame;
        if (!ARRAY_PUSH(&default_allocator, packed->steps, key.step)) {
            return false;
        }
    }
    end_zeros(packer);
    return !packer->bytes.failed;
}

// Without padding, which browsers do not need.
static void add_base64(Text *text, const Text *bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t bits = 0, count = 0;
    for (size_t i = 0; i < bytes->length; i++) {
        bits = bits << 8 | (uint8_t)bytes->at[i];
        for (count += 8; count >= 6; count -= 6) {
            text_add_char(text, digits[bits >> (count - 6) & 63]);
        }
    }
    if (count > 0) {
        text_add_char(text, digits[bits << (6 - count) & 63]);
    }
}

bool packed_create(const Recording *recording, size_t budget, Packed *packed, Error *error) {
    *packed = (Packed){.stride = recording->stride};
    Packer packer = {0};
    bool ok = pack(recording, packed, &packer);
    while (ok && packer.bytes.length / 3 * 4 > budget && packed->stride <= recording->steps) {
        packed->stride += (packed->stride / recording->stride / 4 + 1) * recording->stride;
        ok = pack(recording, packed, &packer);
    }
    add_base64(&packed->text, &packer.bytes);
    text_free(&packer.bytes);
    return (ok && !packed->text.failed) || error_no_memory(error);
}

void packed_free(Packed *packed) {
    text_free(&packed->text);
    ARRAY_FREE(&default_allocator, packed->steps);
}
