#include "annotate/printer.h"

#include "base/output.h"

struct error *listing_init(struct listing *listing, const struct table_header *input,
			   bool has_counts, const struct annotate_options *options)
{
	*listing = (struct listing){ .input = input, .pretty = options->pretty };
	if (options->pretty)
		return NULL;
	TRY(columns_init(&listing->columns, input, has_counts, options->lines != NULL));
	return output_flush(&listing->columns.header_line);
}

void listing_deinit(struct listing *listing)
{
	columns_deinit(&listing->columns);
}

void printer_deinit(struct printer *printer)
{
	row_template_deinit(&printer->template);
	pretty_page_deinit(&printer->page);
}

struct error *printer_begin(struct printer *printer, const struct heading *heading)
{
	if (!printer->listing->pretty)
		return row_template_set(&printer->template, &printer->listing->columns, heading);
	pretty_begin(&printer->page, heading, printer->listing->input);
	return NULL;
}

struct error *printer_end(struct printer *printer)
{
	const struct pretty_style *pretty = printer->listing->pretty;
	return pretty ? pretty_end(&printer->page, pretty, printer->out) : NULL;
}
