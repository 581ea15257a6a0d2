// Expressions are evaluated as they are parsed, by precedence climbing. They use only operations
// whose results are the same on every machine.
#include "tool/scenario/expression.h"

#include "tool/scenario/words.h"
#include "tool/support/number.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MOST_DEPTH = 300,
    MOST_ARGUMENTS = 3,
    MOST_EXPONENT = 1024,
};

typedef struct Parser {
    const Scope *scope;
    const cJSON *node;
    const char *at;
    bool failed;
} Parser;

typedef enum Operator {
    OR,
    AND,
    EQUAL,
    UNEQUAL,
    AT_MOST,
    AT_LEAST,
    LESS,
    GREATER,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    POWER,
    OPERATOR_COUNT,
} Operator;

enum {
    LOOSEST = 1,
    UNARY = 6,
};

static const struct {
    const char *text;
    int precedence;
} operators[OPERATOR_COUNT] = {
    [OR] = {"||", 1},       [AND] = {"&&", 2},      [EQUAL] = {"==", 3},   [UNEQUAL] = {"!=", 3},
    [AT_MOST] = {"<=", 3},  [AT_LEAST] = {">=", 3}, [LESS] = {"<", 3},     [GREATER] = {">", 3},
    [ADD] = {"+", 4},       [SUBTRACT] = {"-", 4},  [MULTIPLY] = {"*", 5}, [DIVIDE] = {"/", 5},
    [REMAINDER] = {"%", 5}, [POWER] = {"^", 7},
};

typedef enum Function {
    ABS,
    SQRT,
    FLOOR,
    CEIL,
    ROUND,
    SIN,
    COS,
    TAN,
    RADIANS, // one argument
    ATAN2,
    MIN,
    MAX,
    RANDOM, // two
    IF,     // three
    FUNCTION_COUNT,
} Function;

static const char *const function_names[FUNCTION_COUNT + 1] = {
    "abs", "sqrt",    "floor", "ceil", "round", "sin",    "cos",
    "tan", "radians", "atan2", "min",  "max",   "random", "if",
};

static double fail(Parser *p, const char *cause, const char *more) {
    if (!p->failed) {
        mistake(p->scope->reader, p->node, "in \"%.100s\": %s%s", p->node->valuestring, cause,
                more);
    }
    p->failed = true;
    return 0;
}

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static char peek(Parser *p) {
    while (*p->at == ' ' || *p->at == '\t' || *p->at == '\n') {
        p->at++;
    }
    return *p->at;
}

static bool take(Parser *p, char c) {
    const bool next = peek(p) == c;
    p->at += next;
    return next;
}

static double power(Parser *p, double base, double exponent) {
    if (exponent != floor(exponent) || fabs(exponent) > MOST_EXPONENT) {
        return fail(p, "an exponent must be a whole number from -1024 to 1024", "");
    }
    double result = 1;
    for (unsigned bits = (unsigned)fabs(exponent); bits > 0; bits >>= 1) {
        result *= bits & 1 ? base : 1;
        base *= base;
    }
    return exponent < 0 ? 1 / result : result;
}

static double operate(Parser *p, Operator operation, double a, double b) {
    switch (operation) {
    case OR:
        return a != 0 || b != 0;
    case AND:
        return a != 0 && b != 0;
    case EQUAL:
        return a == b;
    case UNEQUAL:
        return a != b;
    case AT_MOST:
        return a <= b;
    case AT_LEAST:
        return a >= b;
    case LESS:
        return a < b;
    case GREATER:
        return a > b;
    case ADD:
        return a + b;
    case SUBTRACT:
        return a - b;
    case MULTIPLY:
        return a * b;
    case DIVIDE:
        return a / b;
    case REMAINDER:
        return a - b * floor(a / b);
    default:
        return power(p, a, b);
    }
}

static double apply(Parser *p, Function function, const double x[MOST_ARGUMENTS]) {
    if (function >= SIN && function <= TAN && !(fabs(x[0]) <= SCENARIO_MAX_MAGNITUDE)) {
        return NAN;
    }
    switch (function) {
    case ABS:
        return fabs(x[0]);
    case SQRT:
        return sqrt(x[0]);
    case FLOOR:
        return floor(x[0]);
    case CEIL:
        return ceil(x[0]);
    case ROUND:
        return round(x[0]);
    case SIN:
        return trig_cos_sin(x[0]).s;
    case COS:
        return trig_cos_sin(x[0]).c;
    case TAN:
        return trig_cos_sin(x[0]).s / trig_cos_sin(x[0]).c;
    case RADIANS:
        return x[0] / 180 * TRIG_PI;
    case ATAN2:
        return isfinite(x[0] + x[1]) ? trig_atan2(x[0], x[1]) : NAN;
    case MIN:
        return isunordered(x[0], x[1]) ? NAN : dmin(x[0], x[1]);
    case MAX:
        return isunordered(x[0], x[1]) ? NAN : dmax(x[0], x[1]);
    case RANDOM:
        return draw_between(p->scope, x[0], x[1]);
    default:
        return x[0] != 0 ? x[1] : x[2];
    }
}

static double parse_above(Parser *p, int precedence);

