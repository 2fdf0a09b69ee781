// From bytes to classified instructions. Most instructions repeat an earlier encoding, and those
// are answered from a cache.
#pragma once

#include "arch.h"
#include "base/memory.h"

// The text is printable ASCII that needs no escapes.
struct decoded {
	struct instruction instruction;
	uint64_t address; // the one that it refers to
	uint8_t size;
	bool has_address;
	// The address is the last operand. It has been cut off, so that the caller can name it.
	bool ends_in_address;
};

// For one thread.
struct decoder;

struct error *decoder_create(const struct arch *arch, const struct arch_encoding *encoding,
			     struct decoder **decoder);
void decoder_destroy(struct decoder *decoder);
DEFINE_AUTO(decoder)

// Both take at least one byte of `code`, which is not empty. The text lasts until the next call.
// What is no instruction comes back as data.
struct error *decoder_instruction(struct decoder *decoder, struct span code, uint64_t address,
				  struct decoded *decoded);
void decoder_data(struct decoder *decoder, struct span code, uint64_t address,
		  struct decoded *decoded);
