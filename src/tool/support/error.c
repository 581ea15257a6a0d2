#include "tool/support/error.h"

#include "tool/support/utf8.h"

#include <stdarg.h>
#include <stdio.h>

bool error_set(Error *error, ErrorKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    utf8_mend_cut(error->message);
    error->kind = kind;
    return false;
}

bool error_no_memory(Error *error) {
    return error_set(error, ERROR_RUN, "out of memory");
}
