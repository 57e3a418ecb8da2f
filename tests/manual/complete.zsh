# complete.zsh FOLDER LINE: prints what zsh offers at the end of LINE, with the completions in FOLDER.
# It completes only in a terminal, so a second zsh runs in one and reports each word that it is offered.
zmodload zsh/zpty
export COMPLETIONS=$1 OFFERS=$(mktemp)
export SET_UP='
  fpath=($COMPLETIONS $fpath)
  autoload compinit && compinit -u -D
  compadd() {
    local -a words
    (( ${@[(I)-[OAD]]} )) || { builtin compadd -A words "$@"; print -rl -- $words >>$OFFERS }
    builtin compadd "$@"
  }
  finish() { kill -KILL $$ }
  comppostfuncs=(finish)'
zpty shell zsh -f -i
zpty -w shell 'eval $SET_UP'
zpty -w -n shell "$2"$'\t'
zpty -r shell >/dev/null
sed '/^$/d' $OFFERS
rm $OFFERS
