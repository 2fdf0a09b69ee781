// Self-contained HTML pages, written to standard output.
#pragma once

#include "report/folder.h"

struct error *page_write_report(const char *title, const struct report_folder *report);
struct error *page_write_batch(const char *title, const struct report_folder *batch);

struct page_comparison {
	const struct report_folder *before, *after;
	bool absolute, by_object;
	warning_fn *warn;
};

struct error *page_write_comparison(const char *title, const struct page_comparison *sides);
