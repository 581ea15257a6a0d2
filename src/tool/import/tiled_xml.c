// Tiled's XML and JSON say the same things with nearly the same names, so XML is read into the
// tree that the JSON would have. Until the end, each node's `valueint` holds its line.
#include "tool/import/tiled.h"

#include "tool/support/number.h"

#include <expat.h>
#include <string.h>

typedef struct Element {
    cJSON *node; // where its attributes and children go
    bool holds_data, is_tile;
} Element;

typedef struct XmlReader {
    XML_Parser parser;
    Document *document;
    Element open[DOCUMENT_MAX_DEPTH];
    uint32_t depth, node_count;
    Text content;
    const char *refusal;
    bool out_of_memory;
} XmlReader;

// Elements that are items of a list in JSON.
static const struct {
    const char *element, *list;
} lists[] = {
    {"layer", "layers"}, {"objectgroup", "layers"}, {"imagelayer", "layers"},
    {"group", "layers"}, {"tileset", "tilesets"},   {"object", "objects"},
    {"tile", "tiles"},   {"chunk", "chunks"},       {"property", "properties"},
};

static void stop(XmlReader *r, const char *refusal) {
    r->out_of_memory |= !refusal;
    r->refusal = r->refusal ? r->refusal : refusal;
    XML_StopParser(r->parser, XML_FALSE);
}

// As in cJSON, it is the first child's `prev`.
static cJSON *last_child(const cJSON *node) {
    return node && node->child ? node->child->prev : NULL;
}

// `parent` may be NULL after a failure, and so may the result. `key` and `text` may be NULL.
static cJSON *add(XmlReader *r, cJSON *parent, int type, const char *key, const char *text) {
    Arena *arena = &r->document->arena;
    const cJSON fresh = {.type = type,
                         .valueint = (int)XML_GetCurrentLineNumber(r->parser),
                         .string = key ? arena_text(arena, key) : NULL,
                         .valuestring = text ? arena_text(arena, text) : NULL};
    cJSON *node = arena_copy(arena, &fresh, sizeof fresh);
    if (!node || (key && !fresh.string) || (text && !fresh.valuestring)) {
        stop(r, NULL);
        return NULL;
    }
    if (++r->node_count > DOCUMENT_MAX_VALUES) {
        stop(r, "past the limit on values in a file");
    }
    cJSON *last = last_child(parent);
    if (last) {
        parent->child->prev = last->next = node;
    } else if (parent) {
        parent->child = node->prev = node;
    }
    return node;
}

// Nearly always the last member, so that is tried first.
static cJSON *list_in(XmlReader *r, cJSON *object, const char *key) {
    cJSON *last = last_child(object);
    if (last && cJSON_IsArray(last) && strcmp(last->string, key) == 0) {
        return last;
    }
    cJSON *list = cJSON_GetObjectItemCaseSensitive(object, key);
    return cJSON_IsArray(list) ? list : add(r, object, cJSON_Array, key, NULL);
}

static const char *attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2) {
        if (strcmp(attributes[0], name) == 0) {
            return attributes[1];
        }
    }
    return NULL;
}

// "0,0 16,0 8,-8"
static void add_points(XmlReader *r, cJSON *list, const char *at) {
    const char *end = at + strlen(at);
    for (at += strspn(at, " "); at < end; at += strspn(at, " ")) {
        cJSON *point = add(r, list, cJSON_Object, NULL, NULL);
        cJSON *x = add(r, point, cJSON_Number, "x", NULL);
        cJSON *y = add(r, point, cJSON_Number, "y", NULL);
        if (!x || !y || r->refusal || !(at = number_scan(at, end, &x->valuedouble)) || *at != ',' ||
            !(at = number_scan(at + 1, end, &y->valuedouble))) {
            stop(r, "expected points as in \"0,0 16,0 8,-8\"");
            return;
        }
    }
}

static void add_attributes(XmlReader *r, cJSON *node, const char **attributes) {
    for (; *attributes; attributes += 2) {
        add(r, node, cJSON_String, attributes[0], attributes[1]);
    }
}

static cJSON *add_child(XmlReader *r, const Element *parent, const char *name) {
    const cJSON *type = r->document->root->child;
    const bool single = (r->depth == 1 && strcmp(type->valuestring, "template") == 0) ||
                        (parent->is_tile && strcmp(name, "objectgroup") == 0);
    for (size_t i = 0; !single && i < COUNT_OF(lists); i++) {
        if (strcmp(name, lists[i].element) == 0) {
            const bool is_gid = parent->holds_data && strcmp(name, "tile") == 0;
            return add(r, list_in(r, parent->node, is_gid ? "data" : lists[i].list), cJSON_Object,
                       NULL, NULL);
        }
    }
    return add(r, parent->node, cJSON_Object, name, NULL);
}

