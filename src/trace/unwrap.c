#include "trace/unwrap.h"

#include "base/dvec.h"

static const double full_turn = 2 * TRIG_PI;
static const double close_fit = 0.02; // rad
static const double loose_fit = 1;

static double distance_outside(double value, double low, double high) {
    return dmax(dmax(low - value, value - high), 0);
}

bool unwrap_turn(Wrapping *wrapping, Turn turn, double *whole_turns) {
    *whole_turns = 0;
    if (distance_outside(turn.written, -TRIG_PI, full_turn) > close_fit) {
        *wrapping = WRAPPING_NEVER;
    }
    if (*wrapping == WRAPPING_NEVER) {
        return true;
    }
    // A steady spin tells the turn closely, however large it is.
    const double mean = (turn.first + turn.last) / 2;
    double turns = round((mean - turn.change) / full_turn);
    if (fabs(turn.first - turn.last) > close_fit ||
        fabs(turn.change + turns * full_turn - mean) > close_fit) {
        // Otherwise the body was struck or held back, at any moment.
        const double low = dmin(0, dmin(turn.first, turn.last));
        const double high = dmax(0, dmax(turn.first, turn.last));
        const bool seen = *wrapping == WRAPPING_SEEN;
        if (!seen && (fabs(turn.change) <= TRIG_PI ||
                      distance_outside(turn.change, low, high) <= loose_fit)) {
            return true;
        }
        turns = round(((low + high) / 2 - turn.change) / full_turn);
        if (high - low + 2 * loose_fit >= full_turn ||
            (!seen && distance_outside(turn.change + turns * full_turn, low, high) > loose_fit)) {
            return false;
        }
    }
    *whole_turns = turns;
    *wrapping = turns != 0 ? WRAPPING_SEEN : *wrapping;
    return true;
}
