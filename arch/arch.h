// An architecture is constant data, chosen by the input and never by the host. Adding one takes a
// file here, a line in registry.c and a test. Any member but the names and machines may be unset.
#pragma once

#include "base/bytes.h"
#include "base/error.h"
#include "base/span.h"
#include "instruction.h"

// Code that a signal handler returns to, and how far above the stack pointer the kernel saved the
// general registers (as words in perf's order) and the pc.
struct arch_trampoline {
	struct span code;
	uint16_t registers_at, pc_at;
};

// How the registers that perf records relate to call frame information.
struct arch_registers {
	// DWARF numbers 0 to count - 1 are general registers. perf numbers them the same way,
	// unless `perf_numbers` gives its number for each.
	uint8_t count;
	const uint8_t *perf_numbers;
	uint8_t perf_pc;
	uint8_t stack_pointer;
	// Where calls leave the return address in a register: its DWARF number, and perf's.
	bool has_link;
	uint8_t link, perf_link;
	// Bits of a return address that are not part of the address.
	uint64_t return_address_tags;
	// The stack pointer is this far below the canonical frame address.
	uint8_t frame_bias;
	// Every frame starts with the address of its caller's, or with 0 if it is the outermost.
	bool has_back_chain;
	// Those that no call frame information describes. The last has no code.
	const struct arch_trampoline *trampolines;
};

// What the kernel's frame-pointer walk gets wrong about the caller of a user-space leaf.
enum arch_leaf_caller {
	LEAF_CALLER_RIGHT,
	LEAF_CALLER_MISSING, // while it is only in the link register
	LEAF_CALLER_TWICE, // both the link register and its stack slot are given; one is stale
};

// Bytes at a fixed place that mark a kernel's boot image.
struct arch_boot_magic {
	size_t offset;
	struct span bytes;
};

// The code from one place in a procedure linkage table to the table's end.
struct arch_plt_code {
	struct span bytes;
	uint64_t address;
	uint64_t got; // DT_PLTGOT, which some stubs count from
	uint64_t got_section; // the address of .got, which others do
	enum byte_order order;
	bool is_64;
};

// All that decides how bytes are decoded.
struct arch_encoding {
	enum byte_order order;
	uint32_t elf_flags;
	uint16_t elf_machine; // 0 outside an ELF file
	bool is_64;
	bool is_other_mode; // the instruction set that code_mode_bits select
};

// An instruction taken apart into where it points and all the rest, which many others share.
struct arch_split {
	uint64_t target;
	char rest[8]; // the same instruction with a displacement of 0
	uint8_t size;
};

// How libopcodes is to decode them.
struct arch_decoder {
	const char *machine, *options; // as objdump's -m and -M take them
	// Where extensions can only be turned on by a file's attributes: a section of those.
	const char *attributes_section;
	struct span attributes;
	enum byte_order code_order;
	uint8_t unit; // every instruction's size is a multiple of this
	// It keeps no static state, and setting up another does not rebuild tables that it reads.
	bool is_reentrant;
	// It reads past an instruction's end, though those bytes change nothing.
	bool reads_ahead;
	// Its comments rest on earlier instructions, which may not have led here.
	bool guesses_comments;
	// It carries state over to the next address, whoever asks for that, and into its comments.
	// For 32-bit code only.
	bool remembers_address;
	// Optional, for speed: splits common instructions whose last operand is their target.
	bool (*split)(struct span code, uint64_t address, struct arch_split *split);
};

// An indirect jump within its function.
struct arch_jump {
	const struct instruction *instruction;
	struct span before, after;
	uint64_t end; // the address of `after`
};

// What follows it: so many bytes of data, then perhaps the first instruction set.
struct arch_sequel {
	size_t data_size;
	bool leaves_other_mode;
};

struct arch {
	const char *name;
	// What uname and users call it, as shell patterns. Like every list here, it ends in NULL.
	const char *const *aliases;
	// Those of them that mean a 64-bit machine.
	const char *const *names64;
	uint16_t elf_machines[3];

