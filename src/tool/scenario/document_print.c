#include "tool/scenario/document.h"
#include "tool/support/escape.h"

#include <math.h>

// cJSON's own printing would round numbers.
void json_add_text(Text *text, const cJSON *node) {
    if (cJSON_IsString(node)) {
        escape_add(text, ESCAPE_JSON, node->valuestring);
    } else if (cJSON_IsNumber(node) && isfinite(node->valuedouble)) {
        text_add_number(text, node->valuedouble);
    } else if (cJSON_IsArray(node) || cJSON_IsObject(node)) {
        const bool keyed = cJSON_IsObject(node);
        text_add(text, keyed ? "{" : "[");
        JSON_EACH(item, node) {
            if (keyed) {
                escape_add(text, ESCAPE_JSON, item->string);
                text_add(text, ": ");
            }
            json_add_text(text, item);
            text_add(text, item->next ? ", " : "");
        }
        text_add(text, keyed ? "}" : "]");
    } else {
        text_add(text, cJSON_IsTrue(node) ? "true" : cJSON_IsFalse(node) ? "false" : "null");
    }
}
