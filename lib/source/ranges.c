#include "source/ranges.h"

#include "base/memory.h"

void range_map_deinit(struct range_map *map)
{
	free(map->added);
	free(map->steps);
	*map = (struct range_map){ 0 };
}

struct error *range_map_add(struct range_map *map, uint64_t start, uint64_t end, uint32_t value)
{
	if (start >= end)
		return NULL;
	TRY(GROW(map->added, map->added_capacity, map->added_count + 1));
	map->added[map->added_count++] = (struct range){ start, end, value };
	return NULL;
}

void range_map_reverse(struct range_map *map)
{
	for (size_t low = 0, high = map->added_count; low + 1 < high;) {
		const struct range swapped = map->added[low];
		map->added[low++] = map->added[--high];
		map->added[high] = swapped;
	}
}

// Makes a step of each distinct bound, and turns the ranges' addresses into step numbers.
static struct error *cut_into_steps(struct range_map *map)
{
	const size_t bound_count = 2 * map->added_count;
	TRY(ALLOCATE(map->steps, bound_count));
	for (size_t i = 0; i < bound_count; i++) {
		const struct range *range = &map->added[i / 2];
		map->steps[i] = (struct sort_item){ i % 2 ? range->end : range->start, i };
	}
	TRY(sort_by_key(map->steps, bound_count));
	for (size_t i = 0; i < bound_count; i++) {
		const struct sort_item bound = map->steps[i];
		if (i == 0 || bound.key != map->steps[map->step_count - 1].key)
			map->steps[map->step_count++] =
				(struct sort_item){ bound.key, RANGE_ABSENT };
		struct range *range = &map->added[bound.value / 2];
		*(bound.value % 2 ? &range->end : &range->start) = map->step_count - 1;
	}
	return NULL;
}

// `skips` has, for a step that is taken, a distance that passes over taken steps only. Shortening
// the paths keeps the whole job near linear however deeply ranges nest.
static size_t next_free(size_t *skips, size_t step)
{
	while (skips[step]) {
		skips[step] += skips[step + skips[step]];
		step += skips[step];
	}
	return step;
}

struct error *range_map_finish(struct range_map *map)
{
	TRY(cut_into_steps(map));
	AUTO_FREE size_t *skips = NULL;
	TRY(ALLOCATE(skips, map->step_count));
	while (map->added_count) {
		const struct range range = map->added[--map->added_count];
		for (size_t step = (size_t)range.start;
		     (step = next_free(skips, step)) < range.end;) {
			map->steps[step].value = range.value;
			skips[step] = 1;
		}
	}
	free(TAKE(map->added));
	return NULL;
}

uint32_t range_map_find(const struct range_map *map, uint64_t address)
{
	const struct sort_item *step = last_at_or_below(map->steps, map->step_count, address);
	return step ? (uint32_t)step->value : RANGE_ABSENT;
}
