#include "tool/trace/writer.h"

#include "tool/support/number.h"
#include "tool/trace/rows.h"

#include <stdlib.h>

static void write_row(FILE *stream, double step, uint32_t body, const PhysimBodyState *state) {
    double values[COLUMN_COUNT] = {[COLUMN_STEP] = step, [COLUMN_BODY] = body};
    for (StateField field = 0; field < FIELD_COUNT; field++) {
        values[COLUMN_STATE + field] = field_value(state, field);
    }
    char row[COLUMN_COUNT * NUMBER_SIZE];
    size_t length = 0;
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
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
        fprintf(stream, "%s\n", trace_header);
    }
    for (uint32_t i = 0; i < frame->waypoint_count; i++) {
        const FrameWaypoint *waypoint = &frame->waypoints[i];
        write_row(stream, waypoint_step(frame, waypoint), waypoint->body, &waypoint->state);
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
            write_row(stream, frame->step, body, &frame->states[body]);
        }
    }
    free(listed);
    return true;
}
