#include "symbols/usual.h"

#include "base/number.h"
#include "base/ordered.h"
#include "base/parallel.h"
#include "base/scan.h"

static inline bool take_usual_line(struct span *text, struct symbol *symbol)
{
	enum { TYPE_AT = HEX_DIGITS + 1, NAME_AT = TYPE_AT + 2, LONGEST = 256 };
	const char *line = text->data;
	if (text->size < LONGEST + SCAN_WIDTH || line[TYPE_AT - 1] != ' ' ||
	    line[NAME_AT - 1] != ' ' || !is_symbol_type(line[TYPE_AT]))
		return false;
	size_t end = NAME_AT;
	uint32_t stops;
	while (!(stops = scan_mask(scan_load(line + end) <= ' ')) && end + SCAN_WIDTH < LONGEST)
		end += SCAN_WIDTH;
	end += (size_t)__builtin_ctz(stops | 1U << (SCAN_WIDTH - 1));
	if (line[end] != '\n' || end == NAME_AT)
		return false;
	*symbol = (struct symbol){ .name = line + NAME_AT,
				   .name_size = (uint32_t)(end - NAME_AT),
				   .type = line[TYPE_AT],
				   .flags = symbol_flags_of_type(line[TYPE_AT]) };
	if (!parse_hex((struct span){ line, HEX_DIGITS }, &symbol->address))
		return false;
	*text = span_between(line + end + 1, span_end(*text));
	return true;
}

size_t take_usual_lines(struct span *text, struct symbol *symbols, size_t room)
{
	struct span rest = *text;
	size_t count = 0;
	while (count < room && take_usual_line(&rest, &symbols[count]))
		count++;
	*text = rest;
	return count;
}

// One thread's lines.
struct share {
	struct span text;
	size_t line_count;
	struct symbol *symbols;
	size_t taken;
	struct span rest; // up to the end of the whole text
};

static struct error *count_lines(void *shares, size_t index)
{
	enum { STRETCH = 64 * SCAN_WIDTH };
	struct share *share = (struct share *)shares + index;
	struct span rest = share->text;
	size_t count = 0;
	for (; rest.size >= STRETCH; rest = span_skip(rest, STRETCH)) {
		scan_bytes sums = { 0 };
		for (size_t i = 0; i < STRETCH; i += SCAN_WIDTH)
			sums -= scan_load(rest.data + i) == '\n';
		for (size_t i = 0; i < SCAN_WIDTH; i++)
			count += (uint8_t)sums[i];
	}
	for (size_t i = 0; i < rest.size; i++)
		count += rest.data[i] == '\n';
	share->line_count = count;
	return NULL;
}

static struct error *take_share(void *shares, size_t index)
{
	struct share *share = (struct share *)shares + index;
	share->taken = take_usual_lines(&share->rest, share->symbols, share->line_count);
	return NULL;
}

struct error *add_usual_lines(struct span *text, struct symtab *table)
{
	enum { SMALLEST_SHARE = 1 << 19, SHORTEST_LINE = HEX_DIGITS + 5 };
	const size_t count = MIN(text->size / SMALLEST_SHARE, thread_count());
	struct span rest = *text;
	if (count < 2 ||
	    !take_usual_line(&(struct span){ rest.data, rest.size }, &(struct symbol){ 0 }))
		return NULL;
	struct share shares[THREADS_MAX];
	for (size_t i = 0; i < count; i++) {
		shares[i].rest = rest;
		rest = span_skip(rest, text->size / count);
		span_cut(&rest, '\n');
		shares[i].text = span_between(shares[i].rest.data, rest.data);
	}
	TRY(parallel_for(count, count_lines, shares));
	size_t total = 0;
	for (size_t i = 0; i < count; i++) {
		shares[i].line_count =
			MIN(shares[i].line_count, shares[i].text.size / SHORTEST_LINE);
		total += shares[i].line_count;
	}
	TRY(symtab_reserve(table, total));
	for (size_t i = 0, first = table->count; i < count; first += shares[i++].line_count)
		shares[i].symbols = table->symbols + first;
	TRY(parallel_for(count, take_share, shares));
	// The run ends in the first share that met another kind of line.
	for (size_t i = 0; i < count && text->data == shares[i].text.data; i++) {
		table->count += shares[i].taken;
		*text = shares[i].rest;
	}
	return NULL;
}
