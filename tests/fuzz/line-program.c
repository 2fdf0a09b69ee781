// The input is .debug_line, and also the sections that its strings are in, and .debug_aranges.
#include "source/aranges.h"
#include "source/lines.h"
#include "target.h"

static struct error *check_rows(struct line_header *header, const struct line_table *table)
{
	CLEANUP(arena_deinit) struct arena paths = { 0 };
	const struct ranges *sequences = &table->sequence_at.finished;
	for (size_t i = 0; i < sequences->count; i++) {
		uint32_t file, line;
		const bool found = line_table_find(table, sequences->starts[i], &file, &line);
		if (found != (sequences->owners[i] != RANGE_ABSENT))
			abort();
		struct span path;
		if (found)
			TRY(line_header_path(header, file, &paths, &path));
	}
	return NULL;
}

static struct error *run(struct span bytes, enum byte_order order)
{
	CLEANUP(debug_file_deinit)
	struct debug_file file = { .order = order,
				   .lines = bytes,
				   .strings = bytes,
				   .line_strings = bytes,
				   .aranges = bytes };
	TRY(range_map_add(&file.code, 1, UINT64_MAX, 0));
	TRY(range_map_finish(&file.code));
	CLEANUP(aranges_deinit) struct aranges aranges = { 0 };
	TRY(aranges_init(&aranges, &file));

	CLEANUP(line_header_deinit) struct line_header header = { .build_directory = SPAN("/b") };
	TRY(line_header_init(&header, &file, 0));
	CLEANUP(line_table_deinit) struct line_table table = { 0 };
	TRY(line_table_init(&table, &header, &file));
	return check_rows(&header, &table);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct span bytes = { (const char *)data, size };
	error_destroy(run(bytes, ORDER_LITTLE));
	error_destroy(run(bytes, ORDER_BIG));
	return 0;
}
