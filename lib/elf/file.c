#include "elf/file.h"

#include <inttypes.h>
#include <pthread.h>

bool is_elf(struct span bytes)
{
	return span_starts(bytes, ELFMAG);
}

static void start_libelf(void)
{
	elf_version(EV_CURRENT);
}

Elf *elf_of_bytes(struct span bytes)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, start_libelf);
	return elf_memory((char *)bytes.data, bytes.size);
}

static struct error *elf_failure(const char *what)
{
	return error_create("damaged ELF file: %s: %s", what, elf_errmsg(-1));
}

static struct span file_range(const struct elf_file *file, uint64_t offset, uint64_t size)
{
	if (offset > file->bytes.size)
		return SPAN("");
	const struct span rest = span_skip(file->bytes, (size_t)offset);
	return span_head(rest, (size_t)MIN(size, rest.size));
}

// The section that this one adds to, or 0.
static size_t principal_of(const struct elf_section *section)
{
	if (elf_is_relocation_section(section))
		return section->header.sh_info;
	return section->header.sh_type == SHT_SYMTAB_SHNDX ? section->header.sh_link : 0;
}

static void link_companions(struct elf_file *file)
{
	for (size_t i = file->section_count; i-- > 1;) {
		const size_t principal = principal_of(&file->sections[i]);
		if (principal && principal < file->section_count &&
		    !principal_of(&file->sections[principal])) {
			file->sections[i].companion = file->sections[principal].companion;
			file->sections[principal].companion = (uint32_t)i;
		}
	}
}

// libelf takes headers that lie past the end for none at all.
static bool has_lost_its_sections(const struct elf_file *file)
{
	if (!file->header.e_shoff || file->header.e_shnum)
		return file->header.e_shoff;
	// A count that is too large for the file's header is in section 0.
	const size_t width = elf_word_size(file);
	const size_t place =
		file->target.is_64 ? offsetof(Elf64_Shdr, sh_size) : offsetof(Elf32_Shdr, sh_size);
	const struct span first = file_range(file, file->header.e_shoff, place + width);
	return first.size < place + width ?
		       file->header.e_shentsize :
		       load_word(first.data + place, width, file->target.order);
}

static struct error *read_sections(struct elf_file *file)
{
	size_t count, names;
	if (elf_getshdrnum(file->elf, &count) != 0)
		return elf_failure("section headers");
	if (!count && has_lost_its_sections(file))
		return error_create(
			"the ELF file is cut short: its section headers at offset %" PRIu64
			" do not fit in %zu bytes; copy it again",
			file->header.e_shoff, file->bytes.size);
	if (!count)
		return NULL;
	if (elf_getshdrstrndx(file->elf, &names) != 0)
		return elf_failure("section names");
	TRY(ALLOCATE(file->sections, count));
	file->section_count = count;
	for (size_t i = 0; i < count; i++) {
		struct elf_section *section = &file->sections[i];
		if (!gelf_getshdr(elf_getscn(file->elf, i), &section->header))
			return elf_failure("section headers");
		const bool has_bytes = i && section->header.sh_type != SHT_NOBITS;
		section->bytes = file_range(file, section->header.sh_offset,
					    has_bytes ? section->header.sh_size : 0);
	}
	const struct span strings = names < count ? file->sections[names].bytes : SPAN("");
	for (size_t i = 0; i < count; i++)
		file->sections[i].name = elf_string(strings, file->sections[i].header.sh_name);
	link_companions(file);
	return NULL;
}

static struct error *read_segments(struct elf_file *file)
{
	size_t count;
	if (elf_getphdrnum(file->elf, &count) != 0)
		return elf_failure("program headers");
	TRY(ALLOCATE(file->segments, count));
	for (; file->segment_count < count; file->segment_count++)
		if (!gelf_getphdr(file->elf, (int)file->segment_count,
				  &file->segments[file->segment_count]))
			return elf_failure("program headers");
	return NULL;
}

