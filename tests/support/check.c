#include "support/check.h"

#include <math.h>

void check_between(double value, double low, double high, const char *text, const char *file,
                   int line) {
    if (!(isfinite(value) && value >= low && value <= high)) {
        print_error("%s is %.12g, outside [%.12g, %.12g]\n", text, value, low, high);
        _fail(file, line);
    }
}
