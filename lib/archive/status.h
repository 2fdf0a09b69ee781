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
		SPAN_CONSTANT("ok"),        SPAN_CONSTANT("unverified"), SPAN_CONSTANT("guessed"),
		SPAN_CONSTANT("no-symbol"), SPAN_CONSTANT("no-object"),  SPAN_CONSTANT("mismatch"),
		SPAN_CONSTANT("hidden"),
	};
	return names[status];
}

// Of a search for a file: whether it gave one.
static inline bool status_is_found(enum status status)
{
	return status <= STATUS_UNVERIFIED;
}
