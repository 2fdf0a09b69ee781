#include "disasm/opcodes.h"

#include <pthread.h>
#include <stdarg.h>

// bfd.h insists on this.
#define PACKAGE "sympipe"
#include <dis-asm.h>

#include "base/number.h"
#include "disasm/attributes.h"

struct opcodes {
	struct disassemble_info info;
	disassembler_ftype print_instruction;
	struct arch_decoder selection;
	struct span code;
	uint64_t code_address;
	size_t first_read, end_read;
	struct opcodes_text result;
	char text[256];
};

// Guards set-up, and the targets that keep their state in static variables.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

// It is held for about a microsecond, which is far less than it costs to sleep and be woken.
static void take_lock(void)
{
	enum { TRIES = 300 };
	for (size_t i = 0; i < TRIES; i++)
		if (pthread_mutex_trylock(&lock) == 0)
			return;
	pthread_mutex_lock(&lock);
}

// Up to a NUL or the limit, and as much as fits.
static void put(struct opcodes *opcodes, const char *text, size_t limit)
{
	char *place = opcodes->text + opcodes->result.text.size;
	limit = MIN(limit, sizeof(opcodes->text) - opcodes->result.text.size);
	size_t size = 0;
	for (; size < limit && text[size]; size++)
		place[size] = (char)(text[size] < ' ' || text[size] == '\\' ? ' ' : text[size]);
	opcodes->result.text.size += size;
}

static void put_decimal(struct opcodes *opcodes, int64_t value)
{
	char digits[DECIMAL_DIGITS_MAX];
	put(opcodes, "-", value < 0);
	put(opcodes, digits, format_decimal(digits, (uint64_t)(value < 0 ? -value : value)));
}

// Takes a conversion that has no flags, width or size; false for any other.
static bool put_conversion(struct opcodes *opcodes, const char **format, va_list *arguments)
{
	const char letter = (*format)[1];
	if (letter == 's') {
		put(opcodes, va_arg(*arguments, const char *), SIZE_MAX);
	} else if (letter == 'd' || letter == 'i' || letter == 'u') {
		const int value = va_arg(*arguments, int);
		put_decimal(opcodes, letter == 'u' ? (int64_t)(unsigned int)value : value);
	} else if (letter == 'c' || letter == '%') {
		put(opcodes, &(char){ (char)(letter == 'c' ? va_arg(*arguments, int) : '%') }, 1);
	} else if (strncmp(*format, "%.*s", 4) == 0) {
		const size_t limit = (size_t)va_arg(*arguments, int);
		put(opcodes, va_arg(*arguments, const char *), limit);
		*format += 2;
	} else {
		return false;
	}
	*format += 2;
	return true;
}

// Most pieces are so simple that vsnprintf would cost more than decoding them did.
static int put_formatted(struct opcodes *opcodes, const char *format, va_list *arguments)
{
	const size_t start = opcodes->result.text.size;
	while (*format) {
		if (*format != '%') {
			put(opcodes, format++, 1);
		} else if (!put_conversion(opcodes, &format, arguments)) {
			char rest[sizeof(opcodes->text)];
			vsnprintf(rest, sizeof(rest), format, *arguments);
			put(opcodes, rest, SIZE_MAX);
			break;
		}
	}
	return (int)(opcodes->result.text.size - start);
}

static int print_plain(void *opcodes, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	const int size = put_formatted(opcodes, format, &arguments);
	va_end(arguments);
	return size;
}

static int print_styled(void *opcodes, enum disassembler_style style, const char *format, ...)
{
	(void)style;
	va_list arguments;
	va_start(arguments, format);
	const int size = put_formatted(opcodes, format, &arguments);
	va_end(arguments);
	return size;
}

static void print_address(bfd_vma address, struct disassemble_info *info)
{
	struct opcodes *opcodes = info->stream;
	if (opcodes->selection.remembers_address)
		address = (uint32_t)address;
	char digits[HEX_DIGITS];
	format_hex(digits, address);
	const size_t zeros = (size_t)__builtin_clzll(address | 1) / 4;
	const char *start = span_end(opcodes->result.text);
	put(opcodes, "0x", 2);
	put(opcodes, digits + zeros, HEX_DIGITS - zeros);
	opcodes->result.printed_address = span_between(start, span_end(opcodes->result.text));
	opcodes->result.address = address;
}

