#include "tool/batch/sweep_writer.h"

#include "tool/batch/figures.h"
#include "tool/batch/sweep_file.h"

void sweep_writer_begin(SweepWriter *writer) {
    table_print_header(&writer->table, writer->format, writer->stream);
    if (writer->format == TABLE_JSON) {
        writer->json = json_start(writer->stream, 2);
        json_object(&writer->json, NULL);
        json_integer(&writer->json, "format", SWEEP_FORMAT);
        json_array(&writer->json, "rows");
    }
}

bool sweep_writer_row(SweepWriter *writer, Error *error) {
    if (!table_check(&writer->table, error)) {
        return false;
    }
    if (writer->format == TABLE_JSON) {
        table_json_row(&writer->table, 0, &writer->json);
        table_clear(&writer->table);
        return true;
    }
    return table_is_for_people(writer->format) ||
           table_drain(&writer->table, writer->format, writer->stream, error);
}

bool sweep_writer_end(SweepWriter *writer, Error *error) {
    if (writer->format == TABLE_JSON) {
        json_end(&writer->json);
        json_end(&writer->json);
    }
    return !table_is_for_people(writer->format) ||
           figures_print(&writer->table, writer->leading, writer->format, writer->stream, error);
}
