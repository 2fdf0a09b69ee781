#!/usr/bin/env bats
# Each way of installing must work with the source gone, and with nothing else of ours on PATH.
load common

# The outer make's variables and job server are not for these.
fresh_make() {
	env -u MAKEFLAGS -u MAKELEVEL -u MFLAGS make --silent "$@"
}

make_here() {
	need_plain_build
	fresh_make -C "$ROOT" BUILD="$(realpath --relative-to="$ROOT" "$SYMPIPE_BUILD")" "$@"
}

need_checkout() {
	need_plain_build
	[[ -e $ROOT/.git ]] || skip "not a git checkout"
}

# works PREFIX: packs a fresh recording and reports on it.
works() {
	local cc=/usr/bin/cc PATH=$1/bin:/usr/bin:/bin
	assert_equal "$(command -v capture-report)" "$1/bin/capture-report"
	assert_equal "$(echo _Z1fv | sym-demangle | sym-tally --folded)" 'f() 1'

	echo 'void spin(void) { for (volatile int i = 0; i < 100000000; i++); } int main(void) { spin(); }' |
		"$cc" -x c -o app -
	perf record -q -N -e cpu-clock:u -g -o perf.data ./app 2>/dev/null || skip "perf cannot record here"
	capture-pack -o app.tar.zst perf.data
	rm app perf.data
	capture-batch -o batch app.tar.zst
	assert_equal "$(columns name <batch/functions.tsv | sed -n 1p)" spin
	grep -q spin batch/reports/*/report.html
}

install_from() {
	fresh_make -C "$1" -j "$(nproc)" CFLAGS=-O0 install PREFIX="$PWD/prefix"
	rm -rf "$1"
	works "$PWD/prefix"
}

@test "install under DESTDIR and PREFIX, and uninstall" {
	make_here install DESTDIR="$PWD/a stage" PREFIX=/opt/x
	cd 'a stage/opt/x'
	for command in bin/*; do
		[[ -x $command && -s share/man/man1/${command#*/}.1 && -s share/bash-completion/completions/${command#*/} ]]
	done
	echo 'a;b 1' | PATH=/usr/bin:/bin bin/sym-flame | grep -c '<script>'
	touch bin/other
	make_here uninstall DESTDIR="$BATS_TEST_TMPDIR/a stage" PREFIX=/opt/x
	assert_equal "$(find . ! -type d)" ./bin/other
}

@test "the Debian package depends on every library that it links" {
	need_plain_build
	need_commands dpkg-shlibdeps
	package=$(cd "$ROOT" && realpath "$(make_here deb | tail -n 1)")
	dpkg-deb -x "$package" root
	depends=$(dpkg-deb -f "$package" Depends)
	for library in $(readelf -d root/usr/bin/* 2>/dev/null | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p' | sort -u); do
		owner=$(dpkg -S "*/$(cc -print-multiarch)/$library" | sed -n '1s/:.*//p')
		assert_regex "$depends" "(^|, )${owner//+/.}( |,|$)"
	done
	assert_regex "$depends" ', parallel'
	works "$PWD/root/usr"
}

@test "the dist tarball" {
	need_checkout
	make_here dist
	tar -xf "$SYMPIPE_BUILD/sympipe-$(sed -n 's/^VERSION := //p' "$ROOT/Makefile").tar.gz"
	install_from sympipe-*
}

@test "a clone of a git URL" {
	need_checkout
	git clone -q --depth 1 "file://$ROOT" clone
	install_from clone
}
