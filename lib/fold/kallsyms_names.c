#include "fold/kallsyms_names.h"

#include "base/parallel.h"
#include "fold/tail_sort.h"
#include "fold/training.h"

_Static_assert((int)KALLSYMS_TOKENS == (int)BYTE_VALUES, "a token's code is a byte");
_Static_assert((int)SPELLING_LIMIT <= (int)KALLSYMS_LONG_LENGTH_MAX, "any spelling's length fits");

struct encoder {
	struct kallsyms_names *names;
	const struct kallsyms_input *input;
	const struct kallsyms_layout *layout;
};

static struct error *put_record(const struct encoder *encoder, const struct token_speller *speller,
				struct span record, uint32_t *work)
{
	const uint32_t *codes = token_spell(speller, record, false, work);
	const size_t length = (size_t)(work + record.size + 1 - codes);
	if (!encoder->layout->has_long_lengths && length > KALLSYMS_SHORT_LENGTH_MAX)
		return error_create("'%.*s' takes more than the %d tokens that layout %s allows; "
				    "choose a later --layout",
				    SPAN_SHOWN(span_skip(record, 1)), KALLSYMS_SHORT_LENGTH_MAX,
				    encoder->layout->name);

	struct buffer *stream = &encoder->names->stream;
	if (encoder->layout->has_long_lengths && length >= KALLSYMS_LONG_LENGTH) {
		buffer_put_byte(stream, (char)(length | KALLSYMS_LONG_LENGTH));
		buffer_put_byte(stream, (char)(length / KALLSYMS_LONG_LENGTH));
	} else {
		buffer_put_byte(stream, (char)length);
	}
	char *place = buffer_reserve(stream, length);
	TRY(buffer_check(stream));
	for (size_t i = 0; i < length; i++)
		place[i] = (char)codes[i];
	stream->size += length;
	return NULL;
}

static struct error *compress_names(const struct encoder *encoder)
{
	struct kallsyms_names *names = encoder->names;
	const struct kallsyms_input *input = encoder->input;
	// Readers of stripped images find the token table by its run of digits.
	TRY(tokens_train(&input->records, SPAN("0123456789"), &names->tokens));
	CLEANUP(token_speller_deinit) struct token_speller speller = { 0 };
	TRY(token_speller_build(&speller, &names->tokens));

	AUTO_FREE uint32_t *work = NULL;
	TRY(ALLOCATE(work, SPELLING_LIMIT + 1));
	TRY(ALLOCATE(names->markers, input->symbols.count / KALLSYMS_MARKER_STRIDE + 1));
	for (size_t i = 0; i < input->symbols.count; i++) {
		if (i % KALLSYMS_MARKER_STRIDE == 0)
			names->markers[names->marker_count++] = (uint32_t)names->stream.size;
		TRY(put_record(encoder, &speller, kallsyms_input_record(input, i), work));
	}
	return NULL;
}

// The tail sort reads backwards: first the name, then a NUL, then the number that settles ties.
static struct error *add_sort_key(struct pool *keys, struct span name, struct buffer *key)
{
	const uint32_t number = htole32((uint32_t)keys->count);
	key->size = 0;
	buffer_put(key, SPAN_OF_VALUE(number));
	buffer_put_byte(key, '\0');
	char *place = buffer_reserve(key, name.size);
	TRY(buffer_check(key));
	for (size_t i = 0; i < name.size; i++)
		place[i] = name.data[name.size - 1 - i];
	key->size += name.size;
	return pool_add(keys, buffer_span(key));
}

static struct error *order_names(const struct encoder *encoder)
{
	const size_t count = encoder->input->symbols.count;
	CLEANUP(pool_deinit) struct pool keys = { 0 };
	CLEANUP(buffer_deinit) struct buffer key = { 0 };
	TRY(ALLOCATE(encoder->names->by_name, count));
	for (size_t i = 0; i < count; i++) {
		TRY(add_sort_key(&keys, kallsyms_input_name(encoder->input, i), &key));
		encoder->names->by_name[i].value = i;
	}
	tail_sort(&keys, encoder->names->by_name, count);
	return NULL;
}

static struct error *run_part(void *encoder, size_t part)
{
	return part ? order_names(encoder) : compress_names(encoder);
}

struct error *kallsyms_names_init(struct kallsyms_names *names, const struct kallsyms_input *input,
				  const struct kallsyms_layout *layout)
{
	struct encoder encoder = { names, input, layout };
	return parallel_for(layout->seq_size ? 2 : 1, run_part, &encoder);
}

void kallsyms_names_deinit(struct kallsyms_names *names)
{
	buffer_deinit(&names->stream);
	free(names->markers);
	free(names->by_name);
}
