#include "world/codec.h"

#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "code_bytes() must swap bytes on this processor"
#endif

void code_bytes(Codec *codec, void *bytes, size_t size) {
    if (codec->in) {
        codec->broken |= size > codec->size - codec->at;
        if (codec->broken) {
            memset(bytes, 0, size);
            return;
        }
        memcpy(bytes, codec->in + codec->at, size);
    } else if (codec->out) {
        memcpy(codec->out + codec->at, bytes, size);
    }
    codec->at += size;
}

void code_flag(Codec *codec, bool *flag) {
    uint8_t byte = !codec->in && *flag;
    CODE(codec, byte);
    *flag = byte != 0;
}

uint32_t code_index(Codec *codec, uint32_t index, size_t limit) {
    CODE(codec, index);
    codec->broken |= index >= limit;
    return codec->broken ? 0 : index;
}

uint32_t code_length(Codec *codec, Scene *scene, RawArray *array, size_t item_size) {
    const uint32_t count =
        code_index(codec, array->count, codec->in ? (codec->size - codec->at) / 4 + 1 : SIZE_MAX);
    if (codec->in) {
        array->count = 0;
        codec->broken |= !scene_allocated(
            scene, raw_array_grow(&scene->work.allocator, array, item_size, count));
        if (!codec->broken) {
            array->count = count;
            memset(array->at, 0, count * item_size);
        }
    }
    return array->count;
}
