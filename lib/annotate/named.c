#include "annotate/named.h"

#include "annotate/locate.h"
#include "base/parallel.h"
#include "demangle/demangler.h"

struct search {
	const struct program *program;
	const struct annotate_options *options;
	// For each of the user's names: whether this file has it.
	bool *is_found;
	// For each symbol: which of those names it has, from 1, in the latest round and in any.
	uint32_t *matches, *chosen_by;
	struct demangle_style style;
	size_t share; // of the symbols, for each thread
};

static void search_deinit(struct search *search)
{
	free(search->is_found);
	free(search->matches);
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

// A name that an earlier round has found keeps that meaning.
static void match(const struct search *search, size_t number, struct span spelling)
{
	const uint32_t entry =
		spelling.size ? dict_find(search->options->symbols, spelling) : DICT_ABSENT;
	const bool is_match = entry != DICT_ABSENT && !search->is_found[entry] &&
			      function_of(search->program, number).code.size;
	search->matches[number] = is_match ? entry + 1 : 0;
}

static void end_round(struct search *search)
{
	for (size_t i = 0; i < search->program->table.count; i++) {
		if (!search->matches[i])
			continue;
		const uint32_t entry = search->matches[i] - 1;
		search->chosen_by[i] = search->matches[i];
		search->is_found[entry] =
			annotate_wants(search->options, search->options->symbols->keys[entry]);
	}
}

static struct error *match_share(void *context, size_t share_number)
{
	enum { BATCH = 1024 };
	const struct search *search = context;
	CLEANUP(demangle_job_deinit)
	struct demangle_job job = { .style = search->style, .warn = search->options->warn };
	CLEANUP(demangler_deinit) struct demangler demangler = { 0 };
	const struct symtab *table = &search->program->table;
	const size_t end = MIN((share_number + 1) * search->share, table->count);
	for (size_t first = share_number * search->share; first < end; first += BATCH) {
		const size_t limit = MIN(first + BATCH, end);
		for (size_t i = first; i < limit; i++)
			TRY(demangler_expect(&demangler, function_name(table, i)));
		for (size_t i = first; i < limit; i++) {
			struct demangled result;
			TRY(demangler_get(&demangler, &job, function_name(table, i), NULL,
					  &result));
			match(search, i, result.text);
		}
	}
	return NULL;
}

static struct error *try_demangled(struct search *search, struct demangle_style style)
{
	enum { WORTH_A_THREAD = 4096 };
	if (!memchr(search->is_found, false, search->options->symbols->count))
		return NULL;
	const size_t count = search->program->table.count;
	search->style = style;
	search->share = MAX(count / thread_count() + 1, (size_t)WORTH_A_THREAD);
	TRY(parallel_for(count / search->share + 1, match_share, search));
	end_round(search);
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
	CLEANUP(search_deinit) struct search search = { .program = program, .options = options };
	TRY(ALLOCATE(search.is_found, options->symbols->count));
	TRY(ALLOCATE(search.matches, table->count));
	TRY(ALLOCATE(search.chosen_by, table->count));
	for (size_t i = 0; i < table->count; i++)
		match(&search, i, function_name(table, i));
	end_round(&search);
	const bool is_long = shows_parameters(options->symbols);
	TRY(try_demangled(&search, (struct demangle_style){ .no_params = !is_long }));
	TRY(try_demangled(&search, (struct demangle_style){ .no_params = is_long }));
	return list_chosen(&search, functions);
}
