#include "annotate/columns.h"

#include "annotate/format.h"
#include "base/memory.h"
#include "table/fields.h"

enum field {
	// Always written.
	FIELD_ADDR,
	FIELD_NAME,
	FIELD_OFFSET,
	FIELD_MNEMONIC,
	FIELD_OPERANDS,
	FIELD_KIND,
	FIELD_FLAGS,
	FIELD_TARGET,
	FIELD_TARGET_NAME,
	FIELD_COMMENT,
	// Written on request.
	FIELD_SOURCE,
	FIELD_LINE,
	// Written where the input has them.
	FIELD_START,
	FIELD_SAMPLES,
	FIELD_PERIOD,
	FIELD_CARRIED,
	FIELD_DROPPED,
};

static const char *const field_names[FIELD_CARRIED] = {
	"addr",        "name",    "offset", "mnemonic", "operands", "kind",    "flags",  "target",
	"target_name", "comment", "source", "line",     "start",    "samples", "period",
};

// They describe one sample or one row, and would be false of an instruction.
static const char *const dropped_names[] = { "ip",     "file_offset", "time", "percent", "frame",
					     "parent", "caller",      "cut",  "inlined" };

static const struct span kind_names[] = {
	[KIND_OTHER] = { "other", 5 }, [KIND_CALL] = { "call", 4 }, [KIND_JUMP] = { "jump", 4 },
	[KIND_RET] = { "ret", 3 },     [KIND_NOP] = { "nop", 3 },   [KIND_MOV] = { "mov", 3 },
	[KIND_DATA] = { "data", 4 },
};

struct template_step {
	enum field field;
	size_t shared_size; // of a run of carried fields
};

// A sample's source line is not that of the other instructions in its function.
static bool is_written(enum field field, bool has_counts, bool has_lines)
{
	if (field == FIELD_SOURCE || field == FIELD_LINE)
		return has_lines;
	return field < FIELD_SAMPLES || has_counts;
}

static enum field field_of(struct span name, bool has_counts, bool has_lines)
{
	for (enum field field = 0; field < FIELD_CARRIED; field++)
		if (span_equal_caseless(name, span_of(field_names[field])))
			return is_written(field, has_counts, has_lines) ? field : FIELD_DROPPED;
	for (size_t i = 0; i < COUNT_OF(dropped_names); i++)
		if (span_equal_caseless(name, span_of(dropped_names[i])))
			return FIELD_DROPPED;
	return FIELD_CARRIED;
}

static void add_column(struct columns *columns, enum field field, struct span name)
{
	columns->fields[columns->count++] = (uint8_t)field;
	if (field != FIELD_DROPPED)
		table_put_field(&columns->header_line, name);
}

struct error *columns_init(struct columns *columns, const struct table_header *input,
			   bool has_counts, bool has_lines)
{
	*columns = (struct columns){ 0 };
	TRY(ALLOCATE(columns->fields, input->count + FIELD_START));
	for (size_t i = 0; i < input->count; i++)
		add_column(columns, field_of(input->columns[i].name, has_counts, has_lines),
			   input->columns[i].name);
	for (enum field field = 0; field < FIELD_START; field++)
		if (is_written(field, has_counts, has_lines) &&
		    !memchr(columns->fields, (int)field, input->count))
			add_column(columns, field, span_of(field_names[field]));
	table_end_row(&columns->header_line);
	return buffer_check(&columns->header_line);
}

void columns_deinit(struct columns *columns)
{
	free(columns->fields);
	buffer_deinit(&columns->header_line);
}

void row_template_deinit(struct row_template *template)
{
	free(template->steps);
	buffer_deinit(&template->shared);
}

// Returns false for a field that differs from line to line.
static bool put_shared(struct buffer *out, enum field field, const struct heading *heading,
		       struct span input)
{
	if (field == FIELD_CARRIED)
		table_put_field(out, input);
	else if (field == FIELD_NAME)
		table_put_text(out, heading->name);
	else if (field == FIELD_START)
		table_put_address(out, heading->start);
	else
		return field == FIELD_DROPPED;
	return true;
}

struct error *row_template_set(struct row_template *template, const struct columns *columns,
			       const struct heading *heading)
{
	TRY(GROW(template->steps, template->capacity, columns->count));
	template->count = template->shared.size = 0;
	template->start = heading->start;
	template->is_named = heading->name.size;
	struct span row = heading->row;
	for (size_t i = 0; i < columns->count; i++) {
		const size_t before = template->shared.size;
		const bool is_shared = put_shared(&template->shared, columns->fields[i], heading,
						  span_cut(&row, '\t'));
		const enum field field = is_shared ? FIELD_CARRIED : columns->fields[i];
		if (!is_shared || !template->count ||
		    template->steps[template->count - 1].field != field)
			template->steps[template->count++] =
				(struct template_step){ .field = field };
		template->steps[template->count - 1].shared_size += template->shared.size - before;
	}
	return buffer_check(&template->shared);
}

static void put_flags(struct buffer *out, uint32_t flags)
{
	static const char *const names[] = { "cond", "indirect", "tail", "lock" };
	for (flags &= (1u << COUNT_OF(names)) - 1; flags; flags &= flags - 1) {
		buffer_put_string(out, names[__builtin_ctz(flags)]);
		if (flags & (flags - 1))
			buffer_put_byte(out, ',');
	}
}

static void put_own_field(const struct row_template *template, enum field field,
			  const struct line *line, struct buffer *out)
{
	switch (field) {
	case FIELD_ADDR:
		table_put_address(out, line->address);
		return;
	case FIELD_OFFSET:
		if (!template->is_named)
			break;
		table_put_decimal(out, line->address - template->start);
		return;
	case FIELD_MNEMONIC:
		format_mnemonic(out, line);
		break;
	case FIELD_OPERANDS:
		format_operands(out, line);
		break;
	case FIELD_KIND:
		buffer_put(out, kind_names[line->instruction.kind]);
		break;
	case FIELD_FLAGS:
		put_flags(out, line->instruction.flags);
		break;
	case FIELD_TARGET:
		if (!line->target.has_address)
			break;
		table_put_address(out, line->target.address);
		return;
	case FIELD_TARGET_NAME:
		format_label(out, &line->target);
		break;
	case FIELD_COMMENT:
		format_comment(out, line);
		break;
	case FIELD_SOURCE:
		escape(out, line->source);
		break;
	case FIELD_LINE:
		if (line->source_line)
			buffer_put_decimal(out, line->source_line);
		break;
	case FIELD_SAMPLES:
		table_put_decimal(out, line->samples);
		return;
	case FIELD_PERIOD:
		table_put_decimal(out, line->period);
		return;
	default:
		break;
	}
	table_put_empty(out);
}

void row_template_put(const struct row_template *template, const struct line *line,
		      struct buffer *out)
{
	const char *shared = template->shared.data;
	for (const struct template_step *step = template->steps;
	     step < template->steps + template->count; step++) {
		if (step->field != FIELD_CARRIED) {
			put_own_field(template, step->field, line, out);
			continue;
		}
		buffer_put(out, (struct span){ shared, step->shared_size });
		shared += step->shared_size;
	}
	table_end_row(out);
}
