" Written by editors/highlighting.py.
if exists('b:current_syntax') | finish | endif
syntax case ignore

syntax keyword bookFlow and answer choose each else end fail has if is not on option or otherwise pass pick riddle
syntax keyword bookFlow roll seen stop test
syntax keyword bookKeyword a accessory across act action activate acts add adds aftermath against agility all allow
syntax keyword bookKeyword allowance ally along an any as aside assert at attack attributes available away back
syntax keyword bookKeyword banish become becomes before between beyond black blocked blocks blue body bonus book
syntax keyword bookKeyword borders boss break by calamity campaign cancel cap card cards carries chance change child
syntax keyword bookKeyword clarity class clear cleared clue colony color colour comanauts communicate copies cost
syntax keyword bookKeyword costs count critical cross crossing cue deactivate decide default defeat defense dice die
syntax keyword bookKeyword difficulty discard discards discover distance do door double doubles down draft draw drawn
syntax keyword bookKeyword drew drop drops encounters ending ends enemies entering equipped exit expect extend extra
syntax keyword bookKeyword failed fails failure farthest fast fewest first for forbid from gain gains game games gap
syntax keyword bookKeyword give given gives goal green half hand hands head heal heals hiding highest hit home
syntax keyword bookKeyword hostile hunt in inner insight instinct it items its last lasts later leads least life lift
syntax keyword bookKeyword like locked loot lose loses loss lost lower lowest main map margin marked may meets melee
syntax keyword bookKeyword more most move nearest negative nest never next no note number objective of once one open
syntax keyword bookKeyword opposed optional other outcome over packed passed paw paws per picked picks picture place
syntax keyword bookKeyword placed play played player plays population powered prefer previous prize prizes promise
syntax keyword bookKeyword purple quest raise random range ranged reach recover red removal remove renamed repair
syntax keyword bookKeyword repeat reroll resistance reveal revealed rolled rolls round rounded rules safe same says
syntax keyword bookKeyword scavenge search secret set setting setup showing side sight sign situation slot smarts
syntax keyword bookKeyword space spaces species speed spend spent start starts stash steal steals stored story
syntax keyword bookKeyword strength succeeds success suspicious swarm table tags take takes task testing text than
syntax keyword bookKeyword the their threat time to top total toward towards toxic track triples under until up use
syntax keyword bookKeyword used value variable visit vital walkthrough wall way when white win winnable with within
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
