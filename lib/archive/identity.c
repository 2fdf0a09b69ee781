#include "archive/identity.h"

#include "base/number.h"

enum { RECORDED_ID_LONGEST = 20 };

struct span jit_map_pid(struct span path)
{
	uint64_t pid;
	const bool is_map = span_eat(&path, "/tmp/perf-") && span_eat_suffix(&path, ".map") &&
			    parse_decimal(path, &pid);
	return is_map ? path : SPAN("");
}

enum code_kind code_kind_of(struct span path, struct span anchor, bool is_kernel_mode)
{
	if (span_starts(path, KERNEL_OBJECT) || (is_kernel_mode && !path.size))
		return CODE_KERNEL;
	if (is_kernel_mode)
		return span_equal(path, anchor) && !span_starts(path, "/") &&
				       !span_starts(path, "[") ?
			       CODE_REGISTERED :
			       CODE_MODULE;
	if (span_starts(path, "[vdso"))
		return CODE_VDSO;
	return jit_map_pid(path).size ? CODE_JIT : CODE_FILE;
}

struct span identity_file_path(const struct identity *identity)
{
	struct span path = identity->kind == CODE_MODULE && identity->anchor.size ?
				   identity->anchor :
				   identity->path;
	span_eat_suffix(&path, " (deleted)");
	return path;
}

// perf names a module by its file, or as [name] when it found none.
void identity_put_module_name(const struct identity *identity, struct buffer *out)
{
	struct span name = span_base_name(identity->path);
	if (span_eat(&name, "["))
		span_eat_suffix(&name, "]");
	const char *suffix = span_search(name, SPAN(".ko"));
	if (suffix)
		name = span_between(name.data, suffix);
	for (size_t i = 0; i < name.size; i++)
		buffer_put_byte(out, name.data[i] == '-' ? '_' : name.data[i]);
}

// perf cuts an id to 20 bytes, and older versions pad a shorter one with zeros.
bool build_id_matches(struct span recorded, struct span own)
{
	own = span_head(own, RECORDED_ID_LONGEST);
	if (!own.size || !recorded.size || recorded.size % 2)
		return false;
	for (size_t i = 0; i < own.size || i < recorded.size / 2; i++) {
		uint64_t byte = 0;
		const struct span digits = span_head(span_skip(recorded, 2 * i), 2);
		if (digits.size && !parse_hex(digits, &byte))
			return false;
		if (i < RECORDED_ID_LONGEST && byte != (i < own.size ? (uint8_t)own.data[i] : 0))
			return false;
	}
	return true;
}

void origin_put(const struct origin *origin, struct buffer *out)
{
	buffer_put_decimal(out, origin->time);
	buffer_put_byte(out, ',');
	buffer_put(out, origin->key);
	buffer_put_byte(out, ',');
	buffer_put(out, origin->host);
}

struct origin origin_parse(struct span text)
{
	struct origin origin = { 0 };
	if (parse_decimal(span_cut(&text, ','), &origin.time)) {
		origin.key = span_cut(&text, ',');
		origin.host = text;
	}
	return origin;
}

void file_key_put(const struct file_key *key, struct buffer *out)
{
	const uint64_t parts[] = { key->major, key->minor, key->inode, key->generation };
	for (size_t i = 0; i < sizeof(parts) / sizeof(*parts); i++) {
		buffer_put_string(out, i ? ":" : "");
		buffer_put_decimal(out, parts[i]);
	}
}

bool file_key_parse(struct span text, struct file_key *key)
{
	uint64_t parts[4];
	for (size_t i = 0; i < sizeof(parts) / sizeof(*parts); i++)
		if (!parse_decimal(span_cut(&text, ':'), &parts[i]))
			return false;
	*key = (struct file_key){ (uint32_t)parts[0], (uint32_t)parts[1], parts[2], parts[3] };
	return true;
}

void kernel_key_put(struct span release, struct span build_id, struct buffer *out)
{
	buffer_put(out, release);
	buffer_put_byte(out, ':');
	buffer_put_hex_bytes(out, build_id);
}

struct kernel_key identity_kernel(const struct identity *identity)
{
	struct span key = origin_parse(identity->origin).key;
	const struct span release = span_cut(&key, ':');
	const bool has_own_id = identity->kind == CODE_KERNEL && identity->build_id.size;
	return (struct kernel_key){ release, has_own_id ? identity->build_id : key };
}
