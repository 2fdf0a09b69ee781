#include "kernel/search.h"

#include "symbols/symtab.h"

enum { STEPS_PER_BYTE = 64, STEPS_PER_TRIAL = 16 };

// The latest walk over the names, which most formats would repeat.
struct walk {
	size_t start, count, size;
};

struct search {
	const struct kallsyms_hints *hints;
	struct kallsyms_tables trial, *best;
	uint64_t best_likelihood;
	bool starts_with_type[KALLSYMS_TOKENS];
	struct walk walks[2]; // by has_long_lengths
	// Keeps the time linear in the image's size, whatever it holds.
	int64_t steps_left;
};

// The size of the trial's records if they start here, or 0 if they cannot.
static size_t names_size(struct search *search, size_t start)
{
	const struct kallsyms_tables *trial = &search->trial;
	const bool has_long_lengths = trial->format.layout->has_long_lengths;
	struct walk *walk = &search->walks[has_long_lengths];
	if (walk->start == start && walk->count == trial->count)
		return walk->size;
	*walk = (struct walk){ .start = start, .count = trial->count };
	const struct span names = span_skip(span_head(trial->image, trial->tokens.table), start);
	struct span rest = names;
	for (size_t i = 0; i < trial->count; i++, search->steps_left--) {
		const struct span record = kallsyms_take_record(&rest, has_long_lengths);
		if (!record.size || !search->starts_with_type[(uint8_t)record.data[0]])
			return 0;
	}
	return walk->size = names.size - rest.size;
}

static void consider_trial(struct search *search)
{
	search->steps_left -= (int64_t)search->trial.count;
	const uint64_t likelihood = kallsyms_likelihood(&search->trial, search->hints);
	if (likelihood > search->best_likelihood && kallsyms_tables_agree(&search->trial)) {
		*search->best = search->trial;
		search->best_likelihood = likelihood;
	}
}

// `place` holds the low 32 bits of the count.
static void try_encodings(struct search *search, size_t place, size_t alignment)
{
	struct kallsyms_tables *trial = &search->trial;
	struct kallsyms_format *format = &trial->format;
	const size_t count_size = kallsyms_entry_size(format, KALLSYMS_NUM_SYMS);
	const size_t count_offset = format->order == ORDER_BIG ? place + 4 - count_size : place;
	if (count_offset > place || (trial->tokens.index - count_offset) % alignment ||
	    !kallsyms_markers_may_fit(trial, alignment))
		return;
	const size_t size = names_size(search, count_offset + MAX(count_size, alignment));
	for (format->encoding = 0; size && format->encoding < KALLSYMS_ENCODING_LIMIT;
	     format->encoding++)
		if (kallsyms_format_exists(format) &&
		    kallsyms_place(trial, alignment, count_offset, size))
			consider_trial(search);
}

static void try_formats(struct search *search, size_t place)
{
	struct kallsyms_format *format = &search->trial.format;
	search->steps_left -= STEPS_PER_TRIAL;
	for (format->word_size = 8; format->word_size >= 4; format->word_size /= 2) {
		for (format->layout = kallsyms_layouts; format->layout->name; format->layout++)
			try_encodings(search, place, kallsyms_alignment(format));
		// See KALLSYMS_ALIGNMENT_MAX; it was mended before lengths grew.
		for (format->layout = kallsyms_layouts; !format->layout->has_long_lengths;
		     format->layout++)
			try_encodings(search, place, (size_t)1 << format->word_size);
	}
}

// The count is the only thing that says where the names start, and it precedes the tokens.
static void search_before_tokens(struct search *search)
{
	struct kallsyms_tables *trial = &search->trial;
	const struct kallsyms_tokens *tokens = &trial->tokens;
	trial->format.order = tokens->order;
	memset(search->walks, 0, sizeof(search->walks));
	for (size_t code = 0; code < KALLSYMS_TOKENS; code++)
		search->starts_with_type[code] =
			tokens->texts[code].size && is_symbol_type(tokens->texts[code].data[0]);

	for (size_t back = 4;
	     back <= tokens->table && !search->best->count && search->steps_left > 0;
	     back += 4, search->steps_left--) {
		trial->count = load_u32(trial->image.data + tokens->table - back, tokens->order);
		if (trial->count && trial->count <= back / 2)
			try_formats(search, tokens->table - back);
	}
}

struct error *kallsyms_search(struct span image, const struct kallsyms_hints *hints,
			      struct kallsyms_tables *tables)
{
	tables->count = 0;
	struct search search = { .hints = hints,
				 .trial.image = image,
				 .best = tables,
				 .steps_left = (int64_t)image.size * STEPS_PER_BYTE };
	size_t position = 0, damaged_at = 0;
	while (!tables->count && kallsyms_next_tokens(image, &position, &search.trial.tokens)) {
		damaged_at = search.trial.tokens.index;
		search_before_tokens(&search);
	}
	if (tables->count || !damaged_at)
		return NULL;
	return error_create("offset %zu: kallsyms tables that do not check out: they are damaged, "
			    "not relocated, or of an unknown layout; use the kernel's System.map",
			    damaged_at);
}
