#include "demangle/text.h"

#include "base/scan.h"
#include "table/lines.h"

struct text_run {
	struct demangle_job *job;
	struct line_source *source;
};

struct text_worker {
	struct line_block block;
	struct demangler demangler;
	struct span *names;
	size_t name_count, name_capacity;
};

// is_symbol_byte(), for sixteen bytes. The block's padding allows reading past its end.
static uint32_t symbol_bytes_at(const char *place)
{
	const scan_bytes bytes = scan_load(place), folded = bytes | 0x20;
	return scan_mask(((folded >= 'a') & (folded <= 'z')) | ((bytes >= '0') & (bytes <= '9')) |
			 (bytes == '_') | (bytes == '$') | (bytes == '.'));
}

static const char *word_end(const char *place)
{
	for (;; place += SCAN_WIDTH) {
		const int32_t size = __builtin_ctz(~symbol_bytes_at(place));
		if (size < SCAN_WIDTH)
			return place + size;
	}
}

// A terminal's colour code, such as ESC [ 1 ; 32 m, runs into the word that it colours.
static const char *after_colour_code(struct span text, const char *start)
{
	if (start == text.data || (start[-1] != '[' && start[-1] != ';'))
		return start;
	const char *end = start + count_leading(span_between(start, span_end(text)), is_digit);
	return *end == 'm' || *end == 'K' ? end + 1 : start;
}

// The name in the word at `start`, or that starts with it.
static struct span name_at(struct span text, const char *start)
{
	if (*start == 'L' && (start == text.data || !is_java_name_byte(start[-1]))) {
		const size_t size = java_signature_size(span_between(start, span_end(text)));
		if (size)
			return (struct span){ start, size };
	}
	struct span word = span_between(after_colour_code(text, start), word_end(start));
	span_eat(&word, "$"); // an immediate operand in assembly
	while (span_eat_suffix(&word, ".")) // the end of a sentence
		;
	return word;
}

static struct error *find_names(struct text_worker *worker, struct span text)
{
	worker->name_count = 0;
	const char *searched = text.data;
	uint32_t in_word = 0;
	for (const char *place = text.data; place < span_end(text); place += SCAN_WIDTH) {
		const uint32_t symbols = symbol_bytes_at(place);
		uint32_t starts = symbols & ~(symbols << 1 | in_word);
		in_word = symbols >> (SCAN_WIDTH - 1);
		for (; starts; starts &= starts - 1) {
			const char *start = place + __builtin_ctz(starts);
			if (start < searched)
				continue;
			const struct span name = name_at(text, start);
			if (!may_be_mangled(name))
				continue;
			TRY(GROW(worker->names, worker->name_capacity, worker->name_count + 1));
			worker->names[worker->name_count++] = name;
			TRY(demangler_expect(&worker->demangler, name));
			searched = span_end(name);
		}
	}
	return NULL;
}

// An OCaml escape can stand for any byte, but must not break a line or steer a terminal.
static bool is_printable(struct demangled result)
{
	for (size_t i = 0; result.language == LANGUAGE_OCAML && i < result.text.size; i++)
		if ((uint8_t)result.text.data[i] < ' ')
			return false;
	return true;
}

static struct error *rewrite_block(void *context, void *state, struct ordered_output *output)
{
	const struct text_run *run = context;
	struct text_worker *worker = state;
	struct span text = buffer_span(&worker->block.bytes);
	TRY(find_names(worker, text));
	text.size -= worker->block.newline_added;

	const char *copied = text.data;
	for (size_t i = 0; i < worker->name_count; i++) {
		const struct span name = worker->names[i];
		buffer_put(&output->bytes, span_between(copied, name.data));
		struct demangled result;
		TRY(error_wrap(demangler_get(&worker->demangler, run->job, name, output, &result),
			       "%s", worker->block.file));
		buffer_put(&output->bytes, is_printable(result) ? result.text : name);
		copied = span_end(name);
		TRY(ordered_spill(output));
	}
	buffer_put(&output->bytes, span_between(copied, span_end(text)));
	return NULL;
}

static struct error *take_lines(void *context, void *state, bool *taken)
{
	const struct text_run *run = context;
	struct text_worker *worker = state;
	TRY(line_source_next(run->source, &worker->block));
	*taken = worker->block.bytes.size > 0;
	return NULL;
}

static void interrupt_source(void *context)
{
	const struct text_run *run = context;
	line_source_interrupt(run->source);
}

static void release_worker(void *context, void *state)
{
	(void)context;
	struct text_worker *worker = state;
	line_block_deinit(&worker->block);
	demangler_deinit(&worker->demangler);
	free(worker->names);
}

struct error *demangle_text(struct demangle_job *job, const char *const *paths)
{
	AUTO(line_source) *source = NULL;
	TRY(line_source_create(paths, &source));
	return ordered_run(&(const struct ordered_job){
		.context = &(struct text_run){ job, source },
		.worker_size = sizeof(struct text_worker),
		.take = take_lines,
		.work = rewrite_block,
		.interrupt = interrupt_source,
		.release = release_worker,
	});
}
