// The kernel merges the commonest pair of tokens until the codes run out, and keeps every step on
// the way. Tokens are stored expanded, so those steps need not stay: here the set is grown past
// its size and cut back to the tokens that save most, several times, on a sample of the strings.
#include "fold/training.h"

#include "base/memory.h"
#include "base/sort.h"

// A larger sample, smaller steps or more rounds gain under 1% on a kernel's names.
enum { SAMPLE_BYTES = 128 << 10, ADDED_AT_ONCE = 16, DROPPED_AT_ONCE = 16, ROUNDS = 3 };

struct trainer {
	struct token_set set;
	struct token_speller speller;
	struct pool sample;
	uint64_t sample_bytes, total_bytes;

	// Of the latest spelling of the sample.
	uint32_t uses[TOKENS_MAX];
	uint32_t pairs[TOKENS_MAX][TOKENS_MAX];
	uint32_t work[SPELLING_LIMIT + 1];
	struct sort_item ranking[TOKENS_MAX * TOKENS_MAX];
};

static void trainer_destroy(struct trainer *trainer)
{
	token_speller_deinit(&trainer->speller);
	pool_deinit(&trainer->sample);
	free(trainer);
}
DEFINE_AUTO(trainer)

static void add_single_bytes(struct token_set *set, struct span text)
{
	for (size_t i = 0; i < text.size; i++)
		set->tokens[(uint8_t)text.data[i]].size = 1;
}

// Steps of the golden ratio spread the sample evenly, in step with no pattern of the input.
static struct error *take_sample(struct trainer *trainer, const struct pool *strings)
{
	const uint64_t share = ((uint64_t)SAMPLE_BYTES << 32) / MAX(trainer->total_bytes, 1);
	for (size_t i = 0; i < strings->count; i++) {
		if ((uint32_t)(i * UINT64_C(0x9e3779b9)) >= share)
			continue;
		TRY(pool_add(&trainer->sample, pool_get(strings, i)));
		trainer->sample_bytes += strings->strings[i].size;
	}
	return NULL;
}

static struct error *spell_sample(struct trainer *trainer)
{
	TRY(token_speller_build(&trainer->speller, &trainer->set));
	memset(trainer->uses, 0, sizeof(trainer->uses));
	memset(trainer->pairs, 0, sizeof(trainer->pairs));
	for (size_t i = 0; i < trainer->sample.count; i++) {
		const struct span text = pool_get(&trainer->sample, i);
		const uint32_t *last = trainer->work + text.size;
		for (const uint32_t *code =
			     token_spell(&trainer->speller, text, false, trainer->work);
		     code <= last; code++) {
			trainer->uses[*code]++;
			if (code < last)
				trainer->pairs[code[0]][code[1]]++;
		}
	}
	return NULL;
}

// Bytes saved in all strings, given those saved in the sample.
static uint64_t scaled(const struct trainer *trainer, uint64_t bytes)
{
	return bytes * trainer->total_bytes / MAX(trainer->sample_bytes, 1);
}

static size_t token_count(const struct token_set *set)
{
	size_t count = 0;
	for (size_t code = 0; code < TOKENS_MAX; code++)
		count += set->tokens[code].size != 0;
	return count;
}

static uint64_t estimated_size(const struct trainer *trainer)
{
	uint64_t codes = 0, text = 0;
	for (size_t code = 0; code < TOKENS_MAX; code++) {
		codes += trainer->uses[code];
		text += trainer->set.tokens[code].size;
	}
	return scaled(trainer, codes) + text;
}

// Adds nothing if the token is there already. The set is not full.
static bool add_token(struct token_set *set, const struct token *token)
{
	struct token *free_place = NULL;
	for (struct token *other = set->tokens + TOKENS_MAX; other-- > set->tokens;) {
		if (span_equal(token_span(other), token_span(token)))
			return false;
		if (!other->size)
			free_place = other;
	}
	*free_place = *token;
	return true;
}

// The commonest pairs come last.
static struct error *rank_pairs(struct trainer *trainer, size_t *count)
{
	const struct token *tokens = trainer->set.tokens;
	*count = 0;
	for (size_t first = 0; first < TOKENS_MAX; first++) {
		for (size_t second = 0; trainer->uses[first] && second < TOKENS_MAX; second++) {
			const uint32_t uses = trainer->pairs[first][second];
			if (uses > 1 && tokens[first].size + tokens[second].size <= TOKEN_SIZE_MAX)
				trainer->ranking[(*count)++] =
					(struct sort_item){ uses, first * TOKENS_MAX + second };
		}
	}
	return sort_by_key(trainer->ranking, *count);
}