static void start_element(void *context, const char *name, const char **attributes) {
    XmlReader *r = context;
    if (r->depth == DOCUMENT_MAX_DEPTH || r->out_of_memory) {
        stop(r, "nested past the limit of 100 levels");
        return;
    }
    const Element *parent = r->depth > 0 ? &r->open[r->depth - 1] : NULL;
    const bool is_data = strcmp(name, "data") == 0;
    Element element = {.node = parent ? parent->node : NULL,
                       .holds_data = is_data || strcmp(name, "chunk") == 0,
                       .is_tile = strcmp(name, "tile") == 0};
    if (!parent) {
        element.node = r->document->root = add(r, NULL, cJSON_Object, NULL, NULL);
        add(r, element.node, cJSON_String, "type", name);
        add_attributes(r, element.node, attributes);
    } else if (strcmp(name, "polygon") == 0 || strcmp(name, "polyline") == 0) {
        const char *points = attribute(attributes, "points");
        add_points(r, add(r, parent->node, cJSON_Array, name, NULL), points ? points : "");
        element.node = NULL;
    } else if (parent->is_tile && strcmp(name, "image") == 0) {
        const char *width = attribute(attributes, "width"),
                   *height = attribute(attributes, "height");
        if (width && height) {
            add_attributes(r, parent->node,
                           (const char *[]){"imagewidth", width, "imageheight", height, NULL});
        }
        element.node = NULL;
    } else if (is_data || strcmp(name, "properties") == 0) { // no level of their own in JSON
        add_attributes(r, parent->node, attributes);
    } else {
        element.node = add_child(r, parent, name);
        add_attributes(r, element.node, attributes);
    }
    r->open[r->depth++] = element;
    text_cut(&r->content, 0);
}

static void add_content(void *context, const char *text, int length) {
    XmlReader *r = context;
    if (r->depth > 0 && r->open[r->depth - 1].holds_data) {
        text_add_bytes(&r->content, text, (size_t)length);
    }
}

static void end_element(void *context, const char *name) {
    (void)name;
    XmlReader *r = context;
    if (r->refusal || r->out_of_memory) {
        return;
    }
    const Element *element = &r->open[--r->depth];
    const char *content = text_string(&r->content);
    if (r->content.failed) {
        stop(r, NULL);
    } else if (element->holds_data && content[strspn(content, " \t\r\n")] != '\0') {
        add(r, element->node, cJSON_String, "data", content);
    }
    text_cut(&r->content, 0);
}

// Tiled writes none, and a few lines of them can expand to gigabytes.
static void refuse_entity(void *context, const char *name, int is_parameter, const char *value,
                          int length, const char *base, const char *system, const char *public,
                          const char *notation) {
    (void)name, (void)is_parameter, (void)value, (void)length;
    (void)base, (void)system, (void)public, (void)notation;
    stop(context, "entity declarations are not read");
}

static bool number_nodes(Document *document, cJSON *node) {
    for (; node; node = node->next) {
        const uint32_t line = (uint32_t)node->valueint;
        node->valueint = (int)document->lines.count;
        if (!ARRAY_PUSH(&default_allocator, document->lines, line) ||
            !number_nodes(document, node->child)) {
            return false;
        }
    }
    return true;
}

static bool run_parser(XmlReader *r, const char *text, size_t size, Error *error) {
    XML_SetUserData(r->parser, r);
    XML_SetElementHandler(r->parser, start_element, end_element);
    XML_SetCharacterDataHandler(r->parser, add_content);
    XML_SetEntityDeclHandler(r->parser, refuse_entity);
    if (XML_Parse(r->parser, text, (int)size, XML_TRUE) == XML_STATUS_OK) {
        return number_nodes(r->document, r->document->root) || error_no_memory(error);
    }
    const enum XML_Error code = XML_GetErrorCode(r->parser);
    if (r->out_of_memory || code == XML_ERROR_NO_MEMORY) {
        return error_no_memory(error);
    }
    return error_set(error, ERROR_INPUT, "%s:%lu: not valid XML: %s", r->document->path,
                     (unsigned long)XML_GetCurrentLineNumber(r->parser),
                     r->refusal ? r->refusal : XML_ErrorString(code));
}

static bool parse_xml(const char *path, const char *text, size_t size, Document *document,
                      Error *error) {
    *document = (Document){0};
    document->path = arena_text(&document->arena, path);
    XmlReader reader = {.parser = XML_ParserCreate("UTF-8"), .document = document};
    const bool parsed = reader.parser && document->path ? run_parser(&reader, text, size, error)
                                                        : error_no_memory(error);
    XML_ParserFree(reader.parser);
    text_free(&reader.content);
    if (!parsed) {
        document_free(document);
    }
    return parsed;
}

bool parse_json_or_xml(const char *path, Text *text, Document *document, Error *error) {
    const size_t space = strspn(text->at, " \t\r\n");
    if (text->at[space] != '<') {
        return document_parse_text(path, text, document, error);
    }
    const bool parsed = parse_xml(path, text->at + space, text->length - space, document, error);
    text_free(text);
    return parsed;
}
