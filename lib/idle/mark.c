#include "idle/mark.h"

static struct error *bind_columns(void *context, struct table_header *header,
				  struct table_plan *plan)
{
	struct idle_marker *marker = context;
	TRY(table_require(header, marker->name_column, &marker->name));
	TRY(table_optional(header, "section", &marker->section));
	TRY(table_optional(header, "mode", &marker->mode));
	TRY(table_optional(header, "arch", &marker->arch));
	TRY(table_optional(header, "pid", &marker->pid));
	TRY(table_optional(header, "tid", &marker->tid));
	TRY(table_optional(header, "comm", &marker->comm));

	// A node of a call tree may be the parent of rows that stay.
	marker->zeroes_counts = marker->keep != KEEP_ALL &&
				table_position(header, SPAN("frame")) != NO_COLUMN &&
				table_position(header, SPAN("parent")) != NO_COLUMN;
	plan->writes = marker->zeroes_counts ? "idle\tsamples\tperiod" : "idle";
	if (!marker->zeroes_counts)
		return NULL;
	TRY(table_require(header, "samples", &marker->samples));
	return table_require(header, "period", &marker->period);
}

static bool may_be_kernel(const struct idle_marker *marker, const struct table_row *row)
{
	const struct span mode = span_trim(table_field(row, marker->mode));
	return !mode.size || span_equal_caseless(mode, SPAN("kernel")) ||
	       span_equal_caseless(mode, SPAN("guest-kernel"));
}

// The idle task is number 0 on every CPU, and goes by "swapper" or "swapper/CPU".
static bool may_be_idle_task(const struct idle_marker *marker, const struct table_row *row)
{
	struct span id = span_trim(table_field(row, marker->pid));
	if (!id.size)
		id = span_trim(table_field(row, marker->tid));
	if (id.size)
		return span_is(id, "0");
	const struct span comm = table_field(row, marker->comm);
	return !comm.size || span_is(comm, "swapper") || span_starts(comm, "swapper/");
}

// Finding an architecture by name matches patterns, so each thread remembers its latest.
struct latest_arch {
	char name[32];
	size_t name_size;
	uint32_t arches;
};

static uint32_t arches_named(struct latest_arch *latest, struct span name)
{
	if (!span_equal(name, (struct span){ latest->name, latest->name_size })) {
		latest->name_size = name.size <= sizeof(latest->name) ? name.size : 0;
		memcpy(latest->name, name.data, latest->name_size);
		latest->arches = idle_arch_set(arch_by_name(name));
	}
	return latest->arches;
}

static bool is_listed_for_arch(const struct idle_marker *marker, struct latest_arch *latest,
			       const struct table_row *row, const struct idle_name *listed)
{
	const struct span arch = table_field(row, marker->arch);
	return listed->arches & (arch.size ? arches_named(latest, arch) : marker->arches);
}

static bool is_idle(const struct idle_marker *marker, struct latest_arch *latest,
		    const struct table_row *row)
{
	const struct idle_name *listed =
		idle_list_find(marker->list, table_text(row, marker->name));
	if (listed && is_listed_for_arch(marker, latest, row, listed))
		return may_be_kernel(marker, row) &&
		       (!listed->is_shared || may_be_idle_task(marker, row));
	return span_is(table_field(row, marker->section), ".cpuidle.text") &&
	       may_be_kernel(marker, row);
}

static struct error *mark_row(void *context, void *worker, const struct table_row *row,
			      struct table_writer *writer)
{
	const struct idle_marker *marker = context;
	const bool idle = is_idle(marker, worker, row);
	const bool kept = marker->keep != (idle ? KEEP_BUSY : KEEP_IDLE);
	if (!kept && !marker->zeroes_counts)
		return NULL;

	struct buffer *out = table_writer_begin(writer, row);
	table_put_field(out, idle ? SPAN("1") : SPAN("0"));
	if (marker->zeroes_counts) {
		table_put_field(out, kept ? table_field(row, marker->samples) : SPAN("0"));
		table_put_field(out, kept ? table_field(row, marker->period) : SPAN("0"));
	}
	return table_writer_end(writer, row);
}

struct table_filter idle_marker_filter(struct idle_marker *marker)
{
	return (struct table_filter){
		.context = marker,
		.worker_size = sizeof(struct latest_arch),
		.bind = bind_columns,
		.map = mark_row,
	};
}
