// Section 6.1.2 of the DWARF 5 standard.
#include "source/aranges.h"

#include "source/encoding.h"

// Pairs of a start and a size.
struct set {
	struct span pairs;
	size_t address_size;
};

static struct error *read_set(struct cursor *section, uint64_t *unit, struct set *set)
{
	const size_t start = section->offset;
	size_t width;
	struct cursor cursor;
	uint16_t version;
	struct span sizes; // of an address and of a segment
	TRY(cursor_unit(section, &width, &cursor));
	TRY(cursor_u16(&cursor, &version));
	TRY(cursor_word(&cursor, width, unit));
	TRY(cursor_bytes(&cursor, 2, &sizes));
	set->address_size = (uint8_t)sizes.data[0];
	if (version != 2 || (set->address_size != 4 && set->address_size != 8) || sizes.data[1])
		return error_create("offset %zu: an unknown format", start);
	const size_t header_size = (size_t)align_up(cursor.offset - start, 2 * set->address_size);
	set->pairs = span_skip(cursor.bytes, start + header_size);
	return NULL;
}

struct error *aranges_init(struct aranges *aranges, const struct debug_file *file)
{
	*aranges = (struct aranges){ file, DICT_OF(struct set) };
	struct cursor section = { .bytes = file->aranges, .order = file->order };
	while (cursor_left(&section)) {
		uint64_t unit;
		struct set set;
		struct error *damage = read_set(&section, &unit, &set);
		if (damage) {
			error_destroy(damage);
			break;
		}
		uint32_t entry;
		bool added;
		TRY(dict_add(&aranges->sets, SPAN_OF_VALUE(unit), &entry, &added));
		// Of a unit that is listed twice, neither set tells all.
		*(struct set *)dict_value(&aranges->sets, entry) =
			added ? set : (struct set){ SPAN(""), set.address_size };
	}
	return NULL;
}

struct error *aranges_add(const struct aranges *aranges, Dwarf_Die *unit, uint32_t value,
			  struct range_map *map)
{
	const uint64_t offset = dwarf_dieoffset(unit) - dwarf_cuoffset(unit);
	const uint32_t entry = dict_find(&aranges->sets, SPAN_OF_VALUE(offset));
	if (entry == DICT_ABSENT)
		return NULL;
	const struct set *set = dict_value(&aranges->sets, entry);
	const size_t width = set->address_size;
	const enum byte_order order = aranges->file->order;
	// Two zeros should end the set, but a linker also leaves them for discarded code.
	for (struct span rest = set->pairs; rest.size >= 2 * width;
	     rest = span_skip(rest, 2 * width)) {
		const uint64_t start = load_word(rest.data, width, order);
		if (debug_file_has_code_at(aranges->file, start))
			TRY(range_map_add(map, start,
					  start + load_word(rest.data + width, width, order),
					  value));
	}
	return NULL;
}