struct error *elf_file_init(struct elf_file *file, Elf *elf)
{
	*file = (struct elf_file){ .elf = elf };
	if (elf && elf_kind(elf) != ELF_K_ELF)
		return error_create("damaged ELF file: the header is cut short or invalid");
	if (!gelf_getehdr(elf, &file->header))
		return elf_failure("header");
	file->bytes.data = elf_rawfile(elf, &file->bytes.size);
	if (!file->bytes.data)
		return elf_failure("contents");
	file->target = (struct target){
		.arch = arch_by_elf_machine(file->header.e_machine),
		.order = file->header.e_ident[EI_DATA] == ELFDATA2MSB ? ORDER_BIG : ORDER_LITTLE,
		.is_64 = file->header.e_ident[EI_CLASS] == ELFCLASS64,
	};
	TRY(read_sections(file));
	return read_segments(file);
}

void elf_file_deinit(struct elf_file *file)
{
	elf_end(file->elf);
	free(file->sections);
	free(file->segments);
	*file = (struct elf_file){ 0 };
}

const struct elf_section *elf_section_named(const struct elf_file *file, struct span name)
{
	for (size_t i = 1; i < file->section_count; i++)
		if (span_equal(file->sections[i].name, name))
			return &file->sections[i];
	return NULL;
}

const struct elf_section *elf_section_of_type(const struct elf_file *file, uint32_t type)
{
	for (size_t i = 1; i < file->section_count; i++)
		if (file->sections[i].header.sh_type == type)
			return &file->sections[i];
	return NULL;
}

const struct elf_section *elf_section_at(const struct elf_file *file, uint64_t address)
{
	for (size_t i = 1; i < file->section_count; i++) {
		const GElf_Shdr *header = &file->sections[i].header;
		if ((header->sh_flags & (SHF_ALLOC | SHF_TLS)) == SHF_ALLOC &&
		    address - header->sh_addr < header->sh_size)
			return &file->sections[i];
	}
	return NULL;
}

struct error *elf_section_check(const struct elf_section *section)
{
	if (section->header.sh_flags & SHF_COMPRESSED)
		return error_create("%.*s is compressed; run eu-elfcompress -t none on the file",
				    SPAN_SHOWN(section->name));
	if (section->header.sh_type != SHT_NULL && section->bytes.size != section->header.sh_size)
		return error_create("damaged ELF file: section %.*s at offset %" PRIu64
				    " is cut short",
				    SPAN_SHOWN(section->name), section->header.sh_offset);
	return NULL;
}

struct error *elf_section_data(const struct elf_file *file, const struct elf_section *section,
			       Elf_Data **data)
{
	*data = elf_getdata(elf_getscn(file->elf, (size_t)(section - file->sections)), NULL);
	return *data ? NULL :
		       error_wrap(elf_failure("contents"), "%.*s", SPAN_SHOWN(section->name));
}

const struct elf_section *elf_linked_section(const struct elf_file *file,
					     const struct elf_section *section)
{
	const size_t link = section->header.sh_link;
	return &file->sections[link < file->section_count ? link : 0];
}

bool elf_address_of_offset(const struct elf_file *file, uint64_t offset, uint64_t *address)
{
	bool found = false;
	for (size_t i = 0; i < file->segment_count; i++) {
		const GElf_Phdr *segment = &file->segments[i];
		if (offset - segment->p_offset >= segment->p_filesz || segment->p_type != PT_LOAD)
			continue;
		// Where two segments load the same bytes, the executable one ran.
		if (!found || segment->p_flags & PF_X)
			*address = segment->p_vaddr + (offset - segment->p_offset);
		if (segment->p_flags & PF_X)
			return true;
		found = true;
	}
	return found;
}

struct span elf_bytes_at(const struct elf_file *file, uint64_t address)
{
	const struct elf_section *section = elf_section_at(file, address);
	if (section)
		return span_skip(section->bytes, (size_t)(address - section->header.sh_addr));
	for (size_t i = 0; i < file->segment_count; i++) {
		const GElf_Phdr *segment = &file->segments[i];
		if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_filesz)
			return span_skip(file_range(file, segment->p_offset, segment->p_filesz),
					 (size_t)(address - segment->p_vaddr));
	}
	return SPAN("");
}

struct span elf_segment_bytes(const struct elf_file *file, const GElf_Phdr *segment)
{
	return file_range(file, segment->p_offset, segment->p_filesz);
}

bool elf_has_segment(const struct elf_file *file, uint32_t type)
{
	for (size_t i = 0; i < file->segment_count; i++)
		if (file->segments[i].p_type == type)
			return true;
	return false;
}
