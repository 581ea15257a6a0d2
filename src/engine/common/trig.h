// Trigonometry from the four basic operations, because libm's results differ between machines.
#pragma once

typedef struct CosSin {
    double c, s;
} CosSin;

// Within a few units in the last place for angles up to a million turns.
CosSin trig_cos_sin(double angle);

// In [−π, π], and 0 at the origin.
double trig_atan2(double y, double x);

#define TRIG_PI 3.14159265358979323846
