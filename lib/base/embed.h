// A text file as a C string. The path is from the repository's top, where the compiler runs.
#pragma once

#define EMBED_TEXT(name, path)                                                       \
	__asm__(".pushsection .rodata." #name ", \"a\"\n" #name ":\n.incbin \"" path \
		"\"\n.byte 0\n.popsection");                                         \
	extern const char name[] __attribute__((visibility("hidden")))
