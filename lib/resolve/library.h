// The files that bindings draw on. Those of the kernel are loaded once for all of them.
#pragma once

#include "archive/kernel.h"
#include "resolve/symbols.h"

struct library_options {
	const char *archive; // a directory, or NULL
	const char *symbols; // if set, the only file there is
	const char *kernel_image; // if set, in place of the archive's
	enum line_detail lines;
	bool prefers_live_kernel;
};

struct kernel_table {
	struct kernel_table_place place;
	struct symbol_file *symbols;
	struct dict module_bases; // by name
};

struct library {
	struct library_options options;
	struct archive archive;
	struct symbol_file *only_file;
	struct dict tables, images; // pointers, by path
};

// With `options->symbols`, a file without any symbols is an error.
struct error *library_init(struct library *library, const struct library_options *options);
void library_deinit(struct library *library);

// These two are for one thread at a time. The results last as long as the library.
struct error *library_table(struct library *library, const struct kernel_table_place *place,
			    const struct kernel_table **table);
// NULL if the archive has none.
struct error *library_image(struct library *library, struct span build_id,
			    const struct symbol_file **image);

// 0 if it is not listed, or hidden.
uint64_t kernel_table_module_base(const struct kernel_table *table, struct span name);
