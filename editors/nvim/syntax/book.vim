" Written by editors/highlighting.py.
if exists('b:current_syntax') | finish | endif
syntax case ignore

syntax keyword bookFlow and answer choose each else end fail has if is not on option or otherwise pass pick riddle
syntax keyword bookFlow roll seen stop test
syntax keyword bookKeyword a accessory across act action activate acts add adds aftermath against agility all allow
syntax keyword bookKeyword allowance ally along an any as assert at attack attributes available away back banish
syntax keyword bookKeyword become becomes before black blocked blocks blue body bonus book borders boss break by
syntax keyword bookKeyword calamity campaign cancel cap card cards carries chance change child class clear cleared
syntax keyword bookKeyword clue colony color colour comanauts communicate copies cost costs count critical cross
syntax keyword bookKeyword crossing cue deactivate decide default defeat defense dice die difficulty discard discards
syntax keyword bookKeyword discover distance do door double doubles down draft draw drawn drew drop drops encounters
syntax keyword bookKeyword ending ends enemies equipped exit expect extend extra failed fails failure farthest fast
syntax keyword bookKeyword fewest first for forbid from gain gains game games gap give given gives goal green half
syntax keyword bookKeyword hand hands head heal heals hiding highest hit home hostile hunt in inner insight instinct
syntax keyword bookKeyword items its lasts later leads least life lift like locked loot lose loses loss lost lower
syntax keyword bookKeyword lowest main map margin marked may melee more most move nearest negative nest never next no
syntax keyword bookKeyword note number objective of once one open opposed optional other outcome over passed paw paws
syntax keyword bookKeyword per picks picture place play played player plays population powered prefer previous prize
syntax keyword bookKeyword prizes promise purple quest raise random range ranged reach recover red removal remove
syntax keyword bookKeyword renamed repair repeat reroll resistance reveal revealed rolled rolls round rounded rules
syntax keyword bookKeyword safe same says scavenge search set setting setup showing side sight sign situation slot
syntax keyword bookKeyword smarts space spaces species speed spend spent start starts stash steal steals stored story
syntax keyword bookKeyword strength succeeds success suspicious swarm table tags take takes task testing text than
syntax keyword bookKeyword the their threat time to top total toward towards toxic track triples under up use used
syntax keyword bookKeyword value variable visit vital walkthrough wall way when white win winnable with within
syntax keyword bookKeyword without won worth wound wounds yellow
syntax match bookKeyword /\<\%(ability\|avatar\|border\|character\|comazone\|counter\|demon\|discovery\|encounter\|enemy\|entry\|environment\|figure\|flag\|goto\|influence\|item\|mission\|pack\|page\|read\|rule\|sheet\|state\|status\|structure\|token\|totem\|travel\|turn\|vehicle\)\>/
syntax match bookDeclaration /^\%(ability\|avatar\|border\|character\|comazone\|counter\|demon\|discovery\|encounter\|enemy\|entry\|environment\|figure\|flag\|influence\|item\|mission\|pack\|page\|rule\|sheet\|state\|status\|structure\|token\|totem\|travel\|vehicle\)\>/ nextgroup=bookName skipwhite
syntax match bookDeclaration /^\s\+\%(counter\|entry\|flag\|state\)\>/ nextgroup=bookName skipwhite
syntax match bookFlow /\<\%(goto\|read\|turn\s\+to\)\>/ nextgroup=bookName skipwhite
syntax match bookName /\k\+\%([.-]\k\+\)\?/ contained
syntax match bookNumber /\<\%(\d*d\)\?\d\+\>/
syntax match bookGrid /^\s*|[^#]*/
syntax region bookLabel start=/["“]/ skip=/\\./ end=/["”]/ end=/$/ contains=@Spell
syntax match bookComment /[#＃].*/ contains=@Spell
syntax region bookProse matchgroup=bookMark start=/\%(^\|:\)\s*[>＞]/ end=/$/ keepend contains=@bookInProse,@Spell
syntax cluster bookInProse contains=bookEscape,bookBraces,bookEmphasis,bookStrong
syntax match bookBraces /{[^{}:]*[}:]\|[|}]/ contained
syntax match bookEmphasis /\*[^* ][^*{}|]*\*/ contained contains=@Spell
syntax match bookStrong /\*\*[^* ][^*{}|]*\*\*/ contained contains=@Spell
syntax match bookEscape /\\.\?/ contained

highlight default link bookFlow Statement
highlight default link bookKeyword Keyword
highlight default link bookDeclaration Type
highlight default link bookName Function
highlight default link bookNumber Number
highlight default link bookGrid Constant
highlight default link bookLabel String
highlight default link bookComment Comment
highlight default link bookMark Special
highlight default link bookBraces Identifier
highlight default link bookEscape SpecialChar
highlight default bookEmphasis cterm=italic gui=italic
highlight default bookStrong cterm=bold gui=bold

let b:current_syntax = 'book'
