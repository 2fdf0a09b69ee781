// Address spaces against arrays with an entry for each address, through seeded maps and forks.
#include "property.h"
#include "samples/maps.h"

enum { ROUNDS = 20000, PROCESSES = 4, ADDRESSES = 200 };

struct process {
	struct address_space *space;
	uint64_t bases[ADDRESSES]; // each mapping has its own; 0 where nothing is
};

static void map_at_random(struct process *process, uint64_t base)
{
	static struct code_object object;
	const uint64_t start = random_below(ADDRESSES);
	const uint64_t size = random_below(random_below(20) ? 5 : ADDRESSES);
	const struct mapping mapping = { start, MIN(start + size, ADDRESSES), base,
					 random_below(5) ? &object : NULL };
	CHECK(!address_space_map(&process->space, mapping));
	for (uint64_t address = start; address < mapping.end; address++)
		process->bases[address] = mapping.object ? base : 0;
}

static void check_process(const struct process *process)
{
	uint64_t next_start = UINT64_MAX;
	for (uint64_t address = ADDRESSES; address-- > 0;) {
		const struct mapping *found = address_space_find(process->space, address);
		const uint64_t base = process->bases[address];
		CHECK((found ? found->base : 0) == base);
		CHECK(address_space_next_start(process->space, address) == next_start);
		if (base && (!address || process->bases[address - 1] != base))
			next_start = address;
	}
}

int main(int argc, char **argv)
{
	seed_from_arguments(argc, argv);
	static struct process processes[PROCESSES];
	for (uint64_t round = 1; round <= ROUNDS; round++) {
		struct process *process = &processes[random_below(PROCESSES)];
		struct process *child = &processes[random_below(PROCESSES)];
		if (child != process && !random_below(30)) {
			address_space_drop(&child->space);
			*child = *process;
			child->space = address_space_share(process->space);
		}
		map_at_random(process, round);
		check_process(process);
		check_process(child);
	}
	return 0;
}
