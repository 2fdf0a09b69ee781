#include "annotate/walk.h"

#include "annotate/flow.h"
#include "annotate/regions.h"
#include "annotate/relocations.h"
#include "symbols/names.h"

struct walker_decoder {
	const struct arch *arch;
	struct arch_encoding encoding;
	struct decoder *decoder;
};

struct walk {
	struct walker *walker;
	const struct function *function;
	const struct program *program;
	struct decoder *decoder;
	struct span label; // the function's name without a version, like any other in a label
	struct flow flow;
	bool is_data;
	// What is still to come of each.
	struct item_run marks;
	const struct relocation *relocation, *relocations_end;
	size_t next_sample;
};

void walker_deinit(struct walker *walker)
{
	printer_deinit(&walker->printer);
	for (size_t i = 0; i < walker->decoder_count; i++)
		decoder_destroy(walker->decoders[i].decoder);
	free(walker->decoders);
	buffer_deinit(&walker->literals);
}

static bool is_same_encoding(const struct arch_encoding *a, const struct arch_encoding *b)
{
	return a->order == b->order && a->elf_flags == b->elf_flags &&
	       a->elf_machine == b->elf_machine && a->is_64 == b->is_64 &&
	       a->is_other_mode == b->is_other_mode;
}

// Files of one kind share a decoder, and so its cache.
static struct error *use_mode(struct walk *walk, bool is_other_mode)
{
	struct walker *walker = walk->walker;
	struct walker_decoder wanted = { .arch = walk->program->arch,
					 .encoding = walk->program->encoding };
	wanted.encoding.is_other_mode = is_other_mode;
	for (size_t i = 0; i < walker->decoder_count; i++) {
		walk->decoder = walker->decoders[i].decoder;
		if (walker->decoders[i].arch == wanted.arch &&
		    is_same_encoding(&walker->decoders[i].encoding, &wanted.encoding))
			return NULL;
	}
	TRY(GROW(walker->decoders, walker->decoder_capacity, walker->decoder_count + 1));
	TRY(decoder_create(wanted.arch, &wanted.encoding, &wanted.decoder));
	walker->decoders[walker->decoder_count++] = wanted;
	walk->decoder = wanted.decoder;
	return NULL;
}

// Only an ELF symbol with a size is sure to carry the mode in its value.
static bool starts_in_other_mode(const struct function *function)
{
	const struct program *program = function->program;
	if (!program->arch->code_mode_bits)
		return false;
	const struct symbol *symbol =
		symbol_lookup_find_in(program->lookup, function_section(function),
				      function->address)
			.symbol;
	if (symbol && (symbol->size || symbol->flags & SYMBOL_OTHER_CODE_MODE))
		return symbol->flags & SYMBOL_OTHER_CODE_MODE;
	return program->arch->resembles_other_mode &&
	       (function->address % 4 ||
		program->arch->resembles_other_mode(function->code, program->encoding.order));
}

static struct error *start_walk(struct walk *walk)
{
	const struct function *function = walk->function;
	const struct region *region = function->region;
	walk->label = name_without_version(function->heading.name);
	walk->walker->literals.size = 0;
	if (region && region->marks.count) {
		const size_t passed = item_run_search(region->marks, function->address + 1);
		const size_t first = passed ? passed - 1 : 0;
		walk->marks = (struct item_run){ region->marks.items + first,
						 region->marks.count - first };
	}
	if (region && region->relocation_count) {
		walk->relocation = relocations_from(region, function->address);
		walk->relocations_end = region->relocations + region->relocation_count;
	}
	return use_mode(walk, starts_in_other_mode(function));
}

// Follows the mapping symbols up to `address`, and ends `code` at the next.
static struct error *follow_marks(struct walk *walk, uint64_t address, struct span *code)
{
	struct item_run *marks = &walk->marks;
	for (; marks->count && marks->items->key <= address; marks->items++, marks->count--) {
		const char letter = (char)marks->items->value;
		walk->is_data = letter == 'd';
		if (!walk->is_data)
			TRY(use_mode(walk, letter == walk->program->arch->other_mode_letter));
	}
	if (marks->count)
		code->size = (size_t)MIN(code->size, marks->items->key - address);
	return NULL;
}

