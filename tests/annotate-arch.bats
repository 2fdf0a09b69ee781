#!/usr/bin/env bats
# Each architecture's rules, against what an assembler was given and what objdump labels.
# Assembly has dollar signs of its own.
# shellcheck disable=SC2016
load common

# assemble TRIPLE [ATTRIBUTES]: code.o from stdin. In a pipe it cannot skip, so its callers do.
assemble() {
	llvm-mc -triple "$1" -mattr="${2:-}" -filetype obj -o code.o
}

# check_kinds TRIPLE ATTRIBUTES 'INSTRUCTION|KIND|FLAGS'...: by each route, where the instruction
# may name `here`, its own function's start, or `there`, the next function.
check_kinds() {
	need_commands llvm-mc llvm-objdump
	printf '%s\n' "${@:3}" >cases
	{
		printf '.text\n.type here,%%function\nhere:\n'
		cut -d '|' -f 1 cases
		printf '.size here,.-here\n.type there,%%function\nthere:\n%s\n.size there,.-there\n' "${3%%|*}"
	} | assemble "$1" "$2"
	mawk -F '|' '{ print $2 "|" $3 "|" (match($1, /t?here/) && $2 ~ /call|jump/ ? substr($1, RSTART, RLENGTH) : "") }' cases >expected
	ins-annotate code.o >file.tsv
	objdump -dr code.o | ins-annotate >gnu.tsv
	llvm-objdump -dr --triple="$1" --mattr="$2" code.o | ins-annotate >llvm.tsv
	for route in ${ROUTES:-file gnu llvm}; do
		echo "route: $route"
		columns name,kind,flags,target_name <"$route.tsv" | sed -n 's/^here|//p' | diff expected -
	done
}

# check_text ARCH 'INSTRUCTION|KIND|FLAGS|TARGET|TARGET_NAME'...: all at address 0x1000 in f.
check_text() {
	printf '%s\n' "${@:2}" >cases
	{ echo '00001000 <f>:' && cut -d '|' -f 1 cases | sed 's/^/    1000:\t/'; } | ins-annotate --arch "$1" |
		columns kind,flags,target,target_name | sed 's/|0x0*/|/' | diff <(cut -d '|' -f 2- cases) -
}

@test "x86-64" {
	check_kinds x86_64 '' 'call there|call|' 'call *%rax|call|indirect' 'jmp here|jump|' 'jmp there|jump|tail' \
		'jne there|jump|cond,tail' 'jrcxz here|jump|cond' 'loop here|jump|cond' 'jmp *8(%rax)|jump|indirect' \
		'notrack jmp *%rax|jump|indirect' '.byte 0xf3, 0xc3|ret|' 'ret $8|ret|' 'iretq|ret|' \
		'lock cmpxchg %ecx, (%rdi)|other|lock' 'xchg %ax, %ax|nop|' 'xchg %ax, %bx|mov|' 'movabs $1, %rax|mov|' \
		'.byte 0x66, 0x66, 0x2e, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0|nop|' 'rep stosb|other|' 'sete %al|other|'
	ROUTES='file gnu' check_kinds x86_64 '' 'nop|nop|' '.byte 0xf2; jmp there|jump|tail' '.byte 0x3e; je here|jump|cond'
	assert_lines "$(columns mnemonic <file.tsv)" nop 'bnd jmp' je,pt nop
	assert_lines "$(objdump -d -M intel code.o | ins-annotate | columns kind,target_name)" 'nop|' 'jump|there' 'jump|here' 'nop|'
}

@test "i386" {
	check_kinds i386 '' 'call there|call|' 'call *%gs:16|call|indirect' 'jecxz here|jump|cond' 'ret|ret|' \
		'.byte 0x8d, 0x74, 0x26, 0|nop|' 'lea 4(%esi), %esi|mov|'
}

