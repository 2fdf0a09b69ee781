#include "samples/frames.h"

static enum cpu_mode mode_of_context(int64_t context)
{
	switch (context) {
	case CONTEXT_HYPERVISOR:
		return MODE_HYPERVISOR;
	case CONTEXT_KERNEL:
		return MODE_KERNEL;
	case CONTEXT_USER:
		return MODE_USER;
	case CONTEXT_GUEST_KERNEL:
		return MODE_GUEST_KERNEL;
	case CONTEXT_GUEST_USER:
		return MODE_GUEST_USER;
	default:
		return MODE_UNKNOWN;
	}
}

// The first address of each context is where it was interrupted; the others are return addresses.
static struct error *add_chain(struct frames *frames, struct span chain, enum byte_order order,
			       enum cpu_mode mode, uint64_t *cookie)
{
	TRY(GROW(frames->items, frames->capacity, frames->count + chain.size / 8 + 1));
	struct frame *next = frames->items + frames->count;
	bool is_caller = false;
	for (size_t at = 0; at < chain.size; at += 8) {
		const uint64_t entry = load_u64(chain.data + at, order);
		if (entry < (uint64_t)CONTEXT_LOWEST) {
			*next++ = (struct frame){ entry, mode, is_caller };
			is_caller = true;
		} else if ((int64_t)entry == CONTEXT_USER_DEFERRED) {
			*cookie = at + 8 < chain.size ? load_u64(chain.data + at + 8, order) : 0;
			break;
		} else {
			mode = mode_of_context((int64_t)entry);
			is_caller = false;
		}
	}
	frames->count = (size_t)(next - frames->items);
	return NULL;
}

struct error *frames_read(struct frames *frames, const struct perf_sample *sample, uint64_t *cookie)
{
	frames->count = 0;
	frames->is_cut = false;
	*cookie = 0;
	TRY(add_chain(frames, sample->chain, sample->order, sample->mode, cookie));

	// A precise event's address is not quite the chain's first, and a tally must agree with it.
	if (!frames->count || frames->items[0].mode != sample->mode) {
		memmove(frames->items + 1, frames->items, frames->count * sizeof(*frames->items));
		frames->count++;
	}
	frames->items[0] = (struct frame){ sample->ip, sample->mode, false };
	return NULL;
}

struct error *frames_read_deferred(struct frames *frames, struct span chain, enum byte_order order)
{
	// A sample in user space already has the first address.
	const struct frame leaf = frames->items[0];
	if (leaf.mode == MODE_USER && chain.size >= 8)
		frames->count = 0;
	uint64_t cookie;
	TRY(add_chain(frames, chain, order, MODE_USER, &cookie));
	frames->items[0] = leaf;
	frames->count = MAX(frames->count, 1);
	return NULL;
}

size_t frames_first_user(const struct frames *frames)
{
	size_t first = 0;
	while (first < frames->count && frames->items[first].mode != MODE_USER)
		first++;
	return first;
}
