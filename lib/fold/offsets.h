// Writes the rows again, with their offsets.
#pragma once

#include "fold/rows.h"

// The rows have kept their lines. Writes to standard output.
struct error *fold_write_offsets(const struct fold_rows *rows, const struct table_header *header,
				 const uint32_t *offsets);
