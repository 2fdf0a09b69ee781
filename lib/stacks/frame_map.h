// What each row of a call tree has become, so that its children can find it. Frames are numbered
// from 1 without gaps, unless some were filtered out. An all-zero map is empty.
#pragma once

#include "base/dict.h"

struct frame_map {
	uint32_t *consecutive;
	size_t count, capacity;
	struct dict others;
};

void frame_map_deinit(struct frame_map *map);

// Call first for each row, since frame 1 starts a new tree. Gives its parent's value, or 0 at a
// root.
struct error *frame_map_enter(struct frame_map *map, uint64_t frame, uint64_t parent,
			      uint32_t *value);
// `value` is not 0.
struct error *frame_map_add(struct frame_map *map, uint64_t frame, uint32_t value);