@test "A32: a condition is not part of the stem" {
	check_kinds armv7 '' 'bl there|call|' 'ble here|jump|cond' 'bls here|jump|cond' 'blt here|jump|cond' \
		'blle there|call|cond' 'blls there|call|cond' 'bhs here|jump|cond' 'b there|jump|tail' 'blx r3|call|indirect' \
		'blx fp|call|indirect' 'bx lr|ret|' 'bxeq lr|ret|cond' 'bx ip|jump|indirect' 'pop {r4, pc}|ret|' 'pop {pc}|ret|' \
		'popne {r4, pc}|ret|cond' 'pop {r4, lr}|mov|' 'mov pc, lr|ret|' 'ldr pc, [r0]|jump|indirect' \
		'addls pc, pc, r0, lsl #2|jump|cond,indirect' 'add r0, pc, r0|other|' 'moveq r0, #1|mov|' 'bic r0, r0, #1|other|' \
		'nop|nop|' '.word 0xe12fff1e|data|'
}

@test "Thumb-2" {
	check_kinds thumbv7 '' 'bl there|call|' 'beq.n here|jump|cond' 'bne.w here|jump|cond' 'b.w there|jump|tail' \
		'cbz r0, there|jump|cond,tail' 'tbb [r0, r1]|jump|indirect' 'pop.w {r4, r8, pc}|ret|' 'ldr pc, [sp], #4|ret|' \
		'ite eq|other|' 'moveq r0, #1|mov|' 'bxne lr|ret|cond' 'bx lr|ret|' 'nop.w|nop|' \
		'add lr, r6|other|' 'bx lr|jump|indirect' 'add r0, lr|other|' 'bx lr|ret|'
}

@test "arm64" {
	check_kinds aarch64 +v8.3a,+lse 'bl there|call|' 'blr x1|call|indirect' 'blraa x1, x2|call|indirect' 'b there|jump|tail' \
		'b.hs here|jump|cond' 'cbnz w0, here|jump|cond' 'tbz w0, #1, here|jump|cond' 'br x16|jump|indirect' \
		'brabz x1|jump|indirect' 'ret|ret|' 'retaa|ret|' 'bic x0, x0, x1|other|' 'brk #1|other|' 'ldp x0, x1, [sp]|mov|' \
		'ldadd x0, x1, [x2]|other|' 'nop|nop|' '.word 0xd65f03c0|data|'
}

@test "PowerPC" {
	check_kinds powerpc64le '' 'bl there|call|' 'bctrl|call|indirect' 'b there|jump|tail' 'bnl here|jump|cond' \
		'bns 7, here|jump|cond' 'bdnz here|jump|cond' 'beq- here|jump|cond' 'bctr|jump|indirect' 'blr|ret|' 'beqlr|ret|cond' \
		'bltlr+|ret|cond' 'bcl 20, 31, .+4|other|' 'bpermd 1, 2, 3|other|' 'mr 3, 4|mov|' 'nop|nop|'
}

@test "s390" {
	ROUTES='file gnu' check_kinds s390x +vector 'brasl %r14, there|call|' 'basr %r14, %r1|call|indirect' \
		'basr %r1, 0|other|' 'jg there|jump|tail' 'jnhe here|jump|cond' 'cgije %r4, 1, here|jump|cond' \
		'brctg %r1, here|jump|cond' 'br %r14|ret|' 'ber %r14|ret|cond' 'blr %r14|ret|cond' 'br %r1|jump|indirect' \
		'b 0(%r1,%r2)|jump|indirect' 'bcr 0, %r7|nop|' 'bcr 15, %r0|other|' 'larl %r1, there|mov|'
}

@test "RISC-V: a0 to a7 are registers" {
	check_kinds riscv64 +zbs 'jal there|call|' 'jalr a5|call|indirect' 'bne a4, a5, here|jump|cond' 'beqz a0, here|jump|cond' \
		'j there|jump|tail' 'jal t1, here|jump|' 'jr a5|jump|indirect' 'ret|ret|' 'mv a0, a1|mov|' 'nop|nop|'
	ROUTES='file llvm' check_kinds riscv64 +zbs,+zba 'bset a0, a1, a2|other|' 'sh1add a0, a1, a2|other|'
}

@test "RISC-V: auipc and jalr make one direct call" {
	need_commands llvm-mc llvm-objdump
	printf 'f: call far\n tail far\n lla a0, counter\n.size f,.-f\n.skip 8192\nfar: ret\n.size far,4\n.data\n.quad 0\ncounter: .quad 0\n.size counter,8\n' |
		assemble riscv64
	need_commands ld.lld
	ld.lld -e 0 code.o -o code
	for file in code.o code; do
		assert_lines "$(ins-annotate --symbol f "$file" | columns kind,flags,target_name,comment | sed -n '2~2p')" \
			'call||far|' 'jump|tail|far|' "$([[ $file == code ]] && echo other || echo mov)|||counter"
	done
}

