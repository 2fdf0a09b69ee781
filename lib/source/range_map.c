#include "source/range_map.h"

#include "base/sort.h"

void range_map_deinit(struct range_map *map)
{
	free(map->added);
	ranges_deinit(&map->finished);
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

struct error *range_map_finish(struct range_map *map)
{
	AUTO_FREE struct sort_item *by_start = NULL;
	TRY(ALLOCATE(by_start, map->added_count));
	for (size_t i = 0; i < map->added_count; i++)
		by_start[i] = (struct sort_item){ map->added[i].start, i };
	TRY(sort_by_key(by_start, map->added_count));
	TRY(ranges_init(&map->finished, map->added_count));
	for (size_t i = 0; i < map->added_count; i++) {
		const uint32_t number = (uint32_t)by_start[i].value;
		const struct range range = map->added[number];
		ranges_advance(&map->finished, range.start);
		TRY(ranges_add(&map->finished, range.start,
			       (struct extent){ range.end, range.value, .priority = number }));
	}
	ranges_end_run(&map->finished);
	free(TAKE(map->added));
	return NULL;
}

uint32_t range_map_find(const struct range_map *map, uint64_t address)
{
	const struct ranges *ranges = &map->finished;
	const size_t range = ranges_find(ranges, 0, ranges->count, address);
	return range < ranges->count ? ranges->owners[range] : RANGE_ABSENT;
}
