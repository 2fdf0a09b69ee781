// How much each function changed, greatest growth first within each event.
#pragma once

#include "diff/comparison.h"

struct change {
	const struct compared_function *function;
	// Its share's growth; or, if absolute, its period's growth as a share of the earlier total.
	// In hundredths of a percentage point, so that a threshold sees the figure that is printed.
	int64_t hundredths;
};

struct changes {
	const struct comparison *comparison;
	struct change *items;
	size_t count;
};

struct error *changes_init(struct changes *changes, const struct comparison *comparison,
			   bool absolute);
void changes_deinit(struct changes *changes);

void changes_put_table(const struct changes *changes, struct buffer *out);
// Warns of each busy function that grew by more than `points`. Returns whether any did.
bool changes_exceed(const struct changes *changes, double points, warning_fn *warn);
