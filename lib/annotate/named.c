#include "annotate/named.h"

#include "annotate/locate.h"
#include "demangle/demangler.h"

struct search {
	const struct program *program;
	const struct annotate_options *options;
	// For each of the user's names: the round in which this file had it, from 1; else 0.
	uint8_t *found_in;
	uint8_t round;
	// For each symbol: which of those names it has, from 1; else 0.
	uint32_t *chosen_by;
};

static void search_deinit(struct search *search)
{
	free(search->found_in);
	free(search->chosen_by);
}

static struct function function_of(const struct program *program, size_t number)
{
	const struct wanted wanted = wanted_symbol(program, &program->table.symbols[number]);
	return locate_function(program, &wanted);
}

// Empty for a symbol that is not code.
static struct span function_name(const struct symtab *table, size_t number)
{
	const struct symbol *symbol = &table->symbols[number];
	return symbol_type_is_code(symbol->type) ? symbol_name(symbol) : SPAN("");
}

static void try_spelling(struct search *search, size_t number, struct span spelling)
{
	const uint32_t entry = dict_find(search->options->symbols, spelling);
	if (!spelling.size || entry == DICT_ABSENT ||
	    (search->found_in[entry] && search->found_in[entry] != search->round) ||
	    !function_of(search->program, number).code.size)
		return;
	search->found_in[entry] = search->round;
	search->chosen_by[number] = entry + 1;
	annotate_wants(search->options, spelling);
}

static struct error *try_demangled(struct search *search, struct demangle_style style)
{
	enum { BATCH = 1024 };
	if (!memchr(search->found_in, 0, search->options->symbols->count))
		return NULL;
	search->round++;
	CLEANUP(demangle_job_deinit)
	struct demangle_job job = { .style = style, .warn = search->options->warn };
	CLEANUP(demangler_deinit) struct demangler demangler = { 0 };
	const struct symtab *table = &search->program->table;
	for (size_t first = 0; first < table->count; first += BATCH) {
		const size_t limit = MIN(first + BATCH, table->count);
		for (size_t i = first; i < limit; i++)
			TRY(demangler_expect(&demangler, function_name(table, i)));
		for (size_t i = first; i < limit; i++) {
			struct demangled result;
			TRY(demangler_get(&demangler, &job, function_name(table, i), NULL,
					  &result));
			try_spelling(search, i, result.text);
		}
	}
	return NULL;
}

// Only a guess at which style to try first.
static bool shows_parameters(const struct dict *names)
{
	return span_find(names->keys[0], '(');
}

// A symbol with several versions has several entries for one address, as has a constructor.
static struct error *list_chosen(const struct search *search, struct function_list *functions)
{
	CLEANUP(dict_deinit) struct dict listed = { 0 };
	for (size_t i = 0; i < search->program->table.count; i++) {
		if (!search->chosen_by[i])
			continue;
		const struct function function = function_of(search->program, i);
		const uintptr_t key[] = { (uintptr_t)function.code.data, search->chosen_by[i] };
		uint32_t entry;
		bool added;
		TRY(dict_add(&listed, SPAN_OF_VALUE(key), &entry, &added));
		if (added)
			TRY(function_list_add(functions, &function));
	}
	return NULL;
}

struct error *add_named_functions(const struct program *program,
				  const struct annotate_options *options,
				  struct function_list *functions)
{
	const struct symtab *table = &program->table;
	CLEANUP(search_deinit) struct search search = { program, options, .round = 1 };
	TRY(ALLOCATE(search.found_in, options->symbols->count));
	TRY(ALLOCATE(search.chosen_by, table->count));
	for (size_t i = 0; i < table->count; i++)
		try_spelling(&search, i, function_name(table, i));
	const bool is_long = shows_parameters(options->symbols);
	TRY(try_demangled(&search, (struct demangle_style){ .no_params = !is_long }));
	TRY(try_demangled(&search, (struct demangle_style){ .no_params = is_long }));
	return list_chosen(&search, functions);
}
