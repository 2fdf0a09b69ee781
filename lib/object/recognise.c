#include <ar.h>
#include <pthread.h>

#include "compress/decompress.h"
#include "elf/identity.h"
#include "object/internal.h"
#include "symbols/text.h"

static void start_libelf(void)
{
	elf_version(EV_CURRENT);
}

// libelf writes to memory that it is given, when libdw has it unpack a section.
static Elf *begin_elf(const struct object *object, int fd)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, start_libelf);
	if (object->unpacked.data || !object->contents.mapped)
		return elf_memory((char *)object->bytes.data, object->bytes.size);
	Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	elf_cntl(elf, ELF_C_FDREAD);
	return elf;
}

struct error *object_recognise(struct object *object, int fd)
{
	object->bytes = object->contents.bytes;
	const struct compression *compression = compression_of(object->bytes);
	if (compression) {
		TRY(decompress(compression, object->bytes, &object->unpacked));
		object->bytes = buffer_span(&object->unpacked);
	}
	if (is_elf(object->bytes)) {
		TRY(elf_file_init(&object->elf, begin_elf(object, fd)));
		object->target = object->elf.target;
		object->build_id = elf_build_id(&object->elf);
		return NULL;
	}
	if (span_starts(object->bytes, ARMAG)) {
		object->kind = OBJECT_ARCHIVE;
		object->archive = begin_elf(object, fd);
		return object->archive ? NULL : elf_failure("archive");
	}
	object->kind = OBJECT_TEXT;
	return looks_like_text(object->bytes) ? NULL : error_create("not a file with symbols");
}
