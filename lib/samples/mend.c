#include "samples/mend.h"

#include <dwarf.h>

static bool link_is_caller(const struct walk *walk, const struct site *leaf, uint64_t link)
{
	return leaf->rule ? leaf->rule->return_kind == RETURN_IN_LINK && link :
			    leads_elsewhere(walk, leaf, link);
}

static struct error *insert_missing_caller(const struct walk *walk, const struct site *site,
					   struct frames *frames, size_t leaf)
{
	uint64_t link;
	if (!perf_sample_register(&walk->sample->recorded, walk->registers->perf_link, &link))
		return NULL;
	const struct frame caller = { link & ~walk->registers->return_address_tags, MODE_USER,
				      true };
	if (!link_is_caller(walk, site, caller.ip) ||
	    (leaf + 1 < frames->count && frames->items[leaf + 1].ip == caller.ip))
		return NULL;
	TRY(frames_add(frames, caller));
	struct frame *place = &frames->items[leaf + 1];
	memmove(place + 1, place, (frames->count - leaf - 2) * sizeof(*place));
	*place = caller;
	return NULL;
}

// After the leaf come the link register and then the slot in the frame above the stack pointer's.
// Both are right only for a leaf that has neither made a frame nor overwritten that register.
static void drop_stale_caller(const struct walk *walk, const struct site *site,
			      struct frames *frames, size_t leaf)
{
	const struct frame_rule *rule = site->rule;
	const Dwarf_Op *frame = rule->frame_address.operations;
	const bool has_frame =
		rule->frame_address.count != 1 || frame->atom != DW_OP_bregx || frame->number2;
	const bool is_saved = rule->return_kind == RETURN_ELSEWHERE &&
			      rule->return_location.operations[0].atom != DW_OP_regx;
	const size_t stale = leaf + (is_saved ? 1 : 2);
	if (stale >= frames->count || !frames->items[leaf + 1].is_caller ||
	    !frames->items[stale].is_caller)
		return;
	if (!has_frame && (!is_saved || leads_elsewhere(walk, site, frames->items[stale].ip)))
		return;
	frames->count--;
	memmove(&frames->items[stale], &frames->items[stale + 1],
		(frames->count - stale) * sizeof(*frames->items));
}

// Where the kernel follows a chain through a signal frame, the interrupted function is a leaf too.
struct error *mend_chain(const struct walk *walk, struct frames *frames)
{
	if (!walk->sample->recorded.chain.size)
		return NULL;
	for (size_t leaf = frames_first_user(frames); leaf < frames->count; leaf++) {
		if (frames->items[leaf].is_caller)
			continue;
		struct site site;
		TRY(find_site(walk, frames->items[leaf].ip, false, &site));
		if (walk->session->arch->leaf_caller == LEAF_CALLER_MISSING)
			return insert_missing_caller(walk, &site, frames, leaf);
		if (site.rule && !site.rule->is_signal_frame)
			drop_stale_caller(walk, &site, frames, leaf);
	}
	return NULL;
}
