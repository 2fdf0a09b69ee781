#include "samples/maps.h"

struct address_space {
	size_t users;
	struct mapping *mappings; // ascending, without overlap
	size_t count, capacity;
};

struct address_space *address_space_share(struct address_space *space)
{
	if (space)
		space->users++;
	return space;
}

void address_space_drop(struct address_space **space)
{
	if (*space && --(*space)->users == 0) {
		free((*space)->mappings);
		free(*space);
	}
	*space = NULL;
}

static struct error *make_private(struct address_space **space)
{
	if (*space && (*space)->users == 1)
		return NULL;
	CLEANUP(address_space_drop) struct address_space *copy = NULL;
	TRY(ALLOCATE(copy, 1));
	copy->users = 1;
	if (*space && (*space)->count) {
		copy->count = (*space)->count;
		TRY(GROW(copy->mappings, copy->capacity, copy->count));
		memcpy(copy->mappings, (*space)->mappings, copy->count * sizeof(*copy->mappings));
	}
	address_space_drop(space);
	*space = TAKE(copy);
	return NULL;
}

static size_t first_ending_above(const struct address_space *space, uint64_t address)
{
	if (!space || !space->count)
		return 0;
	size_t low = 0;
	for (size_t left = space->count; left > 1; left -= left / 2)
		low += space->mappings[low + left / 2].end <= address ? left / 2 : 0;
	return low + (space->mappings[low].end <= address);
}

struct error *address_space_map(struct address_space **shared, struct mapping mapping)
{
	if (mapping.start >= mapping.end)
		return NULL;
	TRY(make_private(shared));
	struct address_space *space = *shared;
	TRY(GROW(space->mappings, space->capacity, space->count + 2));
	struct mapping *all = space->mappings;
	const size_t first = first_ending_above(space, mapping.start);
	size_t limit = first;
	while (limit < space->count && all[limit].start < mapping.end)
		limit++;

	// What sticks out on either side stays.
	struct mapping pieces[3];
	size_t count = 0;
	if (first < limit && all[first].start < mapping.start) {
		pieces[count] = all[first];
		pieces[count++].end = mapping.start;
	}
	if (mapping.object)
		pieces[count++] = mapping;
	if (first < limit && all[limit - 1].end > mapping.end) {
		pieces[count] = all[limit - 1];
		pieces[count++].start = mapping.end;
	}
	memmove(all + first + count, all + limit, (space->count - limit) * sizeof(*all));
	memcpy(all + first, pieces, count * sizeof(*all));
	space->count = space->count - (limit - first) + count;
	return NULL;
}

const struct mapping *address_space_find(const struct address_space *space, uint64_t address)
{
	const size_t i = first_ending_above(space, address);
	return space && i < space->count && space->mappings[i].start <= address ?
		       &space->mappings[i] :
		       NULL;
}

uint64_t address_space_next_start(const struct address_space *space, uint64_t address)
{
	for (size_t i = first_ending_above(space, address); space && i < space->count; i++)
		if (space->mappings[i].start > address)
			return space->mappings[i].start;
	return UINT64_MAX;
}
