// A report's stamp says which state of an archive it was made from.
#pragma once

#include "base/number.h"
#include "report/folder.h"

struct stamp {
	char text[HEX_DIGITS + 1];
};

// From the name, size and times of each file in the archive and its companion, and from `settings`
// and our version. The directory `batch` is passed over. An archive that is no file or directory is
// an error.
struct error *stamp_compute(const char *archive, const char *settings, const char *batch,
			    struct stamp *stamp);
// Whether the report is finished, and bears this stamp.
bool stamp_matches(const struct report_folder *report, struct span stamp);

bool is_same_file(const char *a, const char *b);