// Pairs that could overlap compete for the same text, so only the first of them is added.
static struct error *add_pairs(struct trainer *trainer, size_t wanted, size_t *added)
{
	size_t rank;
	TRY(rank_pairs(trainer, &rank));
	bool starts_pair[TOKENS_MAX] = { false }, ends_pair[TOKENS_MAX] = { false };
	for (*added = 0; rank-- && *added < wanted;) {
		const size_t first = (size_t)trainer->ranking[rank].value / TOKENS_MAX;
		const size_t second = (size_t)trainer->ranking[rank].value % TOKENS_MAX;
		if (ends_pair[first] || starts_pair[second])
			continue;
		struct token token = trainer->set.tokens[first];
		const struct token *tail = &trainer->set.tokens[second];
		memcpy(token.bytes + token.size, tail->bytes, tail->size);
		token.size += tail->size;
		*added += add_token(&trainer->set, &token);
		starts_pair[first] = ends_pair[second] = true;
	}
	return NULL;
}

static struct error *grow(struct trainer *trainer)
{
	for (size_t added = 1, count; added && (count = token_count(&trainer->set)) < TOKENS_MAX;) {
		TRY(add_pairs(trainer, MIN(TOKENS_MAX - count, (size_t)ADDED_AT_ONCE), &added));
		TRY(spell_sample(trainer));
	}
	return NULL;
}

// The least useful tokens come first. A key is what a token saves, less what its text costs,
// plus TOKEN_SIZE_MAX.
static struct error *rank_tokens(struct trainer *trainer, size_t *count)
{
	*count = 0;
	for (size_t code = 0; code < TOKENS_MAX; code++) {
		const struct span text = token_span(&trainer->set.tokens[code]);
		if (text.size < 2)
			continue;
		const uint32_t *parts = token_spell(&trainer->speller, text, true, trainer->work);
		const uint64_t saved_each = (uint64_t)(trainer->work + text.size - parts);
		const uint64_t saved = scaled(trainer, saved_each * trainer->uses[code]);
		trainer->ranking[(*count)++] =
			(struct sort_item){ saved + TOKEN_SIZE_MAX - text.size, code };
	}
	return sort_by_key(trainer->ranking, *count);
}

// Tokens stand in for each other, so only a few go before the rest are judged again.
static struct error *shrink(struct trainer *trainer)
{
	for (;;) {
		size_t ranked, dropped = 0;
		TRY(rank_tokens(trainer, &ranked));
		const size_t count = token_count(&trainer->set);
		while (dropped < MIN(ranked, (size_t)DROPPED_AT_ONCE) &&
		       (count - dropped > BYTE_VALUES ||
			trainer->ranking[dropped].key <= TOKEN_SIZE_MAX))
			trainer->set.tokens[trainer->ranking[dropped++].value].size = 0;
		if (!dropped)
			return NULL;
		TRY(spell_sample(trainer));
	}
}

static void copy_to_byte_codes(const struct token_set *trained, struct token_set *set)
{
	*set = (struct token_set){ 0 };
	memcpy(set->tokens, trained->tokens, BYTE_VALUES * sizeof(*set->tokens));
	for (size_t code = BYTE_VALUES; code < TOKENS_MAX; code++)
		if (trained->tokens[code].size)
			add_token(set, &trained->tokens[code]);
}

struct error *tokens_train(const struct pool *strings, struct span required, struct token_set *set)
{
	AUTO(trainer) *trainer = NULL;
	TRY(ALLOCATE(trainer, 1));
	for (size_t byte = 0; byte < BYTE_VALUES; byte++)
		trainer->set.tokens[byte].bytes[0] = (char)byte;
	add_single_bytes(&trainer->set, required);
	for (size_t i = 0; i < strings->count; i++) {
		add_single_bytes(&trainer->set, pool_get(strings, i));
		trainer->total_bytes += strings->strings[i].size;
	}
	TRY(take_sample(trainer, strings));
	TRY(spell_sample(trainer));

	uint64_t best_size = UINT64_MAX;
	for (size_t round = 0; round < ROUNDS; round++) {
		TRY(grow(trainer));
		TRY(shrink(trainer));
		if (estimated_size(trainer) < best_size) {
			best_size = estimated_size(trainer);
			copy_to_byte_codes(&trainer->set, set);
		}
	}
	return NULL;
}