@test "MIPS: only jr ra returns, and likely branches do not link" {
	check_kinds mips '' '.set noreorder; bal there|call|' 'jalr $25|call|indirect' 'bgezal $4, there|call|cond' \
		'beql $4, $5, here|jump|cond' 'bne $2, $4, here|jump|cond' 'b there|jump|tail' 'jr $25|jump|indirect' 'jr $31|ret|' \
		'break|other|' 'nop|nop|'
	check_kinds mips '' '.set noreorder; jal there|call|' 'j there|jump|tail' 'j here|jump|'
}

@test "SPARC" {
	ROUTES='file gnu' check_kinds sparcv9 '' 'nop|nop|' 'call %g1|call|indirect' 'bne,a,pn %icc, here|jump|cond' 'bgu here|jump|cond' \
		'bpos here|jump|cond' 'bl here|jump|cond' 'fbule here|jump|cond' 'ba there|jump|tail' \
		'jmp %g1|jump|indirect' 'ret|ret|' 'retl|ret|' 'jmp %i7+12|ret|' 'btst 1, %g1|other|'
}

@test "LoongArch: GNU's target is in the comment, and LLVM prints a displacement" {
	check_text loongarch 'bl -40(0xfffffd8) # 0xfd8|call||fd8|' 'bl 256 # 1100 <g>|call||1100|g' 'bl -16 <g>|call||ff0|g' \
		'beq $a0, $a1, 8(0x8) # 1008 <f+0x8>|jump|cond|1008|f+0x8' 'bceqz $fcc0, 12 <f+0xc>|jump|cond|100c|f+0xc' \
		'b 64 <g>|jump|tail|1040|g' 'jirl $ra, $t0, 0|call|indirect||' 'jirl $zero, $ra, 0|ret|||' 'ret|ret|||' \
		'jr $t0|jump|indirect||' 'andi $zero, $zero, 0x0|nop|||' 'bstrpick.d $a0, $a0, 31, 0|other|||'
	check_text loongarch 'pcaddu18i $ra, 2|mov|||' 'jirl $ra, $ra, -4|call||80ffc|' 'jirl $ra, $ra, 0|call|indirect||'
}

@test "ARC: the target is in the comment" {
	check_text arc 'brne.nt r12,r3,-98 ;f9e <g+0x5ca>|jump|cond|f9e|g+0x5ca' 'bl.d 512 ;1200 <g>|call||1200|g' \
		'blt 8 ;1008 <f+0x8>|jump|cond|1008|f+0x8' 'bl_s 512 ;1200 <g>|call||1200|g' 'jl_s [r2]|call|indirect||' \
		'j_s [blink]|ret|||' 'jeq_s [blink]|ret|cond||' 'j_s.d [r0]|jump|indirect||' 'leave_s [r13,blink,pcl]|ret|||' \
		'btst r0,1|other|||' 'bmsk r0,r0,7|other|||'
}

@test "C-SKY" {
	check_text csky 'bsr 0x1200 // 1200 <g>|call||1200|g' 'bt 0x1008 // 1008 <f+0x8>|jump|cond|1008|f+0x8' \
		'bnezad r3, 0x1008|jump|cond|1008|' 'jsr r2|call|indirect||' 'jmp r15|ret|||' 'jmp r3|jump|indirect||' 'rts|ret|||' \
		'pop r4, r15|ret|||' 'btsti r0, 1|other|||'
}

