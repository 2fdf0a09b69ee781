#include "fold/kallsyms_source.h"

#include "base/output.h"
#include "fold/kallsyms_names.h"
#include "fold/source.h"

enum { BYTES_PER_LINE = 48, NUMBERS_PER_LINE = 8, SHORT_SEQ_SIZE = 3 };

struct emitter {
	struct kallsyms_format format;
	struct kallsyms_input input;
	struct kallsyms_names names;
	const char *anchor;
	uint64_t anchor_address;

	struct buffer out;
	// Of the table being written.
	size_t entry_size, entries;
};

static void emitter_deinit(struct emitter *emitter)
{
	kallsyms_input_deinit(&emitter->input);
	kallsyms_names_deinit(&emitter->names);
	buffer_deinit(&emitter->out);
}

static struct error *put_bytes(struct buffer *out, const char *directive, struct span bytes)
{
	buffer_put_string(out, directive);
	source_put_literal(out, bytes);
	buffer_put_byte(out, '"');
	return output_spill(out);
}

static struct error *put_stream(struct buffer *out, struct span bytes)
{
	for (; bytes.size; bytes = span_skip(bytes, BYTES_PER_LINE))
		TRY(put_bytes(out, "\n\t.ascii \"", span_head(bytes, BYTES_PER_LINE)));
	return NULL;
}

static void begin_entry(struct emitter *emitter)
{
	static const char *const directives[] = {
		[2] = "\n\t.2byte ", [4] = "\n\t.4byte ", [8] = "\n\t.8byte "
	};
	const bool starts_line = emitter->entries++ % NUMBERS_PER_LINE == 0;
	buffer_put_string(&emitter->out, starts_line ? directives[emitter->entry_size] : ", ");
}

static struct error *put_number(struct emitter *emitter, uint64_t number)
{
	begin_entry(emitter);
	buffer_put_string(&emitter->out, "0x");
	buffer_put_hex(&emitter->out, number);
	return output_spill(&emitter->out);
}

static struct error *put_address(struct emitter *emitter, uint64_t address)
{
	if (!emitter->anchor)
		return put_number(emitter, address);
	const uint64_t anchor = emitter->anchor_address;
	begin_entry(emitter);
	buffer_put_string(&emitter->out, emitter->anchor);
	buffer_put_string(&emitter->out, address < anchor ? " - 0x" : " + 0x");
	buffer_put_hex(&emitter->out, address < anchor ? anchor - address : address - anchor);
	return output_spill(&emitter->out);
}

static struct error *put_symbol_address(struct emitter *emitter, uint64_t address)
{
	const uint64_t base = emitter->input.base;
	switch (emitter->format.encoding) {
	case KALLSYMS_BASE_RELATIVE:
		return put_number(emitter, address - base);
	case KALLSYMS_ABSOLUTE_PERCPU:
		return put_number(
			emitter,
			(uint32_t)(kallsyms_is_percpu(address) ? address : base - 1 - address));
	case KALLSYMS_SELF_RELATIVE:
		// Assemblers disagree on where the dot stands within a list.
		emitter->entries = 0;
		TRY(put_address(emitter, address));
		buffer_put_string(&emitter->out, " - .");
		return NULL;
	default:
		return put_address(emitter, address);
	}
}

static struct error *put_seqs(struct emitter *emitter)
{
	CLEANUP(buffer_deinit) struct buffer short_seqs = { 0 };
	for (size_t i = 0; i < emitter->input.symbols.count; i++) {
		const uint64_t number = emitter->names.by_name[i].value;
		const uint32_t big_endian = htobe32((uint32_t)number);
		if (emitter->entry_size == SHORT_SEQ_SIZE)
			buffer_put(&short_seqs, span_skip(SPAN_OF_VALUE(big_endian), 1));
		else
			TRY(put_number(emitter, number));
	}
	TRY(buffer_check(&short_seqs));
	return put_stream(&emitter->out, buffer_span(&short_seqs));
}