static double parse_call(Parser *p, const char *name, size_t length) {
    char typed[16] = {0};
    memcpy(typed, name, length < sizeof typed ? length : sizeof typed - 1);
    const int function = words_find(typed, function_names);
    if (function < 0) {
        char hint[HINT_SIZE];
        return fail(p, "unknown function",
                    spelling_hint(spelling_nearest(typed, function_names), hint));
    }
    static const char *const arities[] = {" takes one value", " takes two values",
                                          " takes three values"};
    const int wanted = function < ATAN2 ? 1 : function < IF ? 2 : 3;
    double arguments[MOST_ARGUMENTS] = {0};
    for (int i = 0; i < wanted; i++) {
        arguments[i] = parse_above(p, LOOSEST);
        if (!take(p, i + 1 < wanted ? ',' : ')')) {
            return fail(p, function_names[function],
                        *p->at == ',' || *p->at == ')' ? arities[wanted - 1] : " lacks its )");
        }
    }
    return apply(p, (Function)function, arguments);
}

static double parse_name(Parser *p) {
    const char *name = p->at;
    while (is_letter(*p->at) || is_digit(*p->at)) {
        p->at++;
    }
    const size_t length = (size_t)(p->at - name);
    if (take(p, '(')) {
        return parse_call(p, name, length);
    }
    double value = 0;
    p->failed = !variable_value(p->scope, p->node, name, length, &value);
    return value;
}

static double parse_operand(Parser *p) {
    if (take(p, '(')) {
        const double value = parse_above(p, LOOSEST);
        return take(p, ')') ? value : fail(p, "expected )", "");
    }
    if (take(p, '-')) {
        return -parse_above(p, UNARY);
    }
    if (take(p, '+')) {
        return parse_above(p, UNARY);
    }
    if (take(p, '!')) {
        return parse_above(p, UNARY) == 0;
    }
    if (is_letter(*p->at)) {
        return parse_name(p);
    }
    if (!is_digit(p->at[*p->at == '.'])) {
        return fail(p, "expected a number or a name", *p->at == '\0' ? " at the end" : "");
    }
    char *end;
    const double value = strtod(p->at, &end);
    p->at = end;
    return value;
}

static Operator next_operator(Parser *p) {
    const char first = peek(p);
    Operator found = 0;
    for (; found < OPERATOR_COUNT; found++) {
        const char *text = operators[found].text;
        if (first == text[0] && (text[1] == '\0' || p->at[1] == text[1])) {
            break;
        }
    }
    return found;
}

static double parse_above(Parser *p, int precedence) {
    Reader *reader = p->scope->reader;
    if (p->failed || reader->depth >= MOST_DEPTH) {
        return fail(p, "nested too deeply", "");
    }
    reader->depth++;
    double value = parse_operand(p);
    while (!p->failed) {
        const Operator next = next_operator(p);
        if (next == OPERATOR_COUNT || operators[next].precedence < precedence) {
            break;
        }
        p->at += strlen(operators[next].text);
        const double right = parse_above(p, operators[next].precedence + (next != POWER));
        value = operate(p, next, value, right);
    }
    reader->depth--;
    return value;
}

// Up to and including `closer`.
static bool parse_whole(Parser *p, char closer, double *value) {
    *value = parse_above(p, LOOSEST);
    if (!take(p, closer)) {
        fail(p, closer == '}' ? "expected an operator or }" : "expected an operator or the end",
             *p->at == ',' ? "; the decimal mark is a point" : "");
    } else if (!isfinite(*value)) {
        fail(p, "the result is not a finite number", "");
    }
    return !p->failed;
}

bool evaluate(const Scope *scope, const cJSON *node, double *value) {
    if (cJSON_IsNumber(node) || cJSON_IsBool(node)) {
        *value = cJSON_IsNumber(node) ? node->valuedouble : cJSON_IsTrue(node);
        return isfinite(*value) || unexpected(scope->reader, node, "a finite number");
    }
    if (!cJSON_IsString(node)) {
        return unexpected(scope->reader, node, "a number");
    }
    Parser parser = {.scope = scope, .node = node, .at = node->valuestring};
    return spend(scope->reader, node, 10 + 3 * strlen(parser.at)) &&
           parse_whole(&parser, '\0', value);
}

bool fill_name(const Scope *scope, const cJSON *node, char name[SCENARIO_MAX_NAME + 1]) {
    Parser p = {.scope = scope, .node = node, .at = node->valuestring};
    if (!spend(scope->reader, node, 10 + 3 * strlen(p.at))) {
        return false;
    }
    size_t length = 0;
    while (*p.at != '\0') {
        char piece[NUMBER_SIZE] = {*p.at++};
        if (scope->fills_names && (*piece == '{' || *piece == '}') && *p.at == *piece) {
            p.at++;
        } else if (scope->fills_names && *piece == '{') {
            double value;
            if (!parse_whole(&p, '}', &value)) {
                return false;
            }
            number_format(value + 0.0, piece);
        }
        const size_t added = strlen(piece);
        if (length + added > SCENARIO_MAX_NAME) {
            return mistake(scope->reader, node, "longer than the limit of %d bytes",
                           SCENARIO_MAX_NAME);
        }
        memcpy(name + length, piece, added);
        length += added;
    }
    name[length] = '\0';
    return true;
}
