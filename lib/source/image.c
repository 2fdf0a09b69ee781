#include "source/image.h"

#include "base/pages.h"
#include "base/parallel.h"
#include "elf/compressed.h"

struct part {
	const struct elf_section *section;
	struct sized_stream stream; // only its size, unless the section is compressed
	uint64_t offset;
	uint32_t name_offset;
	struct error *damage;
};

// The new file: its header, the sections' headers, their names, and their contents.
struct plan {
	const struct elf_file *file;
	struct part parts[IMAGE_KINDS_MAX];
	size_t count;
	struct buffer *out;
};

const struct elf_section *dwarf_section(const struct elf_file *file, const char *kind)
{
	for (size_t i = 1; i < file->section_count; i++)
		if (file->sections[i].bytes.size &&
		    span_is(dwarf_section_kind(file->sections[i].name), kind))
			return &file->sections[i];
	return NULL;
}

static struct error *name_error(struct error *err, const struct part *part)
{
	return error_wrap(err, "%.*s", SPAN_SHOWN(part->section->name));
}

static struct error *add_part(struct plan *plan, const struct elf_section *section)
{
	struct part *part = &plan->parts[plan->count++];
	*part = (struct part){ section, .stream.size = section->bytes.size };
	if (!elf_section_is_compressed(section))
		return NULL;
	return name_error(elf_section_stream(plan->file, section, &part->stream), part);
}

static void put_field(const struct plan *plan, size_t width, uint64_t value)
{
	char bytes[sizeof(value)];
	store_word(bytes, value, width, plan->file->target.order);
	buffer_put(plan->out, (struct span){ bytes, width });
}

static void put_word(const struct plan *plan, uint64_t value)
{
	put_field(plan, elf_word_size(plan->file), value);
}

static size_t size_in_file(const struct plan *plan, Elf_Type type, size_t count)
{
	return gelf_fsize(plan->file->elf, type, count, EV_CURRENT);
}

// Section 0 is empty, and section 1 has the names.
static void put_file_header(const struct plan *plan)
{
	const GElf_Ehdr *header = &plan->file->header;
	buffer_put(plan->out, SPAN_OF_VALUE(header->e_ident));
	put_field(plan, 2, header->e_type);
	put_field(plan, 2, header->e_machine);
	put_field(plan, 4, EV_CURRENT);
	put_word(plan, 0); // e_entry
	put_word(plan, 0); // e_phoff
	put_word(plan, size_in_file(plan, ELF_T_EHDR, 1)); // e_shoff
	put_field(plan, 4, header->e_flags);
	put_field(plan, 2, size_in_file(plan, ELF_T_EHDR, 1));
	put_field(plan, 4, 0); // e_phentsize and e_phnum
	put_field(plan, 2, size_in_file(plan, ELF_T_SHDR, 1));
	put_field(plan, 2, plan->count + 2);
	put_field(plan, 2, 1); // e_shstrndx
}

static void put_section_header(const struct plan *plan, GElf_Shdr header)
{
	put_field(plan, 4, header.sh_name);
	put_field(plan, 4, header.sh_type);
	put_word(plan, 0); // sh_flags
	put_word(plan, header.sh_addr);
	put_word(plan, header.sh_offset);
	put_word(plan, header.sh_size);
	put_field(plan, 8, 0); // sh_link and sh_info
	put_word(plan, 0); // sh_addralign
	put_word(plan, 0); // sh_entsize
}

