// What each layout costs.
#pragma once

#include "fold/rows.h"

// A table with a row for separate offsets and, given several columns, one for joined records.
struct error *fold_put_stats(struct fold_rows *rows, struct buffer *out);
