#include "flame/svg.h"

#include <inttypes.h>
#include <math.h>

#include "base/embed.h"
#include "base/hash.h"
#include "base/output.h"
#include "flame/markup.h"

EMBED_TEXT(flame_style, "lib/flame/flame.css");
EMBED_TEXT(flame_script, "lib/flame/flame.js");

enum { ROW_HEIGHT = 18, TOOLBAR_HEIGHT = 36 };
// Narrower frames wait for a zoom, since browsers crawl under many. flame.js has the same figure.
static const double NARROWEST_SHOWN = 0.0005;

// A node with all that it calls. Places are fractions of the graph's width.
struct frame {
	uint64_t weight, weight_before;
	double free_from; // where its next child goes
};

struct flame {
	const struct stack_tree *tree;
	const struct flame_options *options;
	struct frame *frames;
	double before_scale, whole;
	uint32_t deepest;
};

static void flame_deinit(struct flame *flame)
{
	free(flame->frames);
}

// In a comparison both sides give width, so that what is gone stays in sight.
static double frame_width(const struct flame *flame, uint32_t node)
{
	const struct frame *frame = &flame->frames[node];
	return ((double)frame->weight + (double)frame->weight_before * flame->before_scale) /
	       flame->whole;
}

static bool is_drawn(const struct flame *flame, double width)
{
	const double resolution = (double)flame->options->resolution;
	return width > 0 && (resolution == 0 || width * resolution >= 1);
}

static struct error *measure(struct flame *flame)
{
	const struct stack_tree *tree = flame->tree;
	TRY(ALLOCATE(flame->frames, tree->node_count));
	for (uint32_t i = tree->node_count - 1; i != STACK_ROOT; i--) {
		const struct stack_node *node = stack_tree_node(tree, i);
		struct frame *frame = &flame->frames[i], *parent = &flame->frames[node->parent];
		frame->weight += node->weight;
		frame->weight_before += node->weight_before;
		parent->weight += frame->weight;
		parent->weight_before += frame->weight_before;
	}
	const bool scales = !flame->options->absolute && tree->total && tree->total_before;
	flame->before_scale = scales ? (double)tree->total / (double)tree->total_before : 1;
	flame->whole = (double)tree->total + (double)tree->total_before * flame->before_scale;

	for (struct stack_walk walk = { 0 }; flame->whole > 0 && stack_walk_next(&walk, tree);)
		if (walk.depth > flame->deepest && is_drawn(flame, frame_width(flame, walk.node)))
			flame->deepest = walk.depth;
	return NULL;
}

// Red for growth and blue for shrinking, at full strength from a factor of three.
static uint32_t change_colour(const struct flame *flame, const struct frame *frame)
{
	const double after = (double)frame->weight;
	const double before = (double)frame->weight_before * flame->before_scale;
	const double strength = fmin(fabs(after - before) / (after + before) * 2, 1);
	const uint32_t main = 235 + (uint32_t)(20 * strength);
	const uint32_t others = 235 - (uint32_t)(125 * strength);
	const uint32_t green = 235 - (uint32_t)(75 * strength);
	return after > before ? main << 16 | others << 8 | others :
				others << 16 | green << 8 | main;
}

// A name has one warm colour wherever it appears. What is no function's name is grey.
static uint32_t name_colour(struct span label)
{
	if (span_starts(label, "["))
		return 0xd0d4da;
	const uint32_t hash = (uint32_t)hash_span(label), warmth = hash % 80;
	return (243 + (hash >> 8) % 12) << 16 | (135 + warmth) << 8 |
	       (75 + warmth / 4 + (hash >> 16) % 30);
}

static void put_percent(struct buffer *out, double fraction, uint32_t decimals)
{
	uint64_t unit = 1;
	for (uint32_t i = 0; i < decimals; i++)
		unit *= 10;
	const uint64_t units = (uint64_t)llround(fraction * 100 * (double)unit);
	buffer_put_decimal(out, units / unit);
	// The leading 1 keeps the zeros after it, and gives its place to the point.
	buffer_put_decimal(out, unit + units % unit);
	if (!out->failed)
		out->data[out->size - decimals - 1] = '.';
	buffer_put_byte(out, '%');
}