@test "on arm and arm64, a label with an offset is not the callee" {
	check_text arm64 'bl 1200 <g+0x1c>|call||1200|' 'bl 1200 <operator+(A, A)>|call||1200|operator+(A, A)' \
		'bl 1200 <A<B<int> >::operator/(int) const> // remark|call||1200|A<B<int> >::operator/(int) const' \
		'b.cs 1008 <f+0x8>  // b.hs, b.nlast|jump|cond|1008|f+0x8'
	check_text arm 'bl 1200 <g+0x1c>|call||1200|' 'bl 1200 <g@@GLIBC_2.4>|call||1200|g' 'blx 1200 <g@plt> ; old|call||1200|g@plt' \
		'blx 1204 <g@plt+0x4> @ new|call||1204|g@plt'
	check_text x86 'call 1200 <g+0x1c>|call||1200|g+0x1c' 'call 1200 <f::{lambda()#1}>|call||1200|f::{lambda()#1}' \
		'jne 900 <f.cold>|jump|cond|900|f.cold' 'jmp 900 <f.cold>|jump||900|f.cold' \
		'jmp 900 <.text.unlikely+0x8>|jump||900|.text.unlikely+0x8'
	check_text powerpc 'bl 1208 <g+0x8>|call||1208|g'
}

@test "a failed init names its architecture, and init runs once" {
	"$SYMPIPE_BUILD/tests/property/classifier" 1
}

