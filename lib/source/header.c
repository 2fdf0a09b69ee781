// Section 6.2.4 of the DWARF 5 standard, and of its forerunners.
#include "source/header.h"

#include <dwarf.h>
#include <limits.h>

#include "source/encoding.h"

struct header_reader {
	struct cursor cursor;
	const struct debug_file *file;
	size_t offset_size;
};

void line_header_deinit(struct line_header *header)
{
	free(header->directories.items);
	free(header->files.items);
}

static struct error *read_string(struct cursor *cursor, struct span *string)
{
	const struct span rest = span_head(span_skip(cursor->bytes, cursor->offset), PATH_MAX);
	const char *end = span_find(rest, '\0');
	if (!end)
		return error_create("offset %zu: a path does not end within %d bytes",
				    cursor->offset, PATH_MAX);
	*string = span_between(rest.data, end);
	return cursor_skip(cursor, string->size + 1);
}

static struct error *read_string_in(struct header_reader *reader, struct span section,
				    struct span *string)
{
	uint64_t offset;
	TRY(cursor_word(&reader->cursor, reader->offset_size, &offset));
	struct cursor strings = { .bytes = section };
	TRY(error_wrap(cursor_seek(&strings, offset), "its strings"));
	return error_wrap(read_string(&strings, string), "its strings");
}

// Sets the one of `string` and `number` that fits the form, if either does.
static struct error *read_form(struct header_reader *reader, uint64_t form, struct span *string,
			       uint64_t *number)
{
	struct cursor *cursor = &reader->cursor;
	struct span bytes;
	switch (form) {
	case DW_FORM_string:
		return read_string(cursor, string);
	case DW_FORM_line_strp:
		return read_string_in(reader, reader->file->line_strings, string);
	case DW_FORM_strp:
		return read_string_in(reader, reader->file->strings, string);
	case DW_FORM_udata:
		return cursor_uleb128(cursor, number);
	case DW_FORM_data1:
		TRY(cursor_bytes(cursor, 1, &bytes));
		*number = (uint8_t)bytes.data[0];
		return NULL;
	case DW_FORM_data2:
		TRY(cursor_bytes(cursor, 2, &bytes));
		*number = load_u16(bytes.data, cursor->order);
		return NULL;
	case DW_FORM_data4:
		return cursor_skip(cursor, 4);
	case DW_FORM_data8:
		return cursor_skip(cursor, 8);
	case DW_FORM_data16:
		return cursor_skip(cursor, 16);
	case DW_FORM_block:
		TRY(cursor_uleb128(cursor, number));
		return cursor_skip(cursor, *number);
	default:
		return error_create("offset %zu: unknown form %#" PRIx64, cursor->offset, form);
	}
}

static struct error *add_entry(struct line_files *list, struct line_file entry)
{
	TRY(GROW(list->items, list->capacity, list->count + 1));
	list->items[list->count++] = entry;
	return NULL;
}

struct entry_format {
	struct {
		uint64_t content, form;
	} fields[UINT8_MAX];
	uint64_t count;
};

static struct error *read_entry(struct header_reader *reader, const struct entry_format *format,
				struct line_files *list)
{
	struct line_file entry = { 0 };
	for (size_t i = 0; i < format->count; i++) {
		const uint64_t content = format->fields[i].content;
		struct line_file ignored;
		// Clang can embed a file's whole text, which is no path.
		if (content != DW_LNCT_path && format->fields[i].form == DW_FORM_line_strp)
			TRY(cursor_skip(&reader->cursor, reader->offset_size));
		else
			TRY(read_form(reader, format->fields[i].form,
				      content == DW_LNCT_path ? &entry.name : &ignored.name,
				      content == DW_LNCT_directory_index ? &entry.directory :
									   &ignored.directory));
	}
	return add_entry(list, entry);
}

static struct error *read_list(struct header_reader *reader, struct line_files *list)
{
	struct entry_format format;
	TRY(read_form(reader, DW_FORM_data1, NULL, &format.count));
	for (size_t i = 0; i < format.count; i++) {
		TRY(cursor_uleb128(&reader->cursor, &format.fields[i].content));
		TRY(cursor_uleb128(&reader->cursor, &format.fields[i].form));
	}
	uint64_t count;
	TRY(cursor_uleb128(&reader->cursor, &count));
	for (uint64_t i = 0; i < count && format.count; i++)
		TRY(read_entry(reader, &format, list));
	return NULL;
}