// Without mapping symbols, only the loads from a literal pool show where it is.
static struct error *note_literal(struct walk *walk, const struct decoded *decoded, size_t offset)
{
	const struct function *function = walk->function;
	struct buffer *literals = &walk->walker->literals;
	const uint64_t first = decoded->address - function->address;
	if (first <= offset || first >= function->code.size ||
	    (function->region && function->region->marks.count))
		return NULL;
	const size_t end =
		MIN((size_t)first + decoded->instruction.literal_size, function->code.size);
	if (end > literals->size) {
		char *added = buffer_reserve(literals, end - literals->size);
		if (!added)
			return error_no_memory();
		memset(added, 0, end - literals->size);
		literals->size = end;
	}
	memset(literals->data + first, 1, end - (size_t)first);
	return NULL;
}

static struct error *decode_at(struct walk *walk, size_t offset, struct decoded *decoded)
{
	enum { WORD = 4 };
	const uint64_t address = walk->function->address + offset;
	struct span code = span_skip(walk->function->code, offset);
	TRY(follow_marks(walk, address, &code));

	const struct span ahead =
		span_head(span_skip(buffer_span(&walk->walker->literals), offset), WORD);
	const char *literal = span_find(ahead, 1);
	if (walk->is_data || (literal && literal == ahead.data)) {
		decoder_data(walk->decoder, code, address, decoded);
		return NULL;
	}
	if (literal)
		code = span_head(code, (size_t)(literal - ahead.data));
	TRY(decoder_instruction(walk->decoder, code, address, decoded));
	return decoded->instruction.literal_size && decoded->has_address ?
		       note_literal(walk, decoded, offset) :
		       NULL;
}

static void name_place(const struct walk *walk, struct place *place)
{
	const struct function *function = walk->function;
	const struct heading *heading = &function->heading;
	const uint64_t offset = place->address - heading->start;
	place->is_outside = offset >= function->address - heading->start + function->code.size;
	if (place->is_outside) {
		program_name(walk->program, function_section(function), place);
		place->is_outside = !heading->name.size ||
				    place->address - (uint64_t)place->offset != heading->start;
	} else {
		place->name = walk->label;
		place->offset = (int64_t)offset;
	}
}

// The first relocation within the instruction, or NULL. One to a label beside the upper part of an
// address only refers back to that part.
static const struct relocation *take_relocation(struct walk *walk, const struct line *line,
						size_t size)
{
	const struct relocation *first = NULL;
	for (; walk->relocation != walk->relocations_end &&
	       walk->relocation->address < line->address + size;
	     walk->relocation++)
		first = first ? first : walk->relocation;
	return first && first->is_anonymous && first->is_code && line->instruction.registers.base ?
		       NULL :
		       first;
}

static void find_place(struct walk *walk, const struct decoded *decoded, struct line *line)
{
	const struct function *function = walk->function;
	const struct relocation *relocation = take_relocation(walk, line, decoded->size);
	if (relocation) {
		line->place = relocation_place(walk->program, relocation, decoded, line->address);
		line->place.is_outside =
			!span_equal(relocation->section, function_section(function)) ||
			line->place.address - function->address >= function->code.size;
	} else if (decoded->has_address) {
		line->place = (struct place){ .address = decoded->address, .has_address = true };
		if (!(line->instruction.flags & TRAIT_UPPER_PART))
			name_place(walk, &line->place);
	}
	if (flow_follow(&walk->flow, line))
		name_place(walk, &line->place);
	flow_set_target(walk->program->arch, function->heading.name, line);
}

// A sample within an instruction counts for that instruction.
static void take_samples(struct walk *walk, size_t end, struct line *line)
{
	const struct function *function = walk->function;
	for (; walk->next_sample < function->sample_count; walk->next_sample++) {
		const struct sample *sample = &function->samples[walk->next_sample];
		if (sample->address - function->address >= end)
			return;
		line->samples += sample->samples;
		line->period += sample->period;
	}
}

struct error *walk_function(struct walker *walker, const struct function *function,
			    struct ordered_output *output)
{
	struct walk walk = { .walker = walker, .function = function, .program = function->program };
	TRY(start_walk(&walk));
	TRY(printer_begin(&walker->printer, &function->heading));
	for (size_t offset = 0; offset < function->code.size;) {
		struct decoded decoded;
		TRY(decode_at(&walk, offset, &decoded));
		struct line line = { .address = function->address + offset,
				     .instruction = decoded.instruction,
				     .ends_in_place = decoded.ends_in_address,
				     .is_plain = true };
		offset += decoded.size;
		find_place(&walk, &decoded, &line);
		take_samples(&walk, offset, &line);
		TRY(printer_add(&walker->printer, &line));
		TRY(ordered_spill(output));
	}
	return printer_end(&walker->printer);
}
