#include "kernel/decode.h"

#include "symbols/markers.h"

// Tokens are copied this many bytes at a time, which may overshoot. The index follows the token
// table, so reading on is safe.
enum { COPY_SIZE = 16, NAME_BYTES_LIMIT = 1 << 30 };

static struct error *measure_names(const struct kallsyms_tables *tables, size_t *total)
{
	struct span names = kallsyms_names(tables);
	for (size_t i = 0; i < tables->count; i++) {
		const struct span record =
			kallsyms_take_record(&names, tables->format.layout->has_long_lengths);
		bool has_empty_token = false;
		for (size_t j = 0; j < record.size; j++) {
			const size_t size = tables->tokens.texts[(uint8_t)record.data[j]].size;
			has_empty_token |= !size;
			*total += size;
		}
		if (has_empty_token)
			return error_create("offset %td: a kallsyms name with an unused token; the "
					    "image is damaged",
					    record.data - tables->image.data);
		if (*total > NAME_BYTES_LIMIT)
			return error_create("the kallsyms names pass the limit of 1 GiB");
	}
	return NULL;
}

static char *expand(const struct kallsyms_tokens *tokens, struct span record, char *place)
{
	for (size_t i = 0; i < record.size; i++) {
		const struct span text = tokens->texts[(uint8_t)record.data[i]];
		if (__builtin_expect(text.size <= COPY_SIZE, 1))
			memcpy(place, text.data, COPY_SIZE);
		else
			memcpy(place, text.data, text.size);
		place += text.size;
	}
	return place;
}

struct error *kallsyms_decode(const struct kallsyms_tables *tables, uint64_t base,
			      struct symtab *table)
{
	if (tables->count > KALLSYMS_SYMBOL_LIMIT)
		return error_create("the kallsyms tables pass the limit of %d symbols",
				    KALLSYMS_SYMBOL_LIMIT);
	size_t total = 0;
	TRY(measure_names(tables, &total));
	TRY(symtab_prepare(table));
	TRY(symtab_reserve(table, tables->count));
	char *place = arena_allocate(&table->strings, total + COPY_SIZE);
	if (!place)
		return error_no_memory();

	const uint64_t address_mask = tables->format.word_size == 8 ? UINT64_MAX : UINT32_MAX;
	struct span names = kallsyms_names(tables);
	for (size_t i = 0; i < tables->count; i++) {
		const char *text = place;
		place = expand(
			&tables->tokens,
			kallsyms_take_record(&names, tables->format.layout->has_long_lengths),
			place);
		table->symbols[table->count++] = (struct symbol){
			.address = kallsyms_address(tables, base, i) & address_mask,
			.name = text + 1,
			.name_size = (uint32_t)(place - text - 1),
			.type = text[0],
			.flags = symbol_flags_of_type(text[0]),
		};
	}
	table->is_kernel = true;
	return symtab_mark_kernel_sections(table);
}
