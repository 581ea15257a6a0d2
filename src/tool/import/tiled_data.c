// The gids of a tile layer: a list, text with commas, or base64 that may be compressed.
#include "tool/import/tiled.h"

#include "tool/scenario/words.h"

#include <stdlib.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
    MOST_CELLS = 1 << 26 // over all layers
};

static bool wrong_count(Tiled *map, const cJSON *data, size_t found) {
    return convert_fail(map->c, data, "it holds %s tiles than the %u of its width and height",
                        found > map->gids.count ? "more" : "fewer", map->gids.count);
}

static bool decode_base64(Conversion *c, const cJSON *data, Text *bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t bits = 0;
    uint32_t bit_count = 0;
    for (const char *at = data->valuestring; *at != '\0'; at++) {
        const char *digit = strchr(digits, *at);
        if (!digit && !strchr("= \t\r\n", *at)) {
            return convert_fail(c, data, "expected base64");
        }
        bits = digit ? bits << 6 | (uint32_t)(digit - digits) : bits;
        bit_count += digit ? 6 : 0;
        if (bit_count >= 8) {
            bit_count -= 8;
            text_add_char(bytes, (char)(bits >> bit_count & 0xff));
        }
    }
    return convert_allocated(c, !bytes->failed);
}

// Each of these fills no more than `capacity`, and gives the size, or more if it would not fit.
static size_t inflate_zlib(Conversion *c, const cJSON *data, const Text *packed, void *out,
                           size_t capacity) {
    z_stream stream = {.next_in = (const Bytef *)packed->at,
                       .avail_in = (uInt)packed->length,
                       .next_out = out,
                       .avail_out = (uInt)capacity};
    int status = inflateInit2(&stream, MAX_WBITS + 32); // either a zlib or a gzip header
    if (status == Z_OK) {
        status = inflate(&stream, Z_FINISH);
        inflateEnd(&stream);
    }
    convert_allocated(c, status != Z_MEM_ERROR);
    if (status != Z_STREAM_END && stream.avail_out > 0) {
        convert_fail(c, data, "the compressed data is damaged or cut short");
    }
    return stream.total_out;
}

static size_t inflate_zstd(Conversion *c, const cJSON *data, const Text *packed, void *out,
                           size_t capacity) {
    const size_t size = ZSTD_decompress(out, capacity, packed->at, packed->length);
    const ZSTD_ErrorCode code = ZSTD_getErrorCode(size);
    convert_allocated(c, code != ZSTD_error_memory_allocation);
    if (ZSTD_isError(size) && code != ZSTD_error_dstSize_tooSmall) {
        convert_fail(c, data, "the compressed data is damaged or cut short");
    }
    return ZSTD_isError(size) ? capacity : size;
}

// The array has room for one more gid, which tells too much data from just enough.
static bool read_packed(Tiled *map, const cJSON *layer, const cJSON *data) {
    Conversion *c = map->c;
    const char *compression = get_text(c, layer, "compression");
    unsigned char *out = (unsigned char *)map->gids.at;
    const size_t wanted = 4 * (size_t)map->gids.count;
    Text packed = {0};
    size_t size = 0;
    if (!decode_base64(c, data, &packed)) {
        // Reported already.
    } else if (*compression == '\0') {
        size = packed.length;
        memcpy(out, text_string(&packed), size < wanted ? size : wanted);
    } else if (words_match(compression, "zlib") || words_match(compression, "gzip")) {
        size = inflate_zlib(c, data, &packed, out, wanted + 4);
    } else if (words_match(compression, "zstd")) {
        size = inflate_zstd(c, data, &packed, out, wanted + 4);
    } else {
        convert_fail(c, get_member(c, layer, "compression"), "expected zlib, gzip or zstd");
    }
    text_free(&packed);
    if (c->failed || size != wanted) {
        return wrong_count(map, data, (size + 3) / 4);
    }
    for (uint32_t i = 0; i < map->gids.count; i++, out += 4) {
        map->gids.at[i] =
            out[0] | (uint32_t)out[1] << 8 | (uint32_t)out[2] << 16 | (uint32_t)out[3] << 24;
    }
    return true;
}

static bool read_commas(Tiled *map, const cJSON *data) {
    static const char separators[] = ", \t\r\n";
    size_t count = 0;
    const char *at = data->valuestring + strspn(data->valuestring, separators);
    for (; *at != '\0' && count <= map->gids.count; at += strspn(at, separators)) {
        char *end;
        const unsigned long long gid = strtoull(at, &end, 10);
        if (end == at || gid > UINT32_MAX) {
            return convert_fail(map->c, data, "expected gids with commas between them");
        }
        map->gids.at[count++] = (uint32_t)gid;
        at = end;
    }
    return count == map->gids.count || wrong_count(map, data, count);
}

// Some writers give a flipped gid as a negative number. XML has an element for each tile.
static bool read_list(Tiled *map, const cJSON *data) {
    size_t count = 0;
    for (const cJSON *item = data->child; item && count <= map->gids.count; item = item->next) {
        const cJSON *node = cJSON_IsObject(item) ? json_member(item, "gid") : item;
        const double gid = number_within(map->c, node, UINT32_MAX, 0);
        if (gid != floor(gid)) {
            return convert_fail(map->c, item, "expected a whole number");
        }
        map->gids.at[count++] = (uint32_t)(int64_t)gid;
    }
    return !map->c->failed && (count == map->gids.count || wrong_count(map, data, count));
}

bool tiled_read_gids(Tiled *map, const cJSON *layer, const cJSON *holder, uint32_t width,
                     uint32_t height) {
    Conversion *c = map->c;
    const uint64_t count = (uint64_t)width * height;
    const cJSON *data = get_member(c, holder, "data");
    map->cells_read += count;
    if (map->cells_read > MOST_CELLS) {
        return convert_fail(c, holder, "past the limit of %d tiles in a map", MOST_CELLS);
    }
    map->gids.count = 0;
    if (!convert_allocated(c, ARRAY_RESERVE(&default_allocator, map->gids, count + 1))) {
        return false;
    }
    map->gids.count = (uint32_t)count;
    if (cJSON_IsArray(data)) {
        return read_list(map, data);
    }
    if (!cJSON_IsString(data)) {
        return convert_fail(c, holder, "expected \"data\": a list of gids, or base64");
    }
    return words_match(get_text(c, layer, "encoding"), "csv") ? read_commas(map, data)
                                                              : read_packed(map, layer, data);
}
