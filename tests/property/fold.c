// Tail merging and token spelling against plain, slow versions, on seeded random strings.
// Leaves the file `blob` in the current directory.
#include "base/contents.h"
#include "fold/tails.h"
#include "fold/training.h"
#include "property.h"

// Few letters make many shared endings. NUL and 0xff are the extremes of a sort key.
static void fill_pool(struct pool *pool, size_t count, size_t longest)
{
	static const char letters[] = { 'a', '\0', '\xff', 'b', '\b', '_', '7' };
	const size_t letter_count = 1 + random_below(sizeof(letters));
	CLEANUP(buffer_deinit) struct buffer text = { 0 };
	while (pool->count < count) {
		text.size = 0;
		for (size_t size = random_below(longest + 1); size; size--)
			buffer_put_byte(&text, letters[random_below(letter_count)]);
		if (pool->count && random_below(2)) {
			const struct span other = pool_get(pool, random_below(pool->count));
			text.size = MIN(text.size, random_below(3));
			buffer_put(&text,
				   span_skip(other, random_below(2) * random_below(longest)));
		}
		CHECK(!pool_add(pool, buffer_span(&text)));
	}
}

// A string needs bytes of its own unless a longer one, or an earlier equal one, ends in it.
static bool needs_storing(const struct pool *pool, size_t index)
{
	const struct span text = pool_get(pool, index);
	for (size_t i = 0; i < pool->count; i++) {
		const struct span other = pool_get(pool, i);
		if ((other.size > text.size || (other.size == text.size && i < index)) &&
		    span_equal(span_skip(other, other.size - text.size), text))
			return false;
	}
	return true;
}

static void check_tails(const struct pool *pool)
{
	CLEANUP(tails_deinit) struct tails tails = { 0 };
	CLEANUP(file_contents_deinit) struct file_contents table = { 0 };
	CLEANUP(buffer_deinit) struct buffer smallest = { 0 };
	CHECK(!tails_init(&tails, pool) && !tails_save(&tails, "blob"));
	CHECK(!file_contents_init(&table, "blob"));
	for (size_t i = 0; i < pool->count; i++) {
		const struct span text = pool_get(pool, i);
		const struct span found = span_skip(table.bytes, tails.offsets[i]);
		CHECK(found.size > text.size && found.data[text.size] == '\0');
		CHECK(span_equal(span_head(found, text.size), text));
		if (needs_storing(pool, i)) {
			buffer_put(&smallest, text);
			buffer_put_byte(&smallest, '\0');
		}
	}
	CHECK(tails.table_size == smallest.size);
	CHECK(span_equal(table.bytes, buffer_span(&smallest)));
}

static void check_tokens(const struct pool *pool)
{
	static struct token_set set;
	static uint32_t work[SPELLING_LIMIT + 1];
	CLEANUP(token_speller_deinit) struct token_speller speller = { 0 };
	CHECK(!tokens_train(pool, SPAN("0"), &set) && !token_speller_build(&speller, &set));
	CHECK(span_is(token_span(&set.tokens['0']), "0"));
	for (size_t i = 0; i < pool->count; i++) {
		const struct span text = pool_get(pool, i);
		struct span rest = text;
		for (const uint32_t *code = token_spell(&speller, text, false, work);
		     code <= work + text.size; code++) {
			const struct span token = token_span(&set.tokens[*code]);
			CHECK(*code < BYTE_VALUES && token.size);
			CHECK(span_equal(span_head(rest, token.size), token));
			rest = span_skip(rest, token.size);
		}
		CHECK(!rest.size);
	}
}

int main(int argc, char **argv)
{
	seed_from_arguments(argc, argv);
	for (size_t round = 0; round < 1000; round++) {
		CLEANUP(pool_deinit) struct pool pool = { 0 };
		// The large pools are merged on several threads.
		fill_pool(&pool, round % 500 ? random_below(120) : 4500, round % 3 ? 20 : 400);
		check_tails(&pool);
		if (round % 100 == 1)
			check_tokens(&pool);
	}
	return 0;
}
