#include "idle/list.h"

#include "table/fields.h"
#include "table/reader.h"

// perf also lists idle_cpu, but that is a question which busy CPUs ask the scheduler.
static const char *const general_names[] = {
	"acpi_idle_do_entry",
	"acpi_idle_enter",
	"acpi_safe_halt",
	"arch_cpu_idle",
	"cpu_idle",
	"cpu_idle_poll",
	"cpu_startup_entry",
	"cpuidle_enter",
	"cpuidle_enter_state",
	"cpuidle_idle_call",
	"default_idle",
	"default_idle_call",
	"do_idle",
	"poll_idle",
	NULL,
};

void idle_list_deinit(struct idle_list *list)
{
	dict_deinit(&list->names);
}

uint32_t idle_arch_set(const struct arch *arch)
{
	for (uint32_t i = 0; arch_registry[i]; i++)
		if (arch_registry[i] == arch)
			return UINT32_C(1) << i;
	return IDLE_ANY_ARCH;
}

// Compilers start every suffix with a dot, which no C name holds.
static struct span source_name(struct span name)
{
	name = span_trim(name);
	span_eat(&name, ".");
	return span_cut(&name, '.');
}

static bool has_start(struct span name)
{
	return name.size >= sizeof(uint32_t);
}

static uint32_t hash_start(struct span name)
{
	return load_u32(name.data, ORDER_LITTLE) * UINT32_C(0x9e3779b1) >> (32 - IDLE_START_BITS);
}

static struct error *add_name(struct idle_list *list, struct span name, struct idle_name meaning)
{
	name = source_name(name);
	if (!name.size)
		return NULL;
	uint32_t entry;
	TRY(dict_add(&list->names, name, &entry, NULL));
	struct idle_name *stored = dict_value(&list->names, entry);
	*stored = (struct idle_name){ stored->arches | meaning.arches, meaning.is_shared };
	if (has_start(name))
		list->starts[hash_start(name)] = true;
	else
		memset(list->starts, true, sizeof(list->starts));
	return NULL;
}

static struct error *add_names(struct idle_list *list, const char *const *names,
			       struct idle_name meaning)
{
	for (; names && *names; names++)
		TRY(add_name(list, span_of(*names), meaning));
	return NULL;
}

struct error *idle_list_add_built_in(struct idle_list *list)
{
	TRY(add_names(list, general_names, (struct idle_name){ IDLE_ANY_ARCH, false }));
	for (const struct arch *const *arch = arch_registry; *arch; arch++) {
		const uint32_t set = idle_arch_set(*arch);
		TRY(add_names(list, (*arch)->idle_symbols, (struct idle_name){ set, false }));
		TRY(add_names(list, (*arch)->shared_wait_symbols, (struct idle_name){ set, true }));
	}
	return NULL;
}

struct list_file {
	struct idle_list *list;
	size_t name, arch, shared;
};

static struct error *add_row(void *context, const struct table_row *row)
{
	const struct list_file *file = context;
	const struct span name = span_trim(table_text(row, file->name));
	if (span_starts(name, "#"))
		return NULL;
	if (span_find(name, ' ') || span_find(name, ','))
		return error_create("'%.*s' is not one name; give one on each line",
				    SPAN_SHOWN(name));
	const struct arch *arch = NULL;
	if (table_field(row, file->arch).size)
		TRY(arch_require(span_trim(table_field(row, file->arch)), &arch));
	uint64_t shared;
	TRY(table_decimal(row, file->shared, &shared));
	return add_name(file->list, name, (struct idle_name){ idle_arch_set(arch), shared != 0 });
}

struct error *idle_list_add_file(struct idle_list *list, const char *path)
{
	const char *const paths[] = { path, NULL };
	AUTO(table_reader) *reader = NULL;
	TRY(table_reader_open(paths, &(const struct table_options){ .list_column = "name" },
			      &reader));
	struct table_header *header = table_reader_header(reader);
	if (!header->count)
		return NULL;
	struct list_file file = { .list = list };
	TRY(table_require(header, "name", &file.name));
	TRY(table_optional(header, "arch", &file.arch));
	TRY(table_optional(header, "shared", &file.shared));
	return table_reader_each(reader, add_row, &file);
}

static void put_row(struct span name, const char *arch, bool is_shared, struct buffer *out)
{
	table_put_text(out, name);
	table_put_field(out, span_of(arch));
	table_put_decimal(out, is_shared);
	table_end_row(out);
}

void idle_list_put(const struct idle_list *list, uint32_t arches, struct buffer *out)
{
	buffer_put_string(out, "name\tarch\tshared\n");
	for (uint32_t entry = 0; entry < list->names.count; entry++) {
		const struct span name = list->names.keys[entry];
		const struct idle_name *meaning = dict_value(&list->names, entry);
		if (meaning->arches == IDLE_ANY_ARCH) {
			put_row(name, "", meaning->is_shared, out);
			continue;
		}
		for (const struct arch *const *arch = arch_registry; *arch; arch++)
			if (meaning->arches & arches & idle_arch_set(*arch))
				put_row(name, (*arch)->name, meaning->is_shared, out);
	}
}

const struct idle_name *idle_list_find(const struct idle_list *list, struct span name)
{
	if (has_start(name) && name.data[0] != '.' && name.data[0] != ' ' &&
	    !list->starts[hash_start(name)])
		return NULL;
	const uint32_t entry = dict_find(&list->names, source_name(name));
	return entry == DICT_ABSENT ? NULL : dict_value(&list->names, entry);
}
