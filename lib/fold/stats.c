#include "fold/stats.h"

#include "base/memory.h"
#include "table/fields.h"

static void put_layout(const char *name, const struct tails *tails, struct buffer *out)
{
	const struct pool *pool = tails->pool;
	uint64_t raw_bytes = 0;
	for (size_t i = 0; i < pool->count; i++)
		raw_bytes += pool->strings[i].size + 1;
	const uint64_t offset_bytes = pool->count * sizeof(*tails->offsets);

	table_put_field(out, span_of(name));
	table_put_decimal(out, pool->count);
	table_put_decimal(out, tails->host_count);
	table_put_decimal(out, raw_bytes);
	table_put_decimal(out, tails->table_size);
	table_put_decimal(out, raw_bytes - tails->table_size);
	table_put_percent(out, raw_bytes - tails->table_size, raw_bytes);
	table_put_decimal(out, offset_bytes);
	table_put_decimal(out, tails->table_size + offset_bytes);
	table_end_row(out);
}

struct error *fold_put_stats(struct fold_rows *rows, const struct tails *chosen, struct buffer *out)
{
	buffer_put_string(out, "layout\tstrings\tstored\traw_bytes\tblob_bytes\tsaved_bytes\t"
			       "saved_percent\toffset_bytes\ttotal_bytes\n");
	if (rows->columns->count == 1) {
		put_layout("separate", chosen, out);
		return NULL;
	}
	const bool joined = rows->columns->joined;
	CLEANUP(tails_deinit) struct tails other = { 0 };
	TRY(fold_rows_join(rows));
	TRY(tails_init(&other, joined ? &rows->fields : &rows->records));
	put_layout("separate", joined ? &other : chosen, out);
	put_layout("joined", joined ? chosen : &other, out);
	return NULL;
}
