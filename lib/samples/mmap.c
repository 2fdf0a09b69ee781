#include "samples/mmap.h"

#include <stdio.h>

#include "arch.h"

enum { IDENTITY_SIZE = 24, BUILD_ID_AT = 4, PROTECTION_EXECUTE = 4 };

static struct error *read_identity(struct cursor *cursor, uint16_t misc,
				   struct object_record *object)
{
	struct span bytes;
	TRY(cursor_bytes(cursor, IDENTITY_SIZE, &bytes));
	if (misc & MISC_MMAP_BUILD_ID)
		object->build_id = span_head(span_skip(bytes, BUILD_ID_AT), (uint8_t)bytes.data[0]);
	else
		object->file = (struct file_key){
			load_u32(bytes.data, cursor->order),
			load_u32(bytes.data + 4, cursor->order),
			load_u64(bytes.data + 8, cursor->order),
			load_u64(bytes.data + 16, cursor->order),
		};
	return NULL;
}

// The kernel's mapping is named after its anchor, and has the anchor's address for a file offset.
// It need not be marked executable.
static void interpret_kernel(struct mmap_record *mmap, uint64_t file_offset)
{
	struct object_record *object = &mmap->object;
	struct span anchor = object->path;
	object->file = (struct file_key){ 0 };
	if (span_eat(&anchor, KERNEL_OBJECT)) {
		object->kind = CODE_KERNEL;
		object->path = SPAN(KERNEL_OBJECT);
		// Recorded by someone who may not see kernel addresses, it is 0.
		object->anchor = file_offset ? anchor : SPAN("");
		mmap->base = file_offset;
		// Where perf found no end, the mapping runs on to a module or the top of memory.
		if (file_offset && mmap->end - file_offset < KERNEL_REACH)
			object->extent = mmap->end - file_offset;
	} else {
		object->kind = CODE_MODULE;
		object->anchor = object->path;
		mmap->base = mmap->start;
		mmap->is_wanted = span_starts(object->path, "/") || span_starts(object->path, "[");
	}
}

static bool is_anonymous(struct span path)
{
	static const char *const prefixes[] = {
		"//anon", "/dev/zero", "/anon_hugepage", "/SYSV", "[anon:", "[heap]", "[stack",
	};
	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (span_starts(path, prefixes[i]))
			return true;
	return false;
}

static void interpret_user(struct mmap_record *mmap, uint64_t file_offset, bool is_executable,
			   const struct perf_metadata *metadata)
{
	struct object_record *object = &mmap->object;
	if (is_executable && is_anonymous(object->path)) {
		snprintf(mmap->path_room, sizeof(mmap->path_room), "/tmp/perf-%" PRIu32 ".map",
			 mmap->pid);
		*object = (struct object_record){ CODE_JIT, .path = span_of(mmap->path_room) };
		mmap->base = 0;
	} else if (span_is(object->path, VDSO_OBJECT)) {
		// A 64-bit kernel has a second one, for 32-bit programs.
		if (mmap->start <= UINT32_MAX && arch_name_is_64_bit(metadata->machine))
			object->path = SPAN("[vdso32]");
		object->kind = CODE_VDSO;
		mmap->base = mmap->start;
	} else {
		mmap->base = mmap->start - file_offset;
	}
}

struct error *mmap_decode(const struct perf_record *record, const struct perf_metadata *metadata,
			  struct mmap_record *mmap)
{
	const uint32_t mode = record->misc & MISC_MODE_MASK;
	*mmap = (struct mmap_record){ .is_kernel = mode == MODE_KERNEL,
				      .is_wanted = mode <= MODE_USER };
	struct cursor cursor = { record->body, 0, metadata->order };
	uint64_t size, file_offset;
	TRY(cursor_u32(&cursor, &mmap->pid));
	TRY(cursor_skip(&cursor, sizeof(uint32_t)));
	TRY(cursor_u64(&cursor, &mmap->start));
	TRY(cursor_u64(&cursor, &size));
	TRY(cursor_u64(&cursor, &file_offset));
	mmap->end = range_end(mmap->start, size);

	uint32_t protection = record->misc & MISC_MMAP_DATA ? 0 : PROTECTION_EXECUTE;
	if (record->type == RECORD_MMAP2) {
		TRY(read_identity(&cursor, record->misc, &mmap->object));
		TRY(cursor_u32(&cursor, &protection));
		TRY(cursor_skip(&cursor, sizeof(uint32_t)));
	}
	mmap->object.path = padded_name(span_skip(record->body, cursor.offset));
	if (mmap->is_kernel)
		interpret_kernel(mmap, file_offset);
	else
		interpret_user(mmap, file_offset, protection & PROTECTION_EXECUTE, metadata);
	return NULL;
}
