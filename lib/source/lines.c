// The state machine of section 6.2 of the DWARF 5 standard, less the registers that nobody asks
// for.
#include "source/lines.h"

#include <dwarf.h>

#include "source/encoding.h"

struct registers {
	uint64_t address, file, line;
};

static const struct registers initial_registers = { .file = 1, .line = 1 };

struct machine {
	const struct line_header *header;
	const struct debug_file *file;
	struct line_table *table;
	struct cursor cursor;
	struct registers now;
	size_t first_row; // of this sequence
	bool went_backwards;
};

void line_table_deinit(struct line_table *table)
{
	free(table->rows);
	free(table->sequences);
	range_map_deinit(&table->sequence_at);
}

// Of several rows at one address only the last covers code, and a row that repeats adds nothing.
static inline struct error *add_row(struct machine *machine)
{
	struct line_table *table = machine->table;
	const struct sort_item row = { machine->now.address,
				       machine->now.file << 32 | (uint32_t)machine->now.line };
	if (table->row_count > machine->first_row) {
		struct sort_item *last = &table->rows[table->row_count - 1];
		machine->went_backwards |= row.key < last->key;
		if (row.key == last->key || row.value == last->value) {
			last->value = row.value;
			return NULL;
		}
	}
	TRY(GROW(table->rows, table->row_capacity, table->row_count + 1));
	table->rows[table->row_count++] = row;
	return NULL;
}

static struct error *keep_sequence(struct machine *machine)
{
	struct line_table *table = machine->table;
	TRY(GROW(table->sequences, table->sequence_capacity, table->sequence_count + 2));
	table->sequences[table->sequence_count] = machine->first_row;
	table->sequences[table->sequence_count + 1] = table->row_count;
	return range_map_add(&table->sequence_at, table->rows[machine->first_row].key,
			     machine->now.address, (uint32_t)table->sequence_count++);
}

static struct error *end_sequence(struct machine *machine)
{
	struct line_table *table = machine->table;
	if (table->row_count > machine->first_row && !machine->went_backwards &&
	    debug_file_has_code_at(machine->file, table->rows[machine->first_row].key))
		TRY(keep_sequence(machine));
	else
		table->row_count = machine->first_row;
	machine->first_row = table->row_count;
	machine->now = initial_registers;
	machine->went_backwards = false;
	return NULL;
}

static struct error *run_extended(struct machine *machine)
{
	uint64_t size;
	struct span bytes;
	TRY(cursor_uleb128(&machine->cursor, &size));
	TRY(cursor_bytes(&machine->cursor, size, &bytes));
	if (size && bytes.data[0] == DW_LNE_end_sequence)
		return end_sequence(machine);
	if (!size || bytes.data[0] != DW_LNE_set_address)
		return NULL;
	const struct span address = span_skip(bytes, 1);
	if (address.size != sizeof(uint32_t) && address.size != sizeof(uint64_t))
		return error_create("offset %zu: an address of %zu bytes", machine->cursor.offset,
				    address.size);
	machine->now.address = load_word(address.data, address.size, machine->cursor.order);
	return NULL;
}

static inline struct error *run_standard(struct machine *machine, uint8_t opcode)
{
	const struct line_header *header = machine->header;
	struct cursor *cursor = &machine->cursor;
	uint64_t operand;
	uint16_t distance;
	switch (opcode) {
	case DW_LNS_copy:
		return add_row(machine);
	case DW_LNS_advance_pc:
		TRY(cursor_uleb128(cursor, &operand));
		machine->now.address += operand * header->instruction_size;
		return NULL;
	case DW_LNS_advance_line:
		TRY(cursor_leb128(cursor, true, &operand));
		machine->now.line += operand;
		return NULL;
	case DW_LNS_set_file:
		return cursor_uleb128(cursor, &machine->now.file);
	case DW_LNS_const_add_pc:
		operand = (uint8_t)(UINT8_MAX - header->first_special_opcode) / header->line_range;
		machine->now.address += operand * header->instruction_size;
		return NULL;
	case DW_LNS_fixed_advance_pc:
		TRY(cursor_u16(cursor, &distance));
		machine->now.address += distance;
		return NULL;
	default:
		for (uint8_t left = (uint8_t)header->operand_counts.data[opcode - 1]; left; left--)
			TRY(cursor_uleb128(cursor, &operand));
		return NULL;
	}
}

static inline struct error *run_special(struct machine *machine, uint8_t opcode)
{
	const struct line_header *header = machine->header;
	const uint8_t step = (uint8_t)(opcode - header->first_special_opcode);
	machine->now.address += (uint64_t)(step / header->line_range) * header->instruction_size;
	machine->now.line += (uint64_t)(header->line_base + step % header->line_range);
	return add_row(machine);
}

struct error *line_table_init(struct line_table *table, const struct line_header *header,
			      const struct debug_file *file)
{
	struct machine machine = {
		.header = header,
		.file = file,
		.table = table,
		.cursor = header->program,
		.now = initial_registers,
	};
	while (cursor_left(&machine.cursor)) {
		const uint8_t opcode = (uint8_t)machine.cursor.bytes.data[machine.cursor.offset++];
		if (opcode >= header->first_special_opcode)
			TRY(run_special(&machine, opcode));
		else
			TRY(opcode ? run_standard(&machine, opcode) : run_extended(&machine));
	}
	return range_map_finish(&table->sequence_at);
}

bool line_table_find(const struct line_table *table, uint64_t address, uint32_t *file,
		     uint32_t *line)
{
	const uint32_t sequence = range_map_find(&table->sequence_at, address);
	if (sequence == RANGE_ABSENT)
		return false;
	const struct sort_item *row = table->rows + table->sequences[sequence];
	for (size_t left = table->sequences[sequence + 1] - table->sequences[sequence]; left > 1;
	     left -= left / 2)
		row += row[left / 2].key <= address ? left / 2 : 0;
	*file = (uint32_t)(row->value >> 32);
	*line = (uint32_t)row->value;
	return true;
}
