// What each layout costs.
#pragma once

#include "fold/rows.h"
#include "fold/tails.h"

// A table with a row for separate offsets and, given several columns, one for joined records.
// `chosen` is the merging of the layout that the rows' columns ask for.
struct error *fold_put_stats(struct fold_rows *rows, const struct tails *chosen,
			     struct buffer *out);
