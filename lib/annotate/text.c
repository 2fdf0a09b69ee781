#include "annotate/text.h"

#include <inttypes.h>

#include "annotate/flow.h"
#include "annotate/printer.h"
#include "annotate/text_place.h"
#include "base/output.h"
#include "symbols/names.h"

// The names that a line borrows last until the instruction's relocations have been read, and an
// upper part's until its function ends.
struct reader {
	const struct annotate_options *options;
	const struct arch *arch;
	const struct arch_classifier *classifier;
	struct printer printer;
	struct buffer out, section, function;
	struct flow flow;
	uint64_t start, next_address, instructions;
	uint16_t latest_flags;
	bool is_wanted, is_begun;

	// The latest instruction, which relocations may still follow.
	struct line line;
	struct buffer text, symbol, upper_symbols[TRACED_REGISTERS];
	bool is_pending, is_relocated;
};

static void reader_deinit(struct reader *reader)
{
	printer_deinit(&reader->printer);
	struct buffer *buffers[] = { &reader->out, &reader->section, &reader->function,
				     &reader->text, &reader->symbol };
	for (size_t i = 0; i < COUNT_OF(buffers); i++)
		buffer_deinit(buffers[i]);
	for (size_t i = 0; i < TRACED_REGISTERS; i++)
		buffer_deinit(&reader->upper_symbols[i]);
}

bool is_objdump_text(struct span start)
{
	struct span line;
	do
		line = span_line(&start);
	while (start.size && !span_trim(line).size);
	return span_starts(line, "In archive ") || objdump_parse_line(line).kind != OBJDUMP_OTHER;
}

static struct span keep(struct buffer *buffer, struct span text)
{
	buffer->size = 0;
	buffer_put(buffer, text);
	return buffer_span(buffer);
}

// objdump names a place after the nearest symbol, even a label within the function.
static void relate_to_function(const struct reader *reader, struct line *line)
{
	struct place *place = &line->place;
	const struct span function = buffer_span(&reader->function);
	if (place->has_address && name_is_label(place->name) &&
	    (is_branch(&line->instruction) || span_starts(place->name, "$"))) {
		place->name = function;
		place->offset = (int64_t)(place->address - reader->start);
	}
	place->is_outside = place->name.size && !span_equal(place->name, function);
}

// The text has no symbols to name a computed address by, unless objdump came to the same one.
static void follow(struct reader *reader)
{
	struct line *line = &reader->line;
	const struct register_use *use = &line->instruction.registers;
	const struct place printed = line->place;
	if (line->instruction.flags & TRAIT_UPPER_PART && use->touched)
		line->place.name =
			keep(&reader->upper_symbols[__builtin_ctz(use->touched)], printed.name);
	else if (reader->flow.known & use->base && !reader->is_relocated)
		line->place = (struct place){ 0 };
	if (flow_follow(&reader->flow, line) && printed.has_address &&
	    printed.address == line->place.address)
		line->place = printed;
}

static struct error *put_pending(struct reader *reader)
{
	if (!reader->is_pending)
		return NULL;
	reader->is_pending = false;
	tell_jump_from_return(&reader->line.instruction, &reader->latest_flags);
	follow(reader);
	relate_to_function(reader, &reader->line);
	flow_set_target(reader->arch, buffer_span(&reader->function), &reader->line);
	TRY(printer_add(&reader->printer, &reader->line));
	return output_spill(&reader->out);
}

static struct error *end_function(struct reader *reader)
{
	TRY(put_pending(reader));
	reader->is_begun = false;
	reader->flow.known = reader->latest_flags = 0;
	return printer_end(&reader->printer);
}

// Before the first symbol of a section, objdump prints `<symbol-0x10>` or the section's name.
static struct error *begin_function(struct reader *reader, struct span label, uint64_t address)
{
	const struct objdump_label symbol = objdump_parse_label(label);
	const bool is_named =
		symbol.offset >= 0 && !span_equal(symbol.name, buffer_span(&reader->section));
	TRY(end_function(reader));
	keep(&reader->function, is_named ? name_without_version(symbol.name) : SPAN(""));
	reader->start = address - (uint64_t)symbol.offset;
	reader->next_address = address;
	reader->is_wanted = annotate_wants(reader->options, buffer_span(&reader->function));
	return buffer_check(&reader->function);
}

static struct error *use_arch(struct reader *reader, const struct arch *arch)
{
	reader->arch = arch;
	return arch ? arch_classifier(arch, &reader->classifier) : NULL;
}

static struct error *begin_file(struct reader *reader, struct span format)
{
	TRY(begin_function(reader, SPAN(""), 0));
	const struct arch *arch =
		reader->options->arch ? reader->options->arch : arch_by_file_format(format);
	if (!arch)
		TRY(error_wrap(arch_require(format, &arch), "give --arch"));
	return use_arch(reader, arch);
}

