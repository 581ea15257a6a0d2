#include "tool/trace/unwrap.h"

#include "engine/2d/math/dvec.h"

static const double full_turn = 2 * TRIG_PI;
static const double close_fit = 0.02; // rad
static const double loose_fit = 1;

static double distance_outside(double value, double low, double high) {
    return dmax(dmax(low - value, value - high), 0);
}

bool wrapping_admits(Wrapping *wrapping, double angle) {
    wrapping->lowest = dmin(wrapping->lowest, angle);
    wrapping->highest = dmax(wrapping->highest, angle);
    const double start = wrapping->lowest < -close_fit ? -TRIG_PI : 0;
    return wrapping->lowest >= start - close_fit &&
           wrapping->highest <= start + full_turn + close_fit;
}

double missing_turns(const Wrapping *wrapping, Turn turn) {
    // A steady spin tells the turn closely, however large it is.
    const double mean = (turn.first + turn.last) / 2;
    const double steady = round((mean - turn.change) / full_turn);
    if (fabs(turn.first - turn.last) <= close_fit &&
        fabs(turn.change + steady * full_turn - mean) <= close_fit) {
        return steady;
    }
    // Otherwise the body was struck or held back, at any moment.
    const double low = dmin(0, dmin(turn.first, turn.last));
    const double high = dmax(0, dmax(turn.first, turn.last));
    if (!wrapping->seen &&
        (fabs(turn.change) <= TRIG_PI || distance_outside(turn.change, low, high) <= loose_fit)) {
        return 0;
    }
    const double turns = round(((low + high) / 2 - turn.change) / full_turn);
    const bool fits = distance_outside(turn.change + turns * full_turn, low, high) <= loose_fit;
    return high - low + 2 * loose_fit < full_turn && (fits || wrapping->seen) ? turns : NAN;
}
