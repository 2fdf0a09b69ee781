#include "stacks/frame_map.h"

#include <inttypes.h>

#include "base/memory.h"

void frame_map_deinit(struct frame_map *map)
{
	free(map->consecutive);
	dict_deinit(&map->others);
}

// 0 if the frame is unknown.
static uint32_t find(const struct frame_map *map, uint64_t frame)
{
	if (frame - 1 < map->count)
		return map->consecutive[frame - 1];
	const uint32_t entry = dict_find(&map->others, SPAN_OF_VALUE(frame));
	return entry == DICT_ABSENT ? 0 : *(uint32_t *)dict_value(&map->others, entry);
}

struct error *frame_map_enter(struct frame_map *map, uint64_t frame, uint64_t parent,
			      uint32_t *value)
{
	if (frame == 1) {
		map->count = 0;
		dict_deinit(&map->others);
	}
	*value = parent ? find(map, parent) : 0;
	if (*value || !parent)
		return NULL;
	return error_create("unknown parent %" PRIu64 "; parents come before their children, "
			    "so do not sort a call tree or drop its rows",
			    parent);
}

struct error *frame_map_add(struct frame_map *map, uint64_t frame, uint32_t value)
{
	if (frame == map->count + 1 && !map->others.count) {
		TRY(GROW(map->consecutive, map->capacity, map->count + 1));
		map->consecutive[map->count++] = value;
		return NULL;
	}
	if (find(map, frame))
		return error_create("frame %" PRIu64 " comes twice in one tree", frame);
	map->others.value_size = sizeof(value);
	uint32_t entry;
	TRY(dict_add(&map->others, SPAN_OF_VALUE(frame), &entry, NULL));
	*(uint32_t *)dict_value(&map->others, entry) = value;
	return NULL;
}
