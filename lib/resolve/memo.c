#include "resolve/memo.h"

#include "base/hash.h"
#include "base/memory.h"

// Not a dict: a newer place simply takes an older one's slot, and a hit costs two cache lines less.
enum { SLOT_COUNT = 1 << 14, TEXT_LIMIT = 2 << 20 };

// A miss is slower than having no memo, so one that keeps missing every sixth row takes a rest.
enum { HITS_PER_MISS = 5, MISSES_FORGIVEN = SLOT_COUNT / 2, ROWS_OF_REST = 16 * SLOT_COUNT };

// The key and then the fields are at `offset` in the texts.
struct memo_slot {
	uint32_t hash, offset;
	uint16_t key_size, fields_size;
};

void memo_deinit(struct memo *memo)
{
	free(memo->slots);
	buffer_deinit(&memo->texts);
}

static void count_miss(struct memo *memo)
{
	memo->debt += HITS_PER_MISS;
	if (memo->debt < HITS_PER_MISS * MISSES_FORGIVEN)
		return;
	memo->debt = 0;
	memo->rest_left = ROWS_OF_REST;
}

struct span memo_find(struct memo *memo, const struct place_columns *columns,
		      const struct table_row *row)
{
	memo->missed = NULL;
	if (memo->rest_left) {
		memo->rest_left--;
		return SPAN("");
	}
	const struct span caller = table_field(row, columns->caller);
	const bool is_caller = span_is(caller, "1");
	// Without frame pointers, a third of all frames can be stray words that never come again.
	if (!table_field(row, columns->object).size ||
	    (!memo->slots && ALLOCATE(memo->slots, SLOT_COUNT)) ||
	    (caller.size && !is_caller && !span_is(caller, "0")))
		return SPAN("");

	// A return address differs in the hash's lowest bit alone, which also chooses its slot.
	const struct span key = span_between(table_field(row, columns->first).data,
					     span_end(table_field(row, columns->last)));
	const uint32_t hash = (uint32_t)hash_span(key) ^ is_caller;
	struct memo_slot *slot = &memo->slots[hash % SLOT_COUNT];
	if (slot->hash == hash && slot->fields_size) {
		const struct span kept_key = { memo->texts.data + slot->offset, slot->key_size };
		if (span_equal(kept_key, key)) {
			memo->debt -= memo->debt > 0;
			return (struct span){ span_end(kept_key), slot->fields_size };
		}
	}
	count_miss(memo);
	memo->missed = slot;
	memo->missed_key = key;
	memo->missed_hash = hash;
	return SPAN("");
}

void memo_keep(struct memo *memo, struct span fields)
{
	const struct span key = memo->missed_key;
	if (!memo->missed || key.size + fields.size > UINT16_MAX)
		return;
	if (memo->texts.size + key.size + fields.size >= TEXT_LIMIT) {
		memset(memo->slots, 0, SLOT_COUNT * sizeof(*memo->slots));
		memo->texts.size = 0;
	}
	const size_t offset = memo->texts.size;
	buffer_put(&memo->texts, key);
	buffer_put(&memo->texts, fields);
	if (!memo->texts.failed)
		*memo->missed = (struct memo_slot){ memo->missed_hash, (uint32_t)offset,
						    (uint16_t)key.size, (uint16_t)fields.size };
}
