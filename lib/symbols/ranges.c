#include "symbols/ranges.h"

struct error *ranges_init(struct ranges *ranges, size_t extent_count)
{
	*ranges = (struct ranges){ 0 };
	// A range starts only where an extent starts or ends.
	TRY(ALLOCATE_UNSET(ranges->starts, extent_count * 2));
	return ALLOCATE_UNSET(ranges->owners, extent_count * 2);
}

void ranges_deinit(struct ranges *ranges)
{
	free(ranges->starts);
	free(ranges->owners);
	free(ranges->open);
	free(ranges->guide);
}

static void remove_top(struct ranges *ranges)
{
	struct extent *heap = ranges->open;
	const struct extent last = heap[--ranges->open_count];
	size_t place = 0;
	for (size_t child; (child = place * 2 + 1) < ranges->open_count; place = child) {
		if (child + 1 < ranges->open_count &&
		    heap[child + 1].priority > heap[child].priority)
			child++;
		if (heap[child].priority <= last.priority)
			break;
		heap[place] = heap[child];
	}
	heap[place] = last;
}

bool ranges_advance(struct ranges *ranges, uint64_t address)
{
	while (ranges->open_count && ranges->open[0].end <= address) {
		const uint64_t end = ranges->open[0].end;
		while (ranges->open_count && ranges->open[0].end <= end)
			remove_top(ranges);
		ranges_show(ranges, end, ranges->open_count ? ranges->open[0].owner : NO_OWNER);
	}
	return ranges->open_count > 0;
}

struct error *ranges_add(struct ranges *ranges, uint64_t start, struct extent extent)
{
	if (extent.end <= start)
		return NULL;
	TRY(GROW(ranges->open, ranges->open_capacity, ranges->open_count + 1));
	struct extent *heap = ranges->open;
	size_t place = ranges->open_count++;
	for (; place && heap[(place - 1) / 2].priority < extent.priority; place = (place - 1) / 2)
		heap[place] = heap[(place - 1) / 2];
	heap[place] = extent;
	if (place == 0)
		ranges_show(ranges, start, extent.owner);
	return NULL;
}

size_t ranges_end_run(struct ranges *ranges)
{
	ranges_advance(ranges, UINT64_MAX);
	return ranges->run_start = ranges->count;
}

struct error *ranges_add_guide(struct ranges *ranges)
{
	if (!ranges->count || ranges->count > UINT32_MAX)
		return NULL;
	const uint64_t *starts = ranges->starts;
	const uint64_t reach = starts[ranges->count - 1] - starts[0];
	while (ranges->step_bits < 63 && reach >> ranges->step_bits > ranges->count / 4)
		ranges->step_bits++;
	ranges->step_count = (size_t)(reach >> ranges->step_bits) + 1;
	TRY(ALLOCATE(ranges->guide, ranges->step_count + 1));
	for (size_t i = 0; i < ranges->count; i++)
		ranges->guide[((starts[i] - starts[0]) >> ranges->step_bits) + 1] = (uint32_t)i;
	for (size_t step = 1; step <= ranges->step_count; step++)
		ranges->guide[step] = MAX(ranges->guide[step], ranges->guide[step - 1]);
	return NULL;
}

size_t ranges_find(const struct ranges *ranges, size_t first, size_t limit, uint64_t address)
{
	if (first == limit || address < ranges->starts[first])
		return limit;
	size_t left = limit - first;
	if (ranges->guide) {
		const uint64_t step = MIN((address - ranges->starts[0]) >> ranges->step_bits,
					  ranges->step_count - 1);
		first = ranges->guide[step];
		left = ranges->guide[step + 1] - first + 1;
		__builtin_prefetch(&ranges->owners[first]);
	}
	for (; left > 1; left -= left / 2)
		first += ranges->starts[first + left / 2] <= address ? left / 2 : 0;
	return ranges->owners[first] == NO_OWNER ? limit : first;
}
