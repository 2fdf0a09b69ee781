#include "resolve/module.h"

#include "resolve/kernel.h"

static uint64_t lowest_function(const struct symtab *table, uint32_t module)
{
	uint64_t lowest = UINT64_MAX;
	for (size_t i = 0; i < table->count; i++)
		if (table->symbols[i].module == module &&
		    symbol_type_is_code(table->symbols[i].type))
			lowest = MIN(lowest, table->symbols[i].address);
	return lowest;
}

// A module's code comes first in its memory. Where perf maps only .text, which follows a table of
// stubs, the mapping starts inside a page, and /proc/modules has another base.
static uint64_t base_in_table(const struct binding *binding, uint64_t listed, uint64_t lowest)
{
	const uint64_t inside_page = binding->base % SMALLEST_PAGE;
	return listed && !inside_page ? listed : lowest - lowest % SMALLEST_PAGE + inside_page;
}

static struct error *fit_module(struct binding *binding, const struct symbol_file *symbols,
				const struct kernel_table *table)
{
	CLEANUP(buffer_deinit) struct buffer name = { 0 };
	identity_put_module_name(&binding->identity, &name);
	TRY(buffer_check(&name));
	uint32_t module = 1;
	while (module < symbols->table.module_count &&
	       !span_equal(symbols->table.modules[module], buffer_span(&name)))
		module++;
	const uint64_t lowest = lowest_function(&symbols->table, module);
	if (lowest == UINT64_MAX)
		return NULL;

	const uint64_t listed = table ? kernel_table_module_base(table, buffer_span(&name)) : 0;
	const uint64_t base = base_in_table(binding, listed, lowest);
	// Loaded again, it may be another build.
	if (base != binding->base && table && table->place.is_live)
		return NULL;
	binding->status = table && table->place.is_vouched_for && base == binding->base ?
				  STATUS_OK :
				  STATUS_UNVERIFIED;
	binding->names = symbols;
	binding->table_base = base;
	binding->module = module;
	return NULL;
}

static struct error *index_functions(struct binding *binding, const struct symtab *table)
{
	binding->module_functions = DICT_OF(const struct symbol *);
	for (size_t i = 0; i < table->count; i++) {
		const struct symbol *symbol = &table->symbols[i];
		if (!symbol_type_is_code(symbol->type))
			continue;
		uint32_t entry;
		bool added;
		TRY(dict_add(&binding->module_functions, symbol_name(symbol), &entry, &added));
		*(const struct symbol **)dict_value(&binding->module_functions, entry) =
			added ? symbol : NULL;
	}
	return NULL;
}

static const struct symbol *function_in_file(const struct binding *binding,
					     const struct symbol *loaded)
{
	const uint32_t entry = dict_find(&binding->module_functions, symbol_name(loaded));
	return entry == DICT_ABSENT ?
		       NULL :
		       *(const struct symbol **)dict_value(&binding->module_functions, entry);
}

// A file is the loaded module only if the functions of its .text have all moved by one distance.
static enum status compare_with_table(const struct binding *binding, const struct symtab *file)
{
	const struct symtab *table = &binding->names->table;
	size_t compared = 0;
	uint64_t distance = 0;
	for (size_t i = 0; i < table->count; i++) {
		const struct symbol *loaded = &table->symbols[i];
		const struct symbol *own = loaded->module == binding->module ?
						   function_in_file(binding, loaded) :
						   NULL;
		if (!own || !span_is(file->sections[own->section], ".text"))
			continue;
		if (compared++ && loaded->address - own->address != distance)
			return STATUS_MISMATCH;
		distance = loaded->address - own->address;
	}
	return compared ? STATUS_OK : STATUS_UNVERIFIED;
}

// The loader lays out code sections in the file's order, so only the first has a known place.
static bool starts_with_text(const struct symbol_file *symbols)
{
	const struct elf_file *file = object_headers(symbols->file.object);
	for (size_t i = 0; i < file->section_count; i++)
		if (file->sections[i].header.sh_flags & SHF_EXECINSTR)
			return span_is(file->sections[i].name, ".text");
	return false;
}

static struct error *bind_file(struct binding *binding, const struct catalog *catalog)
{
	TRY(symbol_file_create(&binding->own));
	struct symbol_file *own = binding->own;
	TRY(code_file_locate(&own->file, &catalog->archive, &binding->identity));
	TRY(symbol_file_load(own, &catalog->archive, identity_file_path(&binding->identity),
			     catalog->options.lines));
	if (!own->lookup)
		return NULL;
	TRY(index_functions(binding, &own->table));
	const enum status agreement =
		binding->names ? compare_with_table(binding, &own->table) : STATUS_UNVERIFIED;
	if (agreement == STATUS_OK) {
		binding->status = MIN(binding->status, own->file.status);
		binding->code = own;
		return NULL;
	}
	// A file with the right id outranks a table that disagrees with it.
	if (agreement == STATUS_MISMATCH && own->file.status == STATUS_OK) {
		binding->names = NULL;
		binding->table = NULL;
		TRY(binding_reject(binding, STATUS_MISMATCH,
				   "%.*s: kallsyms has another build of this module",
				   SPAN_SHOWN(binding->identity.path)));
	}
	if (!binding->names && starts_with_text(own)) {
		binding->status = own->file.status;
		binding->names = binding->code = own;
		binding->table = NULL;
		binding->table_base = 0;
	}
	return NULL;
}

struct error *module_bind(struct binding *binding, struct catalog *catalog)
{
	if (binding->has_base)
		TRY(kernel_bind_table(binding, catalog, fit_module));
	if (binding->has_base && !catalog->only_file)
		TRY(bind_file(binding, catalog));
	return kernel_conclude(binding);
}

static void move_into_file(const struct binding *binding, const struct symbol *loaded,
			   bool is_caller, struct answer *answer)
{
	const struct symbol *own = function_in_file(binding, loaded);
	if (!own)
		return;
	const uint64_t offset = answer->address - answer->start;
	answer->address = own->address + offset;
	answer->start = own->address;
	answer->section = binding->code->table.sections[own->section];
	answer->code = binding->code;
	// The loader's stubs follow the last function, and kallsyms has no sizes to tell them
	// apart.
	if (own->size && offset - is_caller >= own->size)
		answer_drop_name(answer);
	else if (own->size)
		answer->size = own->size;
}

void module_answer(const struct binding *binding, const struct question *question,
		   struct answer *answer)
{
	answer->address = binding->table_base + question->file_offset;
	const struct symbol *symbol = binding_name(binding, question->is_caller, answer);
	if (binding->names == binding->code) {
		answer->code = binding->code;
		return;
	}
	// The mapping can be larger than the module's code, and take in what another has put there.
	const bool is_own = symbol && symbol->module == binding->module;
	if (symbol && !is_own && (!symbol->module || binding->table_base != binding->base))
		answer_drop_name(answer);
	if (!kernel_answer_from_kcore(binding, answer) && is_own && binding->code)
		move_into_file(binding, symbol, question->is_caller, answer);
}