static struct error *put_entries(struct emitter *emitter, enum kallsyms_table table)
{
	const struct fold_symbols *symbols = &emitter->input.symbols;
	const struct kallsyms_names *names = &emitter->names;
	const struct token *tokens = names->tokens.tokens;
	switch (table) {
	case KALLSYMS_ADDRESSES:
		for (size_t i = 0; i < symbols->count; i++)
			TRY(put_symbol_address(emitter, symbols->items[i].address));
		return NULL;
	case KALLSYMS_RELATIVE_BASE:
		return put_address(emitter, emitter->input.base);
	case KALLSYMS_NUM_SYMS:
		return put_number(emitter, symbols->count);
	case KALLSYMS_NAMES:
		return put_stream(&emitter->out, buffer_span(&names->stream));
	case KALLSYMS_MARKERS:
		for (size_t i = 0; i < names->marker_count; i++)
			TRY(put_number(emitter, names->markers[i]));
		return NULL;
	case KALLSYMS_TOKEN_TABLE:
		for (size_t i = 0; i < KALLSYMS_TOKENS; i++)
			TRY(put_bytes(&emitter->out, "\n\t.asciz \"", token_span(&tokens[i])));
		return NULL;
	case KALLSYMS_TOKEN_INDEX:
		for (size_t i = 0, offset = 0; i < KALLSYMS_TOKENS; offset += tokens[i++].size + 1U)
			TRY(put_number(emitter, offset));
		return NULL;
	default:
		return put_seqs(emitter);
	}
}

static struct error *put_table(struct emitter *emitter, enum kallsyms_table table)
{
	const char *label = kallsyms_label(&emitter->format, table);
	emitter->entry_size = kallsyms_entry_size(&emitter->format, table);
	emitter->entries = 0;
	if (!emitter->entry_size)
		return NULL;
	buffer_printf(&emitter->out,
		      "\n\t.balign %zu\n\t.globl %s\n%s:", kallsyms_alignment(&emitter->format),
		      label, label);
	TRY(put_entries(emitter, table));
	buffer_printf(&emitter->out, "\n\t.size %s, . - %s\n", label, label);
	return NULL;
}

static struct error *find_anchor(struct emitter *emitter)
{
	for (size_t i = 0; i < emitter->input.symbols.count; i++) {
		emitter->anchor_address = emitter->input.symbols.items[i].address;
		if (span_is(kallsyms_input_name(&emitter->input, i), emitter->anchor))
			return NULL;
	}
	// The first pass of a link has no symbols yet.
	return emitter->input.symbols.count ?
		       error_create("no row is named '%s', the --anchor", emitter->anchor) :
		       NULL;
}

struct error *kallsyms_emit(const struct kallsyms_request *request, struct table_reader *reader)
{
	CLEANUP(emitter_deinit)
	struct emitter emitter = { .format = request->format, .anchor = request->anchor };
	const struct kallsyms_format *format = &emitter.format;
	TRY(kallsyms_input_read(&emitter.input, reader, request->name_column));
	TRY(kallsyms_input_fit(&emitter.input, &emitter.format));
	if (emitter.anchor)
		TRY(find_anchor(&emitter));
	TRY(kallsyms_names_init(&emitter.names, &emitter.input, format->layout));

	buffer_printf(&emitter.out,
		      "/* Generated by ksym-fold --emit kallsyms --layout %s --encoding %s "
		      "--word-size %d */\n"
		      "\t.section .note.GNU-stack, \"\", %%progbits\n"
		      "\t.section .rodata, \"a\"\n",
		      format->layout->name, kallsyms_encoding_names[format->encoding],
		      format->word_size);
	for (const enum kallsyms_table *table = format->layout->order; *table != KALLSYMS_END;
	     table++)
		TRY(put_table(&emitter, *table));
	return output_flush(&emitter.out);
}