static int read_memory(bfd_vma address, bfd_byte *place, unsigned int size,
		       struct disassemble_info *info)
{
	struct opcodes *opcodes = info->stream;
	const uint64_t offset = address - opcodes->code_address;
	if (offset > opcodes->code.size || size > opcodes->code.size - offset) {
		opcodes->end_read = SIZE_MAX;
		return -1;
	}
	memcpy(place, opcodes->code.data + offset, size);
	opcodes->first_read = MIN(opcodes->first_read, (size_t)offset);
	opcodes->end_read = MAX(opcodes->end_read, (size_t)offset + size);
	return 0;
}

static void ignore_memory_error(int status, bfd_vma address, struct disassemble_info *info)
{
	(void)status, (void)address, (void)info;
}

// A target that looks back for what shapes an instruction stops at a symbol.
static asymbol *symbol_at(bfd_vma address, struct disassemble_info *info)
{
	static asymbol start_of_code = { .name = "" };
	return address == ((struct opcodes *)info->stream)->code_address ? &start_of_code : NULL;
}

// NULL if there are none, or on failure: the base instruction set is then still decoded.
static bfd *open_attributes(const struct arch_decoder *selection, uint16_t elf_machine)
{
	if (!selection->attributes_section)
		return NULL;
	bfd_init();
	const int fd =
		attributes_file(selection->attributes_section, selection->attributes, elf_machine);
	bfd *file = fd < 0 ? NULL : bfd_fdopenr("attributes", NULL, fd);
	if (!file || bfd_check_format(file, bfd_object))
		return file;
	bfd_close(file);
	return NULL;
}

static void select_target(struct opcodes *opcodes, uint16_t elf_machine)
{
	const bfd_arch_info_type *machine = bfd_scan_arch(opcodes->selection.machine);
	if (!machine)
		return;
	struct disassemble_info *info = &opcodes->info;
	const bool is_big = opcodes->selection.code_order == ORDER_BIG;
	info->arch = machine->arch;
	info->mach = machine->mach;
	info->endian = info->endian_code = is_big ? BFD_ENDIAN_BIG : BFD_ENDIAN_LITTLE;
	info->disassembler_options = opcodes->selection.options;
	disassemble_init_for_target(info);
	bfd *attributes = open_attributes(&opcodes->selection, elf_machine);
	opcodes->print_instruction = disassembler(info->arch, is_big, info->mach, attributes);
	if (attributes)
		bfd_close(attributes);
}

struct error *opcodes_create(const struct arch_decoder *selection, uint16_t elf_machine,
			     struct opcodes **opcodes)
{
	AUTO(opcodes) *created = NULL;
	TRY(ALLOCATE(created, 1));
	created->selection = *selection;
	init_disassemble_info(&created->info, created, print_plain, print_styled);
	created->info.read_memory_func = read_memory;
	created->info.memory_error_func = ignore_memory_error;
	created->info.print_address_func = print_address;
	created->info.symbol_at_address_func = symbol_at;

	pthread_mutex_lock(&lock);
	select_target(created, elf_machine);
	pthread_mutex_unlock(&lock);
	if (!created->print_instruction)
		return error_create("this libopcodes was built without %s", selection->machine);
	*opcodes = TAKE(created);
	return NULL;
}

void opcodes_destroy(struct opcodes *opcodes)
{
	disassemble_free_target(&opcodes->info);
	free(opcodes);
}

// Returns 0 for an instruction that does not fit.
static size_t print_at(struct opcodes *opcodes, size_t offset)
{
	opcodes->result = (struct opcodes_text){ .text.data = opcodes->text };
	opcodes->first_read = opcodes->end_read = offset;
	// Some targets consume the options, and keep their effect for all callers alike.
	opcodes->info.disassembler_options = opcodes->selection.options;
	const int size = opcodes->print_instruction(opcodes->code_address + offset, &opcodes->info);
	return size > 0 && (size_t)size <= opcodes->code.size - offset ? (size_t)size : 0;
}

struct opcodes_text opcodes_decode(struct opcodes *opcodes, struct span code, uint64_t address,
				   size_t offset)
{
	if (!opcodes->selection.is_reentrant)
		take_lock();
	// Upper bits that differ from call to call keep one call's state from reaching the next.
	static uint64_t calls;
	opcodes->code = code;
	opcodes->code_address =
		address + (opcodes->selection.remembers_address ? ++calls << 32 : 0);
	for (size_t before = 0, size = 1; before < offset && size; before += size)
		size = print_at(opcodes, before);
	const size_t size = print_at(opcodes, offset);
	if (!opcodes->selection.is_reentrant)
		pthread_mutex_unlock(&lock);

	opcodes->result.size = size;
	opcodes->result.is_self_contained =
		opcodes->first_read == offset && opcodes->end_read <= offset + size;
	return opcodes->result;
}
