// How far a name can be trusted, or why there is none.
#pragma once

#include "base/span.h"

enum status {
	STATUS_OK,
	STATUS_UNVERIFIED,
	STATUS_GUESSED,
	STATUS_NO_SYMBOL,
	STATUS_NO_OBJECT,
	STATUS_MISMATCH,
	STATUS_HIDDEN,
};

static inline struct span status_name(enum status status)
{
	static const struct span names[] = {
		{ "ok", 2 },        { "unverified", 10 }, { "guessed", 7 }, { "no-symbol", 9 },
		{ "no-object", 9 }, { "mismatch", 8 },    { "hidden", 6 },
	};
	return names[status];
}

// Of a search for a file: whether it gave one.
static inline bool status_is_found(enum status status)
{
	return status <= STATUS_UNVERIFIED;
}
