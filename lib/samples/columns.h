// The columns that every kind of sample row has.
#pragma once

#include "samples/session.h"

#define SAMPLE_COLUMNS                                                                    \
	"event\tcomm\tpid\ttid\tcpu\ttime\tsamples\tperiod\tmode\tobject\tbuild_id\tip\t" \
	"file_offset\tarch\tanchor\torigin\textent"

enum { SAMPLE_COLUMN_COUNT = 17 };

struct sample_columns {
	uint32_t event, comm;
	const struct perf_sample *only_sample; // NULL in a row that sums several
	uint64_t samples, period;
	enum cpu_mode mode;
	uint64_t ip;
	struct place place;
};

// The caller ends the row.
struct error *sample_columns_put(struct session *session, const struct sample_columns *columns,
				 struct buffer *out);
