// Chooses the tokens that spell a pool's strings in the fewest bytes, their own text included.
#pragma once

#include "fold/pool.h"
#include "fold/tokens.h"

// The longest string that can be spelt.
enum { SPELLING_LIMIT = 0x3fff };

// Each byte of the strings, and of `required`, gets a token. Only the first BYTE_VALUES codes are
// used.
struct error *tokens_train(const struct pool *strings, struct span required, struct token_set *set);
