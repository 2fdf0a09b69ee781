#include "fold/job.h"

#include "base/output.h"
#include "fold/c_lookup.h"
#include "fold/c_strings.h"
#include "fold/offsets.h"
#include "fold/stats.h"

struct folding {
	struct fold_rows rows;
	struct fold_symbols symbols;
	struct tails tails;
	struct buffer out;
};

static void folding_deinit(struct folding *folding)
{
	fold_rows_deinit(&folding->rows);
	fold_symbols_deinit(&folding->symbols);
	tails_deinit(&folding->tails);
	buffer_deinit(&folding->out);
}

static struct error *add_row(void *context, const struct table_row *row)
{
	struct folding *folding = context;
	if (folding->symbols.address_column != NO_COLUMN &&
	    table_field(row, folding->rows.positions[0]).size)
		TRY(fold_symbols_add(&folding->symbols, row, folding->rows.count));
	return fold_rows_add(&folding->rows, row);
}

static struct error *read_and_merge(const struct fold_job *job, struct table_reader *reader,
				    struct folding *folding)
{
	TRY(fold_rows_bind(&folding->rows, table_reader_header(reader)));
	if (job->output == FOLD_C)
		TRY(fold_symbols_bind(&folding->symbols, table_reader_header(reader)));
	TRY(table_reader_each(reader, add_row, folding));
	if (job->columns.joined)
		TRY(fold_rows_join(&folding->rows));
	return tails_init(&folding->tails,
			  job->columns.joined ? &folding->rows.records : &folding->rows.fields);
}

// Where the address table already holds every row's one offset, the array would repeat them.
static struct error *put_c(const struct fold_job *job, struct folding *folding)
{
	const size_t width = fold_offsets_per_row(&job->columns);
	const bool has_addresses = folding->symbols.address_column != NO_COLUMN;
	TRY(c_put_strings(&folding->tails, job->prefix, &folding->out));
	if (!has_addresses || width > 1)
		TRY(c_put_offsets(&folding->tails, width, job->prefix, &folding->out));
	if (!has_addresses)
		return NULL;
	TRY(fold_symbols_sort(&folding->symbols));
	return c_put_lookup(&folding->symbols, folding->tails.offsets, width, job->prefix,
			    &folding->out);
}

struct error *fold_job_run(const struct fold_job *job, struct table_reader *reader)
{
	CLEANUP(folding_deinit)
	struct folding folding = {
		.rows = { &job->columns, .keeps_lines = job->output == FOLD_ROWS,
			  .warn = job->warn },
		.symbols.address_column = NO_COLUMN,
	};
	TRY(read_and_merge(job, reader, &folding));
	if (job->blob_path)
		TRY(tails_save(&folding.tails, job->blob_path));
	if (job->output == FOLD_ROWS)
		return fold_write_offsets(&folding.rows, table_reader_header(reader),
					  folding.tails.offsets);
	TRY(job->output == FOLD_C ? put_c(job, &folding) :
				    fold_put_stats(&folding.rows, &folding.tails, &folding.out));
	return output_flush(&folding.out);
}
