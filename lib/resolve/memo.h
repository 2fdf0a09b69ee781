// The fields lately written for each place. Samples come back to the same few thousand, and a row's
// text for one can be recognised without being parsed.
#pragma once

#include "base/buffer.h"
#include "resolve/columns.h"
#include "table/row.h"

// One for each thread. An all-zero one is empty.
struct memo {
	struct memo_slot *slots;
	struct buffer texts;
	uint32_t debt; // grows with each miss, and shrinks with each hit
	uint32_t rest_left; // in rows
	// Where memo_keep() puts its fields.
	struct memo_slot *missed;
	struct span missed_key;
	uint32_t missed_hash;
};

void memo_deinit(struct memo *memo);
// Empty if this place is not remembered.
struct span memo_find(struct memo *memo, const struct place_columns *columns,
		      const struct table_row *row);
// For the row that was just not found. It may as well do nothing, so it cannot fail.
void memo_keep(struct memo *memo, struct span fields);
