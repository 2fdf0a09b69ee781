# shellcheck shell=bash
# Completion for every sympipe command: options come from its --help, all else is a file name.
# It is installed under each command's name, and serves the command that it is named after.
_sympipe() {
	COMPREPLY=()
	[[ $2 == -* && " ${COMP_WORDS[*]:1:COMP_CWORD-1} " != *' -- '* ]] || return 0
	local options
	options=$("${1/#\~\//$HOME/}" --help 2>/dev/null | sed -En 's/^ +(-., )?(--[a-z0-9-]+).*/\2/p')
	mapfile -t COMPREPLY < <(compgen -W "$options" -- "$2")
}

complete -o default -o bashdefault -F _sympipe "${BASH_SOURCE[0]##*/}"