static void put_weight(struct buffer *out, uint64_t weight, uint64_t total)
{
	buffer_put_decimal(out, weight);
	buffer_put_string(out, ", ");
	put_percent(out, total ? (double)weight / (double)total : 0, 2);
}

static void put_tooltip(const struct flame *flame, const struct frame *frame, struct span label,
			struct buffer *out)
{
	buffer_put_string(out, "<title>");
	markup_put_text(out, label);
	buffer_put_string(out, " (");
	if (flame->tree->total_before) {
		put_weight(out, frame->weight_before, flame->tree->total_before);
		buffer_put_string(out, " → ");
	}
	put_weight(out, frame->weight, flame->tree->total);
	buffer_put_string(out, ")</title>");
}

// An inner <svg> clips its label at any width, so the graph can fill whatever holds it.
static void put_frame(const struct flame *flame, struct stack_walk at, double left,
		      struct buffer *out)
{
	const struct frame *frame = &flame->frames[at.node];
	const struct span label = at.depth ? stack_tree_label(flame->tree, at.node) : SPAN("all");
	const double width = frame_width(flame, at.node);
	const uint64_t row = flame->options->root_on_top ? at.depth : flame->deepest - at.depth;
	const bool is_shown = width >= NARROWEST_SHOWN;

	buffer_put_string(out, "<svg x=\"");
	put_percent(out, left, 6);
	buffer_put_string(out, "\" width=\"");
	put_percent(out, width, 6);
	buffer_put_string(out, "\" y=\"");
	buffer_put_decimal(out, TOOLBAR_HEIGHT + row * ROW_HEIGHT);
	buffer_put_string(out, "\" height=\"");
	buffer_put_decimal(out, ROW_HEIGHT);
	buffer_put_string(out, is_shown ? "\">" : "\" display=\"none\">");
	put_tooltip(flame, frame, label, out);
	buffer_put_string(out, "<rect width=\"100%\" height=\"100%\" fill=\"#");
	buffer_put_hex(out, flame->tree->total_before ? change_colour(flame, frame) :
							name_colour(label));
	buffer_put_string(out, "\"/><text x=\"4\" y=\"13\">");
	if (is_shown)
		markup_put_text(out, label);
	buffer_put_string(out, "</text></svg>\n");
}

static struct error *put_frames(struct flame *flame, struct buffer *out)
{
	struct stack_walk walk = { 0 };
	put_frame(flame, walk, 0, out);
	while (stack_walk_next(&walk, flame->tree)) {
		struct frame *parent =
			&flame->frames[stack_tree_node(flame->tree, walk.node)->parent];
		const double left = parent->free_from, width = frame_width(flame, walk.node);
		flame->frames[walk.node].free_from = left;
		parent->free_from += width;
		if (is_drawn(flame, width))
			put_frame(flame, walk, left, out);
		TRY(output_spill(out));
	}
	return NULL;
}

struct error *flame_put(struct stack_tree *tree, const struct flame_options *options,
			struct buffer *out)
{
	CLEANUP(flame_deinit) struct flame flame = { .tree = tree, .options = options };
	TRY(stack_tree_sort(tree));
	TRY(measure(&flame));

	buffer_printf(out,
		      "<svg xmlns=\"http://www.w3.org/2000/svg\" id=\"flame\" width=\"100%%\" "
		      "height=\"%" PRIu64 "\">\n<style>%s</style>\n"
		      "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
		      "<text id=\"flame-title\" x=\"6\" y=\"22\">",
		      TOOLBAR_HEIGHT + ((uint64_t)flame.deepest + 1) * ROW_HEIGHT, flame_style);
	markup_put_text(out, span_of(options->title));
	if (flame.whole == 0)
		buffer_put_string(out, " (no stacks)");
	else if (tree->total_before)
		buffer_put_string(out, " (red grew, blue shrank)");
	buffer_put_string(out, "</text>\n<g id=\"flame-frames\">\n");
	if (flame.whole > 0)
		TRY(put_frames(&flame, out));
	buffer_printf(out, "</g>\n<script><![CDATA[\n%s]]></script>\n</svg>\n", flame_script);
	return NULL;
}
