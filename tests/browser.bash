# shellcheck shell=bash
# in_browser FILE SCRIPT: runs SCRIPT at the end of the page or SVG in headless Chromium, and prints
# what it passed to say(). An error in any script is printed too.
in_browser() {
	local copy=$BATS_TEST_TMPDIR/probed.${1##*.} sandbox=()
	((EUID != 0)) || sandbox=(--no-sandbox)
	local helpers="const say = value => console.log('SAID ' + value + ' END');
		const all = selector => [...document.querySelectorAll(selector)];
		const click = node => node.dispatchEvent(new MouseEvent('click', { bubbles: true, cancelable: true }));
		const type = (node, text) => { node.value = text; node.dispatchEvent(new Event('input')); };"
	if [[ $1 == *.svg ]]; then
		{ head -n -1 "$1" && echo "<script><![CDATA[{ $helpers $2 }]]></script></svg>"; } >"$copy"
	else
		{ cat "$1" && echo "<script>{ $helpers $2 }</script>"; } >"$copy"
	fi
	timeout 120 chromium --headless "${sandbox[@]}" --disable-gpu --disable-background-networking \
		--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir="$BATS_TEST_TMPDIR/chromium" \
		--window-size=1200,900 --enable-logging=stderr --dump-dom "file://$copy" 2>&1 >/dev/null |
		sed -n -e 's/.*:CONSOLE.*"SAID \(.*\) END".*/\1/p' -e t -e '/:CONSOLE/p'
}
