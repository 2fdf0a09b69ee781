#include "fold/tokens.h"

#include "base/memory.h"

// More tokens of several bytes than this hardly ever end at one place; the longest are kept.
enum { ENDINGS = 3 };

// A step of a spelling is one word: the tokens so far, then the last one's size and code. The
// smallest word is the best step.
enum { CODE_BITS = 9, SIZE_BITS = 8, COUNT_SHIFT = CODE_BITS + SIZE_BITS };
enum { CODE_MASK = (1 << CODE_BITS) - 1, SIZE_MASK = (1 << SIZE_BITS) - 1 };
enum { ONE_MORE = 1 << COUNT_SHIFT, LAST_TOKEN_MASK = ONE_MORE - 1 };
_Static_assert(TOKENS_MAX <= 1 << CODE_BITS, "a code fits its bits");
_Static_assert(TOKENS_MAX *TOKEN_SIZE_MAX < UINT16_MAX, "a state fits 16 bits");

// The tokens that end at a state, longest first. The single byte fills the places left.
struct token_endings {
	uint32_t steps[ENDINGS];
};

static uint32_t step_of(size_t size, size_t code)
{
	return (uint32_t)((SIZE_MASK - size) << CODE_BITS | code);
}

static size_t step_size(uint32_t step)
{
	return SIZE_MASK - (step >> CODE_BITS & SIZE_MASK);
}

void token_speller_deinit(struct token_speller *speller)
{
	free(speller->next);
	free(speller->endings);
	*speller = (struct token_speller){ 0 };
}

static uint16_t *next_state(const struct token_speller *speller, size_t state, char byte)
{
	return &speller->next[state * speller->class_count + speller->classes[(uint8_t)byte]];
}

static void insert_token(struct token_speller *speller, size_t code, uint16_t *state_count)
{
	const struct token *token = &speller->set->tokens[code];
	uint16_t state = 0;
	for (size_t i = 0; i < token->size; i++) {
		uint16_t *next = next_state(speller, state, token->bytes[i]);
		if (!*next)
			*next = (*state_count)++;
		state = *next;
	}
	for (size_t i = 0; i < (token->size == 1 ? ENDINGS : 1); i++)
		speller->endings[state].steps[i] = step_of(token->size, code);
}

// `shorter` belongs to the longest proper ending of this state's text that is a state too.
static void inherit_endings(struct token_endings *endings, const struct token_endings *shorter)
{
	const size_t own = endings->steps[0] != 0;
	memcpy(endings->steps + own, shorter->steps, (ENDINGS - own) * sizeof(*endings->steps));
}

// Turns the trie into an automaton, breadth first.
static struct error *link_states(struct token_speller *speller, size_t state_count)
{
	AUTO_FREE struct visit {
		uint16_t state, shorter;
	} *queue = NULL;
	TRY(ALLOCATE(queue, state_count));
	for (size_t done = 0, queued = 1; done < queued; done++) {
		uint16_t *next = &speller->next[queue[done].state * speller->class_count];
		const uint16_t *fallback =
			&speller->next[queue[done].shorter * speller->class_count];
		for (size_t class = 0; class < speller->class_count; class ++) {
			if (!next[class]) {
				next[class] = fallback[class];
				continue;
			}
			queue[queued++] = (struct visit){ next[class], done ? fallback[class] : 0 };
			if (done)
				inherit_endings(&speller->endings[next[class]],
						&speller->endings[fallback[class]]);
		}
	}
	return NULL;
}

struct error *token_speller_build(struct token_speller *speller, const struct token_set *set)
{
	token_speller_deinit(speller);
	speller->set = set;
	size_t most_states = 1;
	for (size_t code = 0; code < TOKENS_MAX; code++) {
		most_states += set->tokens[code].size;
		if (set->tokens[code].size == 1)
			speller->classes[code] = (uint8_t)speller->class_count++;
	}
	TRY(ALLOCATE(speller->next, most_states * speller->class_count));
	TRY(ALLOCATE(speller->endings, most_states));
	uint16_t state_count = 1;
	for (size_t code = 0; code < TOKENS_MAX; code++)
		if (set->tokens[code].size)
			insert_token(speller, code, &state_count);
	return link_states(speller, state_count);
}

static uint32_t extend(uint32_t before, uint32_t step)
{
	return (before & ~(uint32_t)LAST_TOKEN_MASK) + ONE_MORE + step;
}

const uint32_t *token_spell(const struct token_speller *speller, struct span text, bool in_parts,
			    uint32_t *work)
{
	const size_t too_long = in_parts ? text.size : SIZE_MAX;
	uint32_t best = work[0] = 0;
	for (size_t end = 1, state = 0; end <= text.size; end++) {
		state = *next_state(speller, state, text.data[end - 1]);
		best = extend(best, step_of(1, (uint8_t)text.data[end - 1]));
		const uint32_t *steps = speller->endings[state].steps;
#pragma GCC unroll 3
		for (size_t i = 0; i < ENDINGS; i++) {
			const size_t size = step_size(steps[i]);
			const uint32_t other = extend(work[end - size], steps[i]);
			if (size != too_long)
				best = MIN(best, other);
		}
		work[end] = best;
	}
	// Walking back, each code lands on a step that has been read.
	uint32_t *codes = work + text.size + 1;
	for (size_t end = text.size; end;) {
		const uint32_t step = work[end];
		*--codes = step & CODE_MASK;
		end -= step_size(step);
	}
	return codes;
}