// Writes all but the contents, and makes room for those.
static struct error *lay_out(struct plan *plan)
{
	CLEANUP(buffer_deinit) struct buffer names = { 0 };
	buffer_put_byte(&names, '\0');
	for (struct part *part = plan->parts; part < plan->parts + plan->count; part++) {
		part->name_offset = (uint32_t)names.size;
		struct span name = part->section->name;
		if (span_eat(&name, ".z"))
			buffer_put_byte(&names, '.');
		buffer_printf(&names, "%.*s%c", SPAN_SHOWN(name), '\0');
	}
	put_file_header(plan);
	uint64_t end = plan->out->size + size_in_file(plan, ELF_T_SHDR, plan->count + 2);
	put_section_header(plan, (GElf_Shdr){ 0 });
	put_section_header(
		plan,
		(GElf_Shdr){ .sh_type = SHT_STRTAB, .sh_offset = end, .sh_size = names.size });
	end += names.size;
	for (struct part *part = plan->parts; part < plan->parts + plan->count; part++) {
		part->offset = end = align_up(end, sizeof(uint64_t));
		put_section_header(plan, (GElf_Shdr){ .sh_name = part->name_offset,
						      .sh_type = SHT_PROGBITS,
						      .sh_addr = part->section->header.sh_addr,
						      .sh_offset = end,
						      .sh_size = part->stream.size });
		end += part->stream.size;
	}
	if (end > (plan->file->target.is_64 ? SIZE_MAX / 2 : MIN(SIZE_MAX / 2, UINT32_MAX)))
		return error_create("unpacked, it is too large for its address space");
	buffer_put(plan->out, buffer_span(&names));
	buffer_reserve(plan->out, (size_t)end - plan->out->size);
	TRY(error_first(buffer_check(&names), buffer_check(plan->out)));
	plan->out->size = (size_t)end;
	prefer_huge_pages(plan->out->data, plan->out->size);
	return NULL;
}

// Damage is kept, so that the one reported does not depend on the threads.
static struct error *fill_part(void *context, size_t index)
{
	struct plan *plan = context;
	struct part *part = &plan->parts[index];
	char *place = plan->out->data + part->offset;
	if (elf_section_is_compressed(part->section))
		part->damage = sized_stream_unpack(&part->stream, place);
	else
		memcpy(place, part->section->bytes.data, part->section->bytes.size);
	return NULL;
}

static struct error *build(struct dwarf_image *image, struct plan *plan)
{
	plan->out = &image->bytes;
	TRY(lay_out(plan));
	struct error *err = parallel_for(plan->count, fill_part, plan);
	for (const struct part *part = plan->parts; part < plan->parts + plan->count; part++)
		err = error_first(err, name_error(part->damage, part));
	TRY(err);
	TRY(elf_file_init(&image->copy, elf_of_bytes(buffer_span(&image->bytes))));
	image->file = &image->copy;
	return NULL;
}

static bool has_compressed_section(const struct elf_file *file)
{
	for (size_t i = 1; i < file->section_count; i++)
		if (elf_section_is_compressed(&file->sections[i]))
			return true;
	return false;
}

struct error *dwarf_image_init(struct dwarf_image *image, const struct elf_file *file,
			       const char *const *kinds)
{
	if (!has_compressed_section(file)) {
		image->file = file;
		return NULL;
	}
	struct plan plan = { .file = file };
	for (; *kinds && plan.count < IMAGE_KINDS_MAX; kinds++) {
		const struct elf_section *section = dwarf_section(file, *kinds);
		if (section)
			TRY(add_part(&plan, section));
	}
	return build(image, &plan);
}

struct error *eh_frame_image_init(struct dwarf_image *image, const struct elf_file *file)
{
	const struct elf_section *frames = elf_section_named(file, SPAN(".eh_frame"));
	const struct elf_section *index = elf_section_named(file, SPAN(".eh_frame_hdr"));
	if (!frames || !index || index < frames || !index->bytes.size) {
		image->file = file;
		return NULL;
	}
	struct plan plan = { .file = file };
	TRY(add_part(&plan, index));
	TRY(add_part(&plan, frames));
	return build(image, &plan);
}

void dwarf_image_deinit(struct dwarf_image *image)
{
	elf_file_deinit(&image->copy);
	buffer_deinit(&image->bytes);
}
