// Multikey quicksort (Bentley and Sedgewick) on seven bytes at a time. No byte is compared again
// once it is known to be shared, so the cost is n log n plus the length of the shared endings.
#include "fold/tail_sort.h"

#include "base/bytes.h"
#include "base/hash.h"
#include "base/memory.h"

// A key is KEY_BYTES of text, the last one highest, and then how many bytes were left: up to
// KEY_BYTES, or MORE_LEFT. That tells a string's start from NULs within it.
enum { KEY_BYTES = 7, MORE_LEFT = 8, FEW_ITEMS = 12, PREFETCH_DISTANCE = 48 };
_Static_assert(POOL_FRONT_PADDING >= sizeof(uint64_t), "keys are loaded as whole words");

// Strings whose last `depth` bytes are the same, with the keys of what precedes those.
struct group {
	struct sort_item *items;
	size_t count;
	size_t depth;
};

static bool has_more(uint64_t key)
{
	return (key & 0xff) == MORE_LEFT;
}

bool tail_sort_may_fold(struct sort_item item)
{
	return !has_more(item.key);
}

static uint64_t word_before(const char *end)
{
	return load_u64(end - sizeof(uint64_t), ORDER_LITTLE);
}

static struct span unsorted_part(const struct pool *pool, struct sort_item item, size_t depth)
{
	const struct span text = pool_get(pool, (size_t)item.value);
	return (struct span){ text.data, text.size - depth };
}

// Says whether the keys differ.
static bool load_keys(const struct pool *pool, struct group group)
{
	uint64_t differences = 0;
	for (size_t i = 0; i < group.count; i++) {
		const struct span text = unsorted_part(pool, group.items[i], group.depth);
		// Small groups would otherwise wait for one cache line after another.
		__builtin_prefetch(span_end(text) - MIN(text.size, (size_t)PREFETCH_DISTANCE));
		const uint64_t kept = ~(UINT64_MAX >> 8 * MIN(text.size, (size_t)KEY_BYTES));
		group.items[i].key =
			(word_before(span_end(text)) & kept) | MIN(text.size, (size_t)MORE_LEFT);
		differences |= group.items[i].key ^ group.items[0].key;
	}
	return differences;
}

// How many more bytes all strings share, in whole words, leaving each at least one byte. Looking
// at most `limit` far bounds the work that one odd string can waste.
static size_t shared_ending(const struct pool *pool, struct group group, size_t limit)
{
	const struct span first = unsorted_part(pool, group.items[0], group.depth);
	limit = MIN(limit, first.size - 1);
	for (size_t i = 1; i < group.count && limit; i++) {
		const struct span text = unsorted_part(pool, group.items[i], group.depth);
		limit = MIN(limit, text.size - 1);
		size_t shared = 0;
		while (shared + sizeof(uint64_t) <= limit &&
		       word_before(span_end(text) - shared) ==
			       word_before(span_end(first) - shared))
			shared += sizeof(uint64_t);
		limit = shared;
	}
	return limit;
}

// Takes items of one key to where they differ. The result is empty if there is nothing to sort.
static struct group descend(const struct pool *pool, struct group group)
{
	for (size_t stride = 0; group.count > 1 && has_more(group.items[0].key);
	     stride = stride * 2 + 64) {
		group.depth += KEY_BYTES;
		group.depth += shared_ending(pool, group, stride);
		if (load_keys(pool, group))
			return group;
	}
	return (struct group){ 0 };
}

// Moves the keys below `bound` to the front, with no branch that depends on them.
static size_t partition(struct sort_item *items, size_t count, uint64_t bound)
{
	size_t below = 0;
#pragma GCC unroll 4
	for (size_t i = 0; i < count; i++) {
		const struct sort_item item = items[i];
		items[i] = items[below];
		items[below] = item;
		below += item.key < bound;
	}
	return below;
}

// The median of three scattered keys, so that no regular order of input is a bad one.
static uint64_t choose_pivot(struct group group)
{
	const uint64_t seed[] = { group.count, group.items[0].value };
	const uint64_t scatter = hash_span(SPAN_OF_VALUE(seed));
	uint64_t keys[3];
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		keys[i] = group.items[(scatter >> 16 * i & UINT32_MAX) * group.count >> 32].key;
	return MAX(MIN(keys[0], keys[1]), MIN(MAX(keys[0], keys[1]), keys[2]));
}

static struct group part_of(struct group group, size_t start, size_t end)
{
	return (struct group){ group.items + start, end - start, group.depth };
}

// Every part but the largest is sorted by recursion, which keeps the stack logarithmic.
static void sort_group(const struct pool *pool, struct group group);

static void keep_larger(const struct pool *pool, struct group *largest, struct group other)
{
	if (other.count > largest->count) {
		const struct group smaller = *largest;
		*largest = other;
		other = smaller;
	}
	if (other.count > 1)
		sort_group(pool, other);
}

static struct group split_many(const struct pool *pool, struct group group)
{
	const uint64_t pivot = choose_pivot(group);
	const size_t below = partition(group.items, group.count, pivot);
	// Equal keys are split off only once they are the smallest, which saves most second passes.
	const size_t above = below ? below : partition(group.items, group.count, pivot + 1);
	struct group largest = part_of(group, 0, below);
	keep_larger(pool, &largest, part_of(group, above, group.count));
	keep_larger(pool, &largest, descend(pool, part_of(group, below, above)));
	return largest;
}

static struct group split_few(const struct pool *pool, struct group group)
{
	// So few items are sorted in place, which cannot fail.
	error_destroy(sort_by_key(group.items, group.count));
	struct group largest = { 0 };
	for (size_t start = 0, end = 0; start < group.count; start = end) {
		while (end < group.count && group.items[end].key == group.items[start].key)
			end++;
		if (end - start > 1)
			keep_larger(pool, &largest, descend(pool, part_of(group, start, end)));
	}
	return largest;
}

static void sort_group(const struct pool *pool, struct group group)
{
	while (group.count > 1)
		group = group.count > FEW_ITEMS ? split_many(pool, group) : split_few(pool, group);
}

void tail_sort(const struct pool *pool, struct sort_item *items, size_t count)
{
	const struct group all = { items, count, 0 };
	load_keys(pool, all);
	sort_group(pool, all);
}
