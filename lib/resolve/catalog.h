// The files that bindings draw on. Those of the kernel are loaded once for all of them.
#pragma once

#include "archive/kernel.h"
#include "resolve/symbols.h"

struct catalog_options {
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

struct catalog {
	struct catalog_options options;
	struct archive archive;
	struct symbol_file *only_file;
	struct dict tables, images; // pointers, by path
};

// With `options->symbols`, a file without any symbols is an error.
struct error *catalog_init(struct catalog *catalog, const struct catalog_options *options);
void catalog_deinit(struct catalog *catalog);

// These two are for one thread at a time. The results last as long as the catalog.
struct error *catalog_table(struct catalog *catalog, const struct kernel_table_place *place,
			    const struct kernel_table **table);
// NULL if the archive has none.
struct error *catalog_image(struct catalog *catalog, struct span build_id,
			    const struct symbol_file **image);

// 0 if it is not listed, or hidden.
uint64_t kernel_table_module_base(const struct kernel_table *table, struct span name);
