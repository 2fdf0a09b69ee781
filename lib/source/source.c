#include "source/source.h"

#include <dwarf.h>

#include "source/aranges.h"
#include "source/inlines.h"
#include "source/lines.h"

// A compilation unit, indexed when an address first falls in it.
struct unit {
	Dwarf_Off offset;
	pthread_mutex_t lock; // for all that follows
	bool is_indexed;
	struct error *damage;
	struct line_header header;
	struct line_table lines;
	struct inline_table inlines;
	struct arena paths;
};

struct source_map {
	struct debug_file file;
	bool wants_inlines;
	struct unit *units;
	size_t unit_count, unit_capacity;
	struct range_map unit_at;
};

void source_frames_deinit(struct source_frames *frames)
{
	free(frames->items);
}

static struct error *add_unit(struct source_map *map, const struct aranges *aranges, Dwarf_Die *die,
			      uint64_t *ranges_read)
{
	TRY(GROW(map->units, map->unit_capacity, map->unit_count + 1));
	map->units[map->unit_count] =
		(struct unit){ .offset = dwarf_dieoffset(die), .lock = PTHREAD_MUTEX_INITIALIZER };
	const uint32_t number = (uint32_t)map->unit_count++;
	const size_t count_before = map->unit_at.added_count;
	TRY(aranges_add(aranges, die, number, &map->unit_at));
	if (map->unit_at.added_count > count_before)
		return NULL;
	return debug_file_add_ranges(&map->file, die, number, &map->unit_at, ranges_read);
}

static struct error *list_units(struct source_map *map, Dwarf *dwarf)
{
	CLEANUP(aranges_deinit) struct aranges aranges = { 0 };
	TRY(aranges_init(&aranges, &map->file));
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;
	uint8_t type;
	uint64_t ranges_read = 0;
	int outcome;
	// Asking for the sub-entry as well would make libdw open a skeleton's .dwo file.
	while ((outcome = dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, NULL)) == 0)
		if (type == DW_UT_compile || type == DW_UT_skeleton)
			TRY(add_unit(map, &aranges, &die, &ranges_read));
	if (outcome < 0)
		return libdw_error();
	// Several units describe an inline function's one copy. The linker kept that of the first.
	range_map_reverse(&map->unit_at);
	return range_map_finish(&map->unit_at);
}

struct error *source_map_create(const struct object *debug, const struct source_options *options,
				struct source_map **map)
{
	AUTO(source_map) *created = NULL;
	TRY(ALLOCATE(created, 1));
	created->wants_inlines = options->inlines;
	TRY(error_wrap(debug_file_init(&created->file, object_headers(debug), options), "DWARF"));
	if (created->file.reader_count)
		TRY(error_wrap(list_units(created, created->file.readers[0].main), ".debug_info"));
	*map = TAKE(created);
	return NULL;
}

void source_map_destroy(struct source_map *map)
{
	for (size_t i = 0; i < map->unit_count; i++) {
		struct unit *unit = &map->units[i];
		error_destroy(unit->damage);
		line_header_deinit(&unit->header);
		line_table_deinit(&unit->lines);
		inline_table_deinit(&unit->inlines);
		arena_deinit(&unit->paths);
	}
	free(map->units);
	range_map_deinit(&map->unit_at);
	debug_file_deinit(&map->file);
	free(map);
}

static struct error *index_lines(const struct debug_file *file, const struct debug_reader *reader,
				 Dwarf_Die *die, struct unit *unit)
{
	Dwarf_Attribute attribute;
	Dwarf_Word offset;
	if (!dwarf_attr(die, DW_AT_stmt_list, &attribute))
		return NULL;
	if (dwarf_formudata(&attribute, &offset) != 0)
		return libdw_error();
	unit->header.build_directory =
		span_of(debug_reader_string(reader, dwarf_attr(die, DW_AT_comp_dir, &attribute)));
	TRY(line_header_init(&unit->header, file, offset));
	return line_table_init(&unit->lines, &unit->header, file);
}

static struct error *index_unit(struct source_map *map, struct unit *unit)
{
	CLEANUP(debug_reader_return) struct debug_reader *reader = debug_file_borrow(&map->file);
	Dwarf_Die die;
	if (!dwarf_offdie(reader->main, unit->offset, &die))
		return libdw_error();
	TRY(error_wrap(index_lines(&map->file, reader, &die, unit), ".debug_line"));
	return map->wants_inlines ? inline_table_init(&unit->inlines, &map->file, reader, &die) :
				    NULL;
}

static struct error *set_frame(struct unit *unit, uint32_t file, uint32_t line,
			       struct source_frame *frame)
{
	TRY(line_header_path(&unit->header, file, &unit->paths, &frame->path));
	frame->line = frame->path.size ? line : 0;
	return NULL;
}

static struct error *blank_frames(struct source_frames *frames, size_t count)
{
	TRY(GROW(frames->items, frames->capacity, count));
	for (frames->count = 0; frames->count < count;)
		frames->items[frames->count++] = (struct source_frame){ SPAN(""), SPAN(""), 0 };
	return NULL;
}

static struct error *find_in_unit(struct unit *unit, uint64_t address, struct source_frames *frames)
{
	const struct inlined_call *calls = unit->inlines.calls;
	const uint32_t innermost = range_map_find(&unit->inlines.innermost_at, address);
	size_t depth = 0;
	for (uint32_t call = innermost; call != RANGE_ABSENT; call = calls[call].caller)
		depth++;
	TRY(blank_frames(frames, depth + 1));

	struct source_frame *frame = &frames->items[depth];
	uint32_t file, line;
	if (line_table_find(&unit->lines, address, &file, &line))
		TRY(set_frame(unit, file, line, frame));
	for (uint32_t call = innermost; call != RANGE_ABSENT; call = calls[call].caller) {
		frame->function = span_of(calls[call].function);
		TRY(set_frame(unit, calls[call].file, calls[call].line, --frame));
	}
	return NULL;
}

struct error *source_map_find(struct source_map *map, struct span section, uint64_t address,
			      struct source_frames *frames)
{
	TRY(blank_frames(frames, 1));
	if (!debug_file_place(&map->file, section, &address))
		return NULL;
	const uint32_t number = range_map_find(&map->unit_at, address);
	if (number == RANGE_ABSENT)
		return NULL;

	struct unit *unit = &map->units[number];
	pthread_mutex_lock(&unit->lock);
	if (!unit->is_indexed)
		unit->damage = index_unit(map, unit);
	unit->is_indexed = true;
	struct error *err = unit->damage ?
				    error_create("damaged DWARF in the unit at %#" PRIx64 ": %s",
						 unit->offset, error_message(unit->damage)) :
				    find_in_unit(unit, address, frames);
	pthread_mutex_unlock(&unit->lock);
	return err;
}