// Before DWARF 5 the format is fixed, entry 0 is implied, and an empty name ends the list.
static struct error *read_old_list(struct header_reader *reader, uint64_t field_count,
				   struct line_files *list)
{
	struct entry_format format = {
		.fields = { { DW_LNCT_path, DW_FORM_string },
			    { DW_LNCT_directory_index, DW_FORM_udata },
			    { DW_LNCT_timestamp, DW_FORM_udata },
			    { DW_LNCT_size, DW_FORM_udata } },
		.count = field_count,
	};
	struct cursor *cursor = &reader->cursor;
	TRY(add_entry(list, (struct line_file){ 0 }));
	while (cursor_left(cursor) && cursor->bytes.data[cursor->offset])
		TRY(read_entry(reader, &format, list));
	return cursor_skip(cursor, 1);
}

static struct error *read_parameters(struct cursor *cursor, uint16_t version,
				     struct line_header *header)
{
	struct span bytes;
	TRY(cursor_bytes(cursor, version >= 4 ? 6 : 5, &bytes));
	header->instruction_size = (uint8_t)bytes.data[0];
	if (version >= 4 && (uint8_t)bytes.data[1] > 1)
		return error_create("offset %zu: bundled instructions are not supported",
				    cursor->offset);
	header->line_base = (int8_t)span_end(bytes)[-3];
	header->line_range = (uint8_t)span_end(bytes)[-2];
	header->first_special_opcode = (uint8_t)span_end(bytes)[-1];
	if (!header->line_range || !header->first_special_opcode)
		return error_create("offset %zu: the line range or opcode base is 0",
				    cursor->offset);
	return cursor_bytes(cursor, header->first_special_opcode - 1U, &header->operand_counts);
}

struct error *line_header_init(struct line_header *header, const struct debug_file *file,
			       uint64_t offset)
{
	struct header_reader reader = { .file = file };
	struct cursor section = { .bytes = file->lines, .order = file->order };
	struct cursor *unit = &header->program;
	TRY(cursor_seek(&section, offset));
	TRY(cursor_unit(&section, &reader.offset_size, unit));
	uint16_t version;
	TRY(cursor_u16(unit, &version));
	if (version < 2 || version > 5)
		return error_create("offset %" PRIu64 ": unknown version %u", offset, version);
	TRY(cursor_skip(unit, version == 5 ? 2 : 0)); // the sizes of addresses and segments
	TRY(cursor_part(unit, reader.offset_size, &reader.cursor));
	TRY(read_parameters(&reader.cursor, version, header));

	if (version < 5) {
		TRY(read_old_list(&reader, 1, &header->directories));
		return read_old_list(&reader, 4, &header->files);
	}
	TRY(read_list(&reader, &header->directories));
	return read_list(&reader, &header->files);
}

// An absolute part replaces what is before it.
static void put_part(struct buffer *path, struct span part)
{
	if (span_starts(part, "/"))
		path->size = 0;
	if (path->size && part.size && !span_ends(buffer_span(path), "/"))
		buffer_put_byte(path, '/');
	buffer_put(path, part);
}

struct error *line_header_path(struct line_header *header, uint64_t number, struct arena *arena,
			       struct span *path)
{
	*path = SPAN("");
	struct line_file *file = number < header->files.count ? &header->files.items[number] : NULL;
	if (!file || !file->name.size || file->directory >= header->directories.count)
		return NULL;
	if (!file->path.size) {
		const struct span directory = header->directories.items[file->directory].name;
		CLEANUP(buffer_deinit) struct buffer joined = { 0 };
		// In DWARF 5, directory 0 is the build directory, even where that is relative.
		if (file->directory || !span_equal(directory, header->build_directory))
			put_part(&joined, header->build_directory);
		put_part(&joined, directory);
		put_part(&joined, file->name);
		TRY(buffer_check(&joined));
		TRY(arena_copy(arena, buffer_span(&joined), &file->path));
	}
	*path = file->path;
	return NULL;
}
