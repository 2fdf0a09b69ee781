#include "base/budget.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/number.h"

struct error *unpack_budget_init(struct unpack_budget *budget)
{
	*budget = (struct unpack_budget){ .limit = UINT64_C(16) << 30 };
	const char *limit = getenv("SYMPIPE_UNPACK_LIMIT");
	if (limit && !parse_decimal(span_of(limit), &budget->limit))
		return error_create("SYMPIPE_UNPACK_LIMIT: '%s' is not a number of bytes", limit);
	return NULL;
}

struct error *unpack_budget_spend(struct unpack_budget *budget, uint64_t bytes)
{
	if (bytes > budget->limit - budget->spent)
		return error_create("unpacks to more than the limit of %" PRIu64
				    " bytes; SYMPIPE_UNPACK_LIMIT sets another",
				    budget->limit);
	budget->spent += bytes;
	return NULL;
}
