#include "samples/maps.h"

// The mappings ascend without overlap. The free room lies between `low` and `high`, where the
// latest one went: the next is mostly its neighbour, above or below, and then nothing has to move.
struct address_space {
	size_t users;
	size_t low, high, capacity;
	struct mapping mappings[];
};

// A new mapping can split an old one in two.
enum { ROOM_NEEDED = 2 };

struct address_space *address_space_share(struct address_space *space)
{
	if (space)
		space->users++;
	return space;
}

void address_space_drop(struct address_space **space)
{
	if (*space && --(*space)->users == 0)
		free(*space);
	*space = NULL;
}

static struct error *make_private_with_room(struct address_space **space)
{
	static const struct address_space empty = { 0 };
	const struct address_space *old = *space ? *space : &empty;
	if (old->users == 1 && old->high - old->low >= ROOM_NEEDED)
		return NULL;
	const size_t above = old->capacity - old->high, count = old->low + above;
	const size_t capacity = count + count / 4 + 4 * (size_t)ROOM_NEEDED;
	struct address_space *copy = malloc(sizeof(*copy) + capacity * sizeof(*copy->mappings));
	if (!copy)
		return error_no_memory();
	*copy = (struct address_space){ 1, old->low, capacity - above, capacity };
	memcpy(copy->mappings, old->mappings, old->low * sizeof(*old->mappings));
	memcpy(copy->mappings + copy->high, old->mappings + old->high,
	       above * sizeof(*old->mappings));
	address_space_drop(space);
	*space = copy;
	return NULL;
}

// NULL if there is none.
static const struct mapping *first_ending_above(const struct address_space *space, uint64_t address)
{
	if (!space)
		return NULL;
	const bool is_low = space->low && address < space->mappings[space->low - 1].end;
	const struct mapping *first = space->mappings + (is_low ? 0 : space->high);
	size_t left = is_low ? space->low : space->capacity - space->high;
	if (!left || first[left - 1].end <= address)
		return NULL;
	for (; left > 1; left -= left / 2)
		first += first[left / 2 - 1].end <= address ? left / 2 : 0;
	return first;
}

// Afterwards the mappings below the room are those that end by `address`.
static void move_room(struct address_space *space, uint64_t address)
{
	struct mapping *all = space->mappings;
	while (space->low && all[space->low - 1].end > address)
		all[--space->high] = all[--space->low];
	while (space->high < space->capacity && all[space->high].end <= address)
		all[space->low++] = all[space->high++];
}

struct error *address_space_map(struct address_space **shared, struct mapping mapping)
{
	if (mapping.start >= mapping.end)
		return NULL;
	TRY(make_private_with_room(shared));
	struct address_space *space = *shared;
	struct mapping *all = space->mappings;
	move_room(space, mapping.start);

	// What sticks out on either side stays.
	if (space->high < space->capacity && all[space->high].start < mapping.start) {
		all[space->low] = all[space->high];
		all[space->low++].end = mapping.start;
	}
	while (space->high < space->capacity && all[space->high].end <= mapping.end)
		space->high++;
	if (space->high < space->capacity)
		all[space->high].start = MAX(all[space->high].start, mapping.end);
	if (mapping.object)
		all[space->low++] = mapping;
	return NULL;
}

const struct mapping *address_space_find(const struct address_space *space, uint64_t address)
{
	const struct mapping *mapping = first_ending_above(space, address);
	return mapping && mapping->start <= address ? mapping : NULL;
}

uint64_t address_space_next_start(const struct address_space *space, uint64_t address)
{
	const struct mapping *next = first_ending_above(space, address);
	if (next && next->start <= address)
		next = first_ending_above(space, next->end);
	return next ? next->start : UINT64_MAX;
}
