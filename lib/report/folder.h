// The files of a report's or a batch's directory.
#pragma once

#include <stdbool.h>

#include "base/error.h"

struct report_folder {
	char *functions, *instructions, *objects, *stacks, *notes, *page;
	char *captures, *overall; // of a batch
	char *stamp; // of a report within a batch
};

// Makes the paths; the files need not exist.
struct error *report_folder_init(struct report_folder *folder, const char *directory);
void report_folder_deinit(struct report_folder *folder);

bool report_has(const char *path);
