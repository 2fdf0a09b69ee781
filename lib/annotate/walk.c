#include "annotate/walk.h"

#include "annotate/flow.h"
#include "annotate/relocations.h"
#include "symbols/names.h"

struct walk {
	const struct function *function;
	const struct program *program;
	struct span label; // the function's name without a version, like any other in a label
	struct flow flow;
	// What is still to come of each.
	const struct relocation *relocation, *relocations_end;
	size_t next_sample;
};

void walker_deinit(struct walker *walker)
{
	printer_deinit(&walker->printer);
	sweep_deinit(&walker->sweep);
	source_frames_deinit(&walker->frames);
}

static void name_place(const struct walk *walk, struct place *place)
{
	const struct function *function = walk->function;
	const struct heading *heading = &function->heading;
	const uint64_t offset = place->address - heading->start;
	place->is_outside = offset >= function->address - heading->start + function->code.size;
	if (place->is_outside) {
		program_name(walk->program, function_section(function), place);
		place->is_outside = !heading->name.size ||
				    place->address - (uint64_t)place->offset != heading->start;
	} else {
		place->name = walk->label;
		place->offset = (int64_t)offset;
	}
}

// The first relocation within the instruction, or NULL. One to a label beside the upper part of an
// address only refers back to that part.
static const struct relocation *take_relocation(struct walk *walk, const struct line *line,
						size_t size)
{
	const struct relocation *first = NULL;
	for (; walk->relocation != walk->relocations_end &&
	       walk->relocation->address < line->address + size;
	     walk->relocation++)
		first = first ? first : walk->relocation;
	return first && first->is_anonymous && first->is_code && line->instruction.registers.base ?
		       NULL :
		       first;
}

static void find_place(struct walk *walk, const struct decoded *decoded, struct line *line)
{
	const struct function *function = walk->function;
	const struct relocation *relocation = take_relocation(walk, line, decoded->size);
	if (relocation) {
		line->place = relocation_place(walk->program, relocation, decoded, line->address);
		line->place.is_outside =
			!span_equal(relocation->section, function_section(function)) ||
			line->place.address - function->address >= function->code.size;
	} else if (decoded->has_address) {
		line->place = (struct place){ .address = decoded->address, .has_address = true };
		if (!(line->instruction.flags & TRAIT_UPPER_PART))
			name_place(walk, &line->place);
	}
	if (flow_follow(&walk->flow, line))
		name_place(walk, &line->place);
	flow_set_target(walk->program->arch, function->heading.name, line);
}

// A sample within an instruction counts for that instruction.
static void take_samples(struct walk *walk, size_t end, struct line *line)
{
	const struct function *function = walk->function;
	for (; walk->next_sample < function->sample_count; walk->next_sample++) {
		const struct sample *sample = &function->samples[walk->next_sample];
		if (sample->address - function->address >= end)
			return;
		line->samples += sample->samples;
		line->period += sample->period;
	}
}

struct error *walk_function(struct walker *walker, const struct function *function,
			    struct ordered_output *output)
{
	struct walk walk = { .function = function,
			     .program = function->program,
			     .label = name_without_version(function->heading.name) };
	const struct region *region = function->region;
	if (region && region->relocation_count) {
		walk.relocation = relocations_from(region, function->address);
		walk.relocations_end = region->relocations + region->relocation_count;
	}
	TRY(sweep_begin(&walker->sweep, function));
	TRY(printer_begin(&walker->printer, &function->heading));
	for (size_t offset = 0; offset < function->code.size;) {
		struct decoded decoded;
		TRY(sweep_next(&walker->sweep, offset, &decoded));
		struct line line = { .address = function->address + offset,
				     .instruction = decoded.instruction,
				     .ends_in_place = decoded.ends_in_address,
				     .is_plain = true };
		offset += decoded.size;
		find_place(&walk, &decoded, &line);
		take_samples(&walk, offset, &line);
		if (walk.program->lines)
			source_lines_fill(walk.program->lines, function_section(function),
					  &walker->frames, &line);
		TRY(printer_add(&walker->printer, &line));
		TRY(ordered_spill(output));
	}
	return printer_end(&walker->printer);
}
