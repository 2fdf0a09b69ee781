#include "object/internal.h"

struct error *object_open_fd(int fd, const char *name, struct object **object)
{
	AUTO(object) *opened = NULL;
	TRY(ALLOCATE(opened, 1));
	TRY(string_format(&opened->name, "%s", name));
	TRY(file_contents_init_fd(&opened->contents, fd, name));
	TRY(error_wrap(object_recognise(opened), "%s", name));
	*object = TAKE(opened);
	return NULL;
}

struct error *object_open(const char *path, struct object **object)
{
	AUTO_CLOSE int fd = -1;
	TRY(file_open(path, &fd));
	return object_open_fd(fd, file_display_name(path), object);
}

void object_destroy(struct object *object)
{
	elf_file_deinit(&object->mini);
	buffer_deinit(&object->mini_bytes);
	elf_file_deinit(&object->elf);
	buffer_deinit(&object->unpacked);
	file_contents_deinit(&object->contents);
	free(object->name);
	free(object);
}

enum object_kind object_kind(const struct object *object)
{
	return object->kind;
}

struct target object_target(const struct object *object)
{
	return object->target;
}

Elf *object_elf(const struct object *object)
{
	return object->elf.elf;
}

const struct elf_file *object_headers(const struct object *object)
{
	return &object->elf;
}

struct span object_build_id(const struct object *object)
{
	return object->build_id;
}

bool object_has_full_symbols(const struct object *object)
{
	return elf_section_of_type(&object->elf, SHT_SYMTAB);
}

bool object_address_of_offset(const struct object *object, uint64_t file_offset, uint64_t *address)
{
	return elf_address_of_offset(&object->elf, file_offset, address);
}

struct span object_code(const struct object *object, struct span section, uint64_t address)
{
	const struct flat_image *flat = &object->flat;
	if (flat->is_located && address - flat->load_address < object->bytes.size)
		return span_skip(object->bytes, (size_t)(address - flat->load_address));
	if (object->elf.header.e_type != ET_REL)
		return elf_bytes_at(&object->elf, address);
	const struct elf_section *holder =
		elf_section_named(&object->elf, section.size ? section : SPAN(".text"));
	if (!holder || address >= holder->bytes.size)
		return SPAN("");
	return span_skip(holder->bytes, (size_t)address);
}
