#include "tool/trace/writer.h"

#include "engine/common/state_hash.h"
#include "tool/support/number.h"
#include "tool/trace/rows.h"

#include <stdlib.h>

static void write_row(FILE *stream, const Frame *frame, double step, uint32_t body,
                      BodyState state) {
    double values[MOST_COLUMNS] = {[COLUMN_STEP] = step, [COLUMN_BODY] = body};
    if (frame->dimensions == 3) {
        make_canonical(state.numbers, STATE_MOST_NUMBERS, 3);
    }
    pack_state(frame->dimensions, values + COLUMN_STATE, 0, &state);
    char row[MOST_COLUMNS * NUMBER_SIZE];
    size_t length = 0;
    for (size_t i = 0; i < COLUMN_STATE + state_length(frame->dimensions); i++) {
        length += number_write(values[i], row + length);
        row[length++] = ',';
    }
    row[length - 1] = '\n';
    fwrite(row, 1, length, stream);
}

bool trace_write(FILE *stream, const Frame *frame, Error *error) {
    uint64_t *listed = calloc(frame->body_count / 64 + 1, sizeof *listed);
    if (!listed) {
        return error_no_memory(error);
    }
    if (frame->step == 0) {
        fprintf(stream, "%s\n", trace_header(frame->dimensions));
    }
    for (uint32_t i = 0; i < frame->waypoint_count; i++) {
        const FrameWaypoint *waypoint = &frame->waypoints[i];
        write_row(stream, frame, waypoint_step(frame, waypoint), waypoint->body, waypoint->either);
        listed[waypoint->body / 64] |= UINT64_C(1) << waypoint->body % 64;
    }
    for (uint32_t i = 0; i < frame->changed_count; i++) {
        listed[frame->changed[i] / 64] |= UINT64_C(1) << frame->changed[i] % 64;
    }
    // Every step gets a row, so that a whole trace never looks cut short.
    listed[0] |= frame->changed_count == 0 && frame->body_count > 0;
    for (uint32_t word = 0; word <= frame->body_count / 64; word++) {
        for (uint64_t bits = listed[word]; bits != 0; bits &= bits - 1) {
            const uint32_t body = 64 * word + (uint32_t)__builtin_ctzll(bits);
            write_row(stream, frame, frame->step, body, frame_state(frame, body));
        }
    }
    free(listed);
    return true;
}