	// Symbols.

	// `$` and one of these letters marks a change between kinds of code and data.
	const char *mapping_letters;
	// Relaxation keeps the assembler's .L labels in the table, and nm hides them.
	bool keeps_local_labels;
	// nm gives .sdata and .sbss letters of their own.
	bool has_small_data;
	// A 64-bit relocation has its symbol's number before its types, in either byte order.
	bool relocation_symbol_comes_first;
	// The linker puts PLT stubs among the functions, on multiples of 4.
	bool has_stubs_in_text;
	// Low bits of a function's value that select an instruction set.
	uint64_t code_mode_bits;
	char other_mode_letter; // the mapping letter of that set
	// Where a function's symbol may name a descriptor, whose first word is the code's address.
	const char *descriptor_section;
	// If a stub starts at `code`, its size in bytes and the slot it jumps through; otherwise 0.
	size_t (*plt_stub)(const struct arch_plt_code *code, uint64_t *slot);

	// Kernels.

	struct arch_boot_magic boot_magic;
	// What the header of a U-Boot image calls it.
	uint8_t uimage_machines[2];
	// The relocation that adds the load address, which an image may carry unapplied.
	uint32_t relative_relocation;
	const char *const *idle_symbols;
	// Idle in the idle task only, because busy tasks wait in them too.
	const char *const *shared_wait_symbols;

	// Stacks.

	const struct arch_registers *registers32, *registers64;
	enum arch_leaf_caller leaf_caller;

	// Instructions.

	const char *comment_chars;
	// In a call's label, this makes the label something other than the callee.
	char skip_functions_char;
	// The first rule that spells a mnemonic out counts, or else the one with its longest stem.
	const struct arch_rule *rules;
	// Builds the private state that the rules' `refine` gets. Runs once, on first use.
	struct error *(*init)(void **state);
	// Fills `registers`, where an address takes two instructions.
	void (*trace)(struct instruction *instruction);
	// How far past their start a function, and a PLT stub, may have a second entry.
	uint8_t local_entry_offset, plt_entry_offset;
	// A displacement counts from the end of its instruction, not from the start.
	bool counts_from_end;
	// A branch's operand is printed as a decimal displacement, not as an address.
	bool prints_displacements;

	struct arch_decoder (*select_decoder)(const struct arch_encoding *encoding);
	// Two guesses, for code without mapping symbols. The first says whether `code` is in the
	// other mode, given that what precedes it was. The second sees what follows an indirect
	// jump.
	bool (*guess_mode)(struct span code, const struct arch_encoding *preceding);
	struct arch_sequel (*guess_sequel)(const struct arch_jump *jump,
					   const struct arch_encoding *encoding);
	// What objdump's "file format" holds, as shell patterns.
	const char *const *file_formats;
};

// What a file's code is for.
struct target {
	const struct arch *arch; // NULL if the file does not say, or no descriptor matches
	enum byte_order order;
	bool is_64;
};

// All of them, then NULL.
extern const struct arch *const arch_registry[];

// NULL if there is none.
const struct arch *arch_by_name(struct span name);
const struct arch *arch_by_elf_machine(uint16_t machine);
const struct arch *arch_by_boot_image(struct span image);
const struct arch *arch_by_file_format(struct span format);
// Whether uname's word for a machine, such as x86_64 or s390x, is that of a 64-bit one.
bool arch_name_is_64_bit(struct span name);
// The error lists the known names.
struct error *arch_require(struct span name, const struct arch **arch);

// The letter of a mapping symbol, or 0. With no architecture known, those of all count.
char arch_mapping_letter(const struct arch *arch, struct span name);

// An architecture's compiled rules and private state. Any thread may use it, until the process
// ends.
struct arch_classifier;

// Builds it on first use. A failure names the architecture.
struct error *arch_classifier(const struct arch *arch, const struct arch_classifier **classifier);
// `text` is one instruction as objdump prints it, without address and raw bytes.
void arch_classify(const struct arch_classifier *classifier, struct span text,
		   struct instruction *instruction);
