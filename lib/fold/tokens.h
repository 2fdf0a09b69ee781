// A set of tokens, and the shortest way to spell a string with them.
#pragma once

#include "fold/pool.h"

enum {
	// A set is allowed to outgrow the byte codes while it is being trained.
	TOKENS_MAX = 320,
	TOKEN_SIZE_MAX = 128,
};

struct token {
	uint8_t size; // 0 in a free place
	char bytes[TOKEN_SIZE_MAX];
};

// A byte that occurs in the strings is the token with its own value as its code.
struct token_set {
	struct token tokens[TOKENS_MAX];
};

static inline struct span token_span(const struct token *token)
{
	return (struct span){ token->bytes, token->size };
}

// An Aho-Corasick automaton over a set. All-zero at first; it can be built again and again.
struct token_speller {
	const struct token_set *set;
	uint8_t classes[BYTE_VALUES];
	size_t class_count;
	uint16_t *next; // by state and class
	struct token_endings *endings; // by state
};

struct error *token_speller_build(struct token_speller *speller, const struct token_set *set);
void token_speller_deinit(struct token_speller *speller);

// Returns the codes for `text`, which end at work + text.size + 1; `work` has that much room.
// With `in_parts`, a token that is the whole text is not used.
const uint32_t *token_spell(const struct token_speller *speller, struct span text, bool in_parts,
			    uint32_t *work);