static struct error *read_instruction(struct reader *reader, const struct objdump_line *parsed)
{
	// With -S, source text may look like an instruction, but is not in order.
	if (parsed->address < reader->next_address)
		return NULL;
	if (!reader->arch)
		return error_create(
			"no 'file format' line says which architecture this is; give --arch");
	if (span_find(parsed->text, '\033'))
		return error_create(
			"this text has colour codes; run objdump with --disassembler-color=off");
	reader->next_address = parsed->address;
	reader->instructions++;
	if (!reader->is_wanted)
		return NULL;

	// LLVM prints some prefixes on a line of their own.
	struct line *line = &reader->line;
	if (!reader->is_pending || !parsed->is_llvm || !(line->instruction.flags & TRAIT_PREFIX)) {
		TRY(put_pending(reader));
		*line = (struct line){ .address = parsed->address };
		reader->text.size = 0;
	}
	if (!reader->is_begun)
		TRY(printer_begin(&reader->printer,
				  &(struct heading){ .name = buffer_span(&reader->function),
						     .start = reader->start }));
	reader->is_begun = reader->is_pending = true;
	reader->is_relocated = false;

	for (struct span rest = parsed->text; rest.size;) {
		buffer_put(&reader->text, span_cut(&rest, '\t'));
		buffer_put_byte(&reader->text, ' ');
		rest = span_trim(rest);
	}
	TRY(buffer_check(&reader->text));
	arch_classify(reader->classifier, buffer_span(&reader->text), &line->instruction);
	line->place = text_place(reader->arch, line, parsed->is_llvm);
	return NULL;
}

// The first that names something counts. The assembler has already put a local label in the text.
static void read_relocation(struct reader *reader, const struct objdump_line *parsed)
{
	struct objdump_label symbol = parsed->relocation;
	const struct instruction *instruction = &reader->line.instruction;
	if (!reader->is_pending || reader->is_relocated || !symbol.name.size ||
	    span_is(symbol.name, "*ABS*") ||
	    (name_is_label(symbol.name) && (is_branch(instruction) || instruction->registers.base)))
		return;
	symbol.name = keep(&reader->symbol, symbol.name);
	text_place_relocate(reader->arch, symbol, parsed->relocation_address,
			    buffer_span(&reader->section), &reader->line);
	reader->is_relocated = true;
}

static struct error *read_line(struct reader *reader, struct span text)
{
	const struct objdump_line parsed = objdump_parse_line(text);
	switch (parsed.kind) {
	case OBJDUMP_FILE:
		return begin_file(reader, parsed.text);
	case OBJDUMP_SECTION:
		TRY(begin_function(reader, SPAN(""), 0));
		keep(&reader->section, parsed.text);
		return buffer_check(&reader->section);
	case OBJDUMP_SYMBOL:
		if (parsed.text.size && name_is_label(parsed.text) &&
		    parsed.address >= reader->next_address)
			return NULL;
		return begin_function(reader, parsed.text, parsed.address);
	case OBJDUMP_INSTRUCTION:
		TRY(read_instruction(reader, &parsed));
		break;
	default:
		break;
	}
	read_relocation(reader, &parsed);
	return NULL;
}

static struct error *read_blocks(struct reader *reader, struct line_source *source)
{
	CLEANUP(line_block_deinit) struct line_block block = { 0 };
	const char *file = NULL;
	for (uint64_t number = 0;;) {
		TRY(line_source_next(source, &block));
		if (!block.bytes.size)
			break;
		file = block.file;
		if (block.starts_file) {
			number = 0;
			TRY(begin_function(reader, SPAN(""), 0));
		}
		for (struct span rest = buffer_span(&block.bytes); rest.size;) {
			number++;
			TRY(error_wrap(read_line(reader, span_line(&rest)), "%s:%" PRIu64, file,
				       number));
		}
		TRY(output_flush(&reader->out));
	}
	if (!reader->instructions)
		return error_create(
			"%s: no instructions; run objdump with -d, and without --prefix-addresses",
			file);
	return NULL;
}

struct error *annotate_text(struct line_source *source, const struct annotate_options *options)
{
	static const struct table_header no_input = { 0 };
	CLEANUP(listing_deinit) struct listing listing = { 0 };
	CLEANUP(reader_deinit)
	struct reader reader = { .options = options, .printer.listing = &listing };
	reader.printer.out = &reader.out;
	TRY(use_arch(&reader, options->arch));
	TRY(listing_init(&listing, &no_input, false, options));
	struct error *err = read_blocks(&reader, source);
	err = error_first(err, end_function(&reader));
	return error_first(err, output_flush(&reader.out));
}
