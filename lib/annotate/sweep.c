#include "annotate/sweep.h"

#include "annotate/regions.h"

enum { WORD = 4 };

struct sweep_decoder {
	const struct arch *arch;
	struct arch_encoding encoding;
	struct decoder *decoder;
};

void sweep_deinit(struct sweep *sweep)
{
	for (size_t i = 0; i < sweep->decoder_count; i++)
		decoder_destroy(sweep->decoders[i].decoder);
	free(sweep->decoders);
	buffer_deinit(&sweep->data_flags);
}

static bool is_same_encoding(const struct arch_encoding *a, const struct arch_encoding *b)
{
	return a->order == b->order && a->elf_flags == b->elf_flags &&
	       a->elf_machine == b->elf_machine && a->is_64 == b->is_64 &&
	       a->is_other_mode == b->is_other_mode;
}

// Files of one kind share a decoder, and so its cache.
static struct error *use_mode(struct sweep *sweep, bool is_other_mode)
{
	sweep->encoding.is_other_mode = is_other_mode;
	struct sweep_decoder wanted = { .arch = sweep->function->program->arch,
					.encoding = sweep->encoding };
	for (size_t i = 0; i < sweep->decoder_count; i++) {
		const struct sweep_decoder *known = &sweep->decoders[i];
		sweep->decoder = known->decoder;
		if (known->arch == wanted.arch &&
		    is_same_encoding(&known->encoding, &wanted.encoding))
			return NULL;
	}
	TRY(GROW(sweep->decoders, sweep->decoder_capacity, sweep->decoder_count + 1));
	TRY(decoder_create(wanted.arch, &wanted.encoding, &wanted.decoder));
	sweep->decoders[sweep->decoder_count++] = wanted;
	sweep->decoder = wanted.decoder;
	return NULL;
}

// Only an ELF symbol with a size is sure to carry the mode in its value. A kernel has one mode.
static bool starts_in_other_mode(const struct function *function)
{
	const struct program *program = function->program;
	if (!program->arch->code_mode_bits)
		return false;
	const struct symbol *symbol =
		symbol_lookup_find_in(program->lookup, function_section(function),
				      function->address)
			.symbol;
	const bool is_stub = (symbol && span_ends(symbol_name(symbol), "@plt")) ||
			     span_is(function_section(function), ".plt");
	if (symbol && !is_stub && (symbol->size || symbol->flags & SYMBOL_OTHER_CODE_MODE))
		return symbol->flags & SYMBOL_OTHER_CODE_MODE;
	if (program->table.is_kernel || !program->arch->guess_mode)
		return program->encoding.is_other_mode;
	struct arch_encoding usual = program->encoding;
	usual.is_other_mode &= !is_stub;
	return function->address % WORD || program->arch->guess_mode(function->code, &usual);
}

struct error *sweep_begin(struct sweep *sweep, const struct function *function)
{
	const struct item_run marks =
		function->region ? function->region->marks : (struct item_run){ 0 };
	sweep->function = function;
	sweep->encoding = function->program->encoding;
	sweep->data_flags.size = 0;
	sweep->is_data = sweep->is_after_break = false;
	sweep->latest_flags = 0;
	sweep->has_marks = marks.count;
	if (marks.count) {
		const size_t passed = item_run_search(marks, function->address + 1);
		const size_t first = passed ? passed - 1 : 0;
		sweep->marks = (struct item_run){ marks.items + first, marks.count - first };
	}
	return use_mode(sweep, starts_in_other_mode(function));
}

static struct error *decode_instruction(struct sweep *sweep, struct span code, uint64_t address,
					struct decoded *decoded)
{
	TRY(decoder_instruction(sweep->decoder, code, address, decoded));
	tell_jump_from_return(&decoded->instruction, &sweep->latest_flags);
	return NULL;
}

