// Writes functions and their lines, as a table or for people.
#pragma once

#include "annotate/columns.h"
#include "annotate/options.h"

// Shared by all threads.
struct listing {
	const struct table_header *input;
	const struct pretty_style *pretty; // NULL for a table
	struct columns columns;
};

// Writes the table's header to standard output.
struct error *listing_init(struct listing *listing, const struct table_header *input,
			   bool has_counts, const struct annotate_options *options);
void listing_deinit(struct listing *listing);

// One for each thread. Set the first two members; the rest starts as zero.
struct printer {
	const struct listing *listing;
	struct buffer *out;
	struct row_template template;
	struct pretty_page page;
};

void printer_deinit(struct printer *printer);
struct error *printer_begin(struct printer *printer, const struct heading *heading);
struct error *printer_end(struct printer *printer);

static inline struct error *printer_add(struct printer *printer, const struct line *line)
{
	if (printer->listing->pretty)
		return pretty_add(&printer->page, line);
	row_template_put(&printer->template, line, printer->out);
	return NULL;
}