# labelled CALLS OTHERS < TEXT: `address|kind|target` for each instruction whose last operand objdump
# labels. It is a jump unless its mnemonic matches one of the two patterns.
labelled() {
	mawk -v calls="^($1)\$" -v others="^($2)\$" '
		index($0, "<") && /^ *[0-9a-f]+:\t/ && match($0, /[ \t,;][0-9a-f]+ </) {
			if ($2 ~ others || substr($0, 1, RSTART) ~ /[ \t](#|@|!) /) next
			print substr($1, 1, length($1) - 1) "|" ($2 ~ calls ? "call" : "jump") "|" substr($0, RSTART + 1, RLENGTH - 3)
		}'
}

direct_branches() {
	mawk -F '\t' 'NR > 1 && $8 != "" { sub(/^0x0*/, "", $1); sub(/^0x0*/, "", $8); print $1 "|" $6 "|" $8 }'
}

# check_library FILE CALLS OTHERS
check_library() {
	need_file "$1"
	objdump -d --no-show-raw-insn "$1" >text
	labelled "$2" "$3" <text >expected
	(($(wc -l <expected) > 50000))
	ins-annotate text | direct_branches | diff expected -
	ins-annotate "$1" | direct_branches | diff expected -
}

@test "glibc for arm64" {
	check_library /usr/aarch64-linux-gnu/lib/libc.so.6 bl 'adrp?|ldr'
}

@test "glibc for x86-64" {
	check_library /usr/lib/x86_64-linux-gnu/libc.so.6 call none
}

@test "glibc for i386" {
	check_library /usr/i686-linux-gnu/lib/libc.so.6 call none
}

@test "glibc for MIPS" {
	check_library /usr/mips64el-linux-gnuabi64/lib/libc.so.6 bal none
}

@test "glibc for PowerPC" {
	check_library /usr/powerpc64le-linux-gnu/lib/libc.so.6 bl bcl
	check_library /usr/powerpc64-linux-gnu/lib/libc.so.6 bl bcl
}

@test "glibc for RISC-V" {
	check_library /usr/riscv64-linux-gnu/lib/libc.so.6 jal none
}

@test "glibc for s390" {
	check_library /usr/s390x-linux-gnu/lib/libc.so.6 'brasl?' '.*rl'
}

@test "glibc for SPARC" {
	check_library /usr/sparc64-linux-gnu/lib/libc.so.6 call none
}

@test "glibc for ARC, as text" {
	need_commands arc-linux-gnu-objdump
	need_file /usr/arc-linux-gnu/lib/libc.so.6
	arc-linux-gnu-objdump -d --no-show-raw-insn /usr/arc-linux-gnu/lib/libc.so.6 >text
	# lp only sets a loop up, and the conditions nt and nj are data read as code.
	labelled 'bl(_s|[a-z][a-z]z?|[cnpv])?(\\.d|\\.nt)?' '(add|ld|st|mov|sub|prefetch|bl?n[tj]|bl\\.nt\\.).*|lp' <text >expected
	ins-annotate text | direct_branches | diff expected -
}

# objdump decodes a stripped file's literal pools as code, so there only its own text can match it.
@test "glibc for ARM, stripped" {
	library=/usr/arm-linux-gnueabihf/lib/libc.so.6
	need_file "$library"
	objdump -d --no-show-raw-insn "$library" >text
	labelled 'blx?(eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le|al|<und>)?' 'bf.*|wls.*|le|letp|b<und>.*' <text | sort >expected
	ins-annotate text | direct_branches | sort | diff expected -
	ins-annotate "$library" | direct_branches | sort >found
	(($(comm -12 expected found | wc -l) * 100 >= $(wc -l <expected) * 97))
}

@test "glibc for ARM: mapping symbols give the truth for a stripped copy" {
	need_commands ld.lld llvm-objcopy
	need_file /usr/arm-linux-gnueabihf/lib/libc.a
	ld.lld -static -e 0 --whole-archive /usr/arm-linux-gnueabihf/lib/libc.a --noinhibit-exec -z muldefs -o libc 2>/dev/null
	check_library libc 'blx?(eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?' none
	# The linker pads with what reads as bmi.
	grep -v bmi text | labelled 'blx?(eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?' none | sort >expected
	llvm-objcopy --discard-all --wildcard -N '$*' libc stripped
	ins-annotate stripped | direct_branches | sort >found
	(($(comm -23 expected found | wc -l) * 5000 <= $(wc -l <expected)))
}

@test "A32 without symbols stays A32 where one call lies before a literal pool" {
	need_commands llvm-mc ld.lld
	{
		printf '.globl f\n.type f,%%function\nf: bx lr\n.size f,4\n'
		printf 'ldr r0, 1f\n.rept 20\nadd r0, r0, r1\n.endr\nbx lr\nbl f\n1: .word 1, 2, 3\n'
	} | assemble armv7
	ld.lld -shared -s -Bsymbolic code.o -o code.so
	ins-annotate code.so | columns mnemonic,target_name | grep -x 'bl|f'
}

@test "the header of ARM's PLT is A32 in a Thumb library" {
	library=/usr/arm-linux-gnueabihf/lib/libm.so.6
	need_file $library
	start=$(objdump -h $library | mawk '$2 == ".plt" { print $4 }')
	diff <(objdump -d -j .plt --no-show-raw-insn $library | mawk -F '\t' '/^ +[0-9a-f]+:/ && ++count <= 4 { print $2 }') \
		<(ins-annotate $library | columns addr,mnemonic | grep -A 3 "^0x0*$start|" | cut -d '|' -f 2)
}

@test "PLT stubs are named as objdump names them" {
	for triplet in aarch64-linux-gnu i686-linux-gnu riscv64-linux-gnu s390x-linux-gnu sparc64-linux-gnu arm-linux-gnueabihf; do
		library=/usr/$triplet/lib/libm.so.6
		[[ -e $library ]] || continue
		objdump -d -j .plt -j .plt.got "$library" | sed -n 's/^0*\([0-9a-f]*\) <\([^*]*@plt\)>:$/\1|\2/p' | sort >expected
		[[ -s expected ]]
		ins-annotate "$library" | columns offset,addr,name | sed -n 's/^0|0x0*//p' | sort | comm -23 expected - | diff /dev/null -
	done
}

@test "PowerPC's call stubs are named without symbols" {
	need_commands llvm-mc llvm-objdump
	need_commands ld.lld llvm-objcopy
	printf '.abiversion 2\n.globl f\n.type f,@function\nf: bl far\n nop\n blr\n.size f,.-f\n' | assemble powerpc64le
	ld.lld -shared -s code.o -o code.so
	assert_lines "$(ins-annotate --symbol f code.so | columns kind,target_name)" 'call|far@plt' 'mov|' 'ret|'
}

@test "any bytes are rows that cover them once" {
	need_commands llvm-mc llvm-objdump
	head -c 40000 <(zstd <"$(command -v objdump)") >noise
	for triple in x86_64 i386 armv7 thumbv7 aarch64 powerpc64le mips64el riscv64 sparcv9 s390x; do
		printf '.type f,%%function\nf: .incbin "noise"\n.byte 0x0f\n.size f,.-f\n' | assemble "$triple"
		llvm-objcopy --wildcard -N '$*' code.o
		# A sample on every byte: each row then counts its own size.
		{ table 'name|offset|samples' && seq 0 40000 | sed 's/.*/f\t&\t1/'; } | ins-annotate --object code.o |
			columns offset,samples,mnemonic | mawk -F '|' '$1 != end || $3 == "" { exit 1 } { end += $2 } END { exit end != 40001 }' end=0
	done
}
