#include "tool/scenario/words.h"

#include <stdio.h>
#include <string.h>

static int lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static const char *next_letter(const char *at) {
    at++;
    return at + ((*at == '_' || *at == '-' || *at == ' ') && at[1] != '\0');
}

bool words_match(const char *typed, const char *known) {
    while (*typed != '\0' && lower(*typed) == lower(*known)) {
        typed = next_letter(typed);
        known = next_letter(known);
    }
    return *typed == *known;
}

int words_find(const char *typed, const char *const *known) {
    for (int i = 0; known[i]; i++) {
        if (words_match(typed, known[i])) {
            return i;
        }
    }
    return -1;
}

bool pattern_matches(const char *pattern, const char *text) {
    const char *after_star = NULL;
    const char *retry = NULL;
    while (*text != '\0') {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if (*pattern == *text) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
    while (*pattern == '*') {
        pattern++;
    }
    return *pattern == '\0';
}

// FNV-1a, by Fowler, Noll and Vo.
uint64_t word_hash(const char *word) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (; *word != '\0'; word++) {
        hash = (hash ^ (unsigned char)*word) * 0x100000001b3U;
    }
    return hash;
}

const char *spelling_hint(const char *word, char hint[HINT_SIZE]) {
    hint[0] = '\0';
    if (word) {
        snprintf(hint, HINT_SIZE, "; did you mean \"%.80s\"?", word);
    }
    return hint;
}

const char *words_list(const char *const *words, uint32_t chosen, char *text, size_t size) {
    uint32_t left = 0;
    for (uint32_t i = 0; words[i]; i++) {
        left += chosen >> i & 1;
    }
    text[0] = '\0';
    for (uint32_t i = 0; words[i]; i++) {
        if (chosen >> i & 1) {
            const size_t used = strlen(text);
            left--;
            snprintf(text + used, size - used, "%s%s", words[i],
                     left > 1    ? ", "
                     : left == 1 ? " or "
                                 : "");
        }
    }
    return text;
}
