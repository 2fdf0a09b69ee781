// Whatever the table reader accepts, its rows are whole, and their text survives another escaping.
#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

#include "table/reader.h"
#include "target.h"

static void check_round_trip(struct span text)
{
	CLEANUP(buffer_deinit) struct buffer field = { 0 };
	escape(&field, text);
	AUTO_FREE char *place = malloc(field.size + 1);
	if (!span_equal(unescape(buffer_span(&field), place), text))
		abort();
}

static struct error *check_row(void *context, const struct table_row *row)
{
	(void)context;
	if (span_find(row->line, '\n') || table_count_fields(row->line) != row->header->count)
		abort();
	struct span rest = row->line;
	for (size_t column = 0; column < row->header->count; column++) {
		if (!span_equal(table_field(row, column), span_cut(&rest, '\t')))
			abort();
		check_round_trip(table_text(row, column));
		uint64_t number;
		error_destroy(table_decimal(row, column, &number));
		error_destroy(table_hex(row, column, &number));
	}
	return NULL;
}

static struct error *read_twice(const char *path, struct table_options options)
{
	const char *const paths[] = { path, path, NULL };
	AUTO(table_reader) *reader = NULL;
	TRY(table_reader_open(paths, &options, &reader));
	size_t column;
	error_destroy(table_require(table_reader_header(reader), "name", &column));
	return table_reader_each(reader, check_row, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	// A few bytes of zstd can stand for gigabytes of rows, which take their time.
	enum { UNPACKED_MAX = 1 << 20 };
	const unsigned long long unpacked = ZSTD_decompressBound(data, size);
	if (unpacked > UNPACKED_MAX && unpacked != ZSTD_CONTENTSIZE_ERROR)
		return 0;
	const char *path = fuzz_file(data, size);
	error_destroy(read_twice(path, (struct table_options){ .list_column = "name" }));
	error_destroy(read_twice(path, (struct table_options){ "name", .no_header = true }));
	error_destroy(read_twice(path, (struct table_options){ 0 }));
	return 0;
}
