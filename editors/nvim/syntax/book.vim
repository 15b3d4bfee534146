" Written by editors/highlighting.py.
if exists('b:current_syntax') | finish | endif
syntax case ignore

syntax keyword bookFlow and answer choose each else end fail has if is not on option or otherwise pass pick riddle
syntax keyword bookFlow roll seen stop test
syntax keyword bookKeyword a accessory across act action activate acts add adds aftermath against agility all allow
syntax keyword bookKeyword allowance ally along an any as assert at attack attributes available away back banish
syntax keyword bookKeyword become becomes before between beyond black blocked blocks blue body bonus book borders
syntax keyword bookKeyword boss break by calamity campaign cancel cap card cards carries chance change child class
syntax keyword bookKeyword clear cleared clue colony color colour comanauts communicate copies cost costs count
syntax keyword bookKeyword critical cross crossing cue deactivate decide default defeat defense dice die difficulty
syntax keyword bookKeyword discard discards discover distance do door double doubles down draft draw drawn drew drop
syntax keyword bookKeyword drops encounters ending ends enemies entering equipped exit expect extend extra failed
syntax keyword bookKeyword fails failure farthest fast fewest first for forbid from gain gains game games gap give
syntax keyword bookKeyword given gives goal green half hand hands head heal heals hiding highest hit home hostile
syntax keyword bookKeyword hunt in inner insight instinct items its lasts later leads least life lift like locked
syntax keyword bookKeyword loot lose loses loss lost lower lowest main map margin marked may melee more most move
syntax keyword bookKeyword nearest negative nest never next no note number objective of once one open opposed
syntax keyword bookKeyword optional other outcome over passed paw paws per picks picture place play played player
syntax keyword bookKeyword plays population powered prefer previous prize prizes promise purple quest raise random
syntax keyword bookKeyword range ranged reach recover red removal remove renamed repair repeat reroll resistance
syntax keyword bookKeyword reveal revealed rolled rolls round rounded rules safe same says scavenge search secret set
syntax keyword bookKeyword setting setup showing side sight sign situation slot smarts space spaces species speed
syntax keyword bookKeyword spend spent start starts stash steal steals stored story strength succeeds success
syntax keyword bookKeyword suspicious swarm table tags take takes task testing text than the their threat time to top
syntax keyword bookKeyword total toward towards toxic track triples under up use used value variable visit vital
syntax keyword bookKeyword walkthrough wall way when white win winnable with within without won worth wound wounds
syntax keyword bookKeyword yellow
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