static struct error *decode_marked(struct sweep *sweep, struct span code, uint64_t address,
				   struct decoded *decoded)
{
	struct item_run *marks = &sweep->marks;
	for (; marks->count && marks->items->key <= address; marks->items++, marks->count--) {
		const char letter = (char)marks->items->value;
		sweep->is_data = letter == 'd';
		if (!sweep->is_data)
			TRY(use_mode(sweep,
				     letter == sweep->function->program->arch->other_mode_letter));
	}
	if (marks->count)
		code.size = (size_t)MIN(code.size, marks->items->key - address);
	if (!sweep->is_data)
		return decode_instruction(sweep, code, address, decoded);
	decoder_data(sweep->decoder, code, address, decoded);
	return NULL;
}

static struct error *flag_as_data(struct sweep *sweep, uint64_t offset, size_t size)
{
	struct buffer *flags = &sweep->data_flags;
	const size_t limit = sweep->function->code.size;
	if (offset >= limit || !size)
		return NULL;
	const size_t end = MIN((size_t)offset + size, limit);
	if (end > flags->size) {
		char *added = buffer_reserve(flags, end - flags->size);
		if (!added)
			return error_no_memory();
		memset(added, 0, end - flags->size);
		flags->size = end;
	}
	memset(flags->data + offset, 1, end - (size_t)offset);
	return NULL;
}

// A load shows where a literal is, and an indirect jump may have its table after it.
static struct error *learn_from(struct sweep *sweep, const struct decoded *decoded, size_t end)
{
	const struct function *function = sweep->function;
	const struct arch *arch = function->program->arch;
	const struct instruction *instruction = &decoded->instruction;
	if (instruction->literal_size && decoded->has_address)
		TRY(flag_as_data(sweep, decoded->address - function->address,
				 instruction->literal_size));
	if (!arch->guess_sequel)
		return NULL;
	if (instruction->kind != KIND_NOP)
		sweep->is_after_break = !falls_through(instruction);
	if (instruction->kind != KIND_JUMP || !(instruction->flags & FLAG_INDIRECT))
		return NULL;
	const struct arch_jump jump = { .instruction = instruction,
					.before = span_head(function->code, end - decoded->size),
					.after = span_skip(function->code, end),
					.end = function->address + end };
	const struct arch_sequel sequel = arch->guess_sequel(&jump, &sweep->encoding);
	TRY(flag_as_data(sweep, end, sequel.data_size));
	sweep->is_after_break = !sequel.leaves_other_mode;
	return sequel.leaves_other_mode ? use_mode(sweep, false) : NULL;
}

static struct error *decode_unmarked(struct sweep *sweep, struct span code, size_t offset,
				     struct decoded *decoded)
{
	const struct function *function = sweep->function;
	const uint64_t address = function->address + offset;
	if (offset < sweep->data_flags.size) {
		// Data and instructions do not run into each other.
		const struct span flags =
			span_head(span_skip(buffer_span(&sweep->data_flags), offset), WORD);
		const bool is_data = flags.data[0];
		const char *change = span_find(flags, (char)!is_data);
		if (change || is_data)
			code = span_head(code, change ? (size_t)(change - flags.data) : flags.size);
		if (is_data) {
			decoder_data(sweep->decoder, code, address, decoded);
			return NULL;
		}
	}
	// Code that no symbol covers may be several functions.
	const struct arch *arch = function->program->arch;
	if (sweep->is_after_break && !function->heading.name.size &&
	    function->program->table.is_user && address % WORD == 0 && arch->guess_mode)
		TRY(use_mode(sweep, arch->guess_mode(span_skip(function->code, offset),
						     &sweep->encoding)));
	TRY(decode_instruction(sweep, code, address, decoded));
	return learn_from(sweep, decoded, offset + decoded->size);
}

struct error *sweep_next(struct sweep *sweep, size_t offset, struct decoded *decoded)
{
	const struct span code = span_skip(sweep->function->code, offset);
	return sweep->has_marks ?
		       decode_marked(sweep, code, sweep->function->address + offset, decoded) :
		       decode_unmarked(sweep, code, offset, decoded);
}
