" Written by editors/highlighting.py.
if exists('b:current_syntax') | finish | endif
syntax case ignore

syntax keyword bookFlow and answer choose each else end fail has if is not on option or otherwise pass pick riddle
syntax keyword bookFlow roll seen stop test
syntax keyword bookKeyword a accessory across act action activate acts add adds aftermath against agility allow
syntax keyword bookKeyword allowance ally along an any art as assert at attack attributes available away back banish
syntax keyword bookKeyword become becomes before between beyond black blocked blocks blue body bonus book borders
syntax keyword bookKeyword boss break by calamity campaign cancel canvas cap card cards carries chance change child
syntax keyword bookKeyword class clear cleared clue colony comanauts communicate copies cost costs count critical
syntax keyword bookKeyword cross crossing cue deactivate decide default defeat defense dice die difficulty discover
syntax keyword bookKeyword distance do door double doubles down draft draw encounters ending ends enemies entering
syntax keyword bookKeyword exit expect extend extra failed fails failure farthest fast first for forbid from gain
syntax keyword bookKeyword gains game games gap given gives goal green half hand hands head heal heals hiding highest
syntax keyword bookKeyword hit home hostile hunt in inner insight instinct lasts later leads life lift like locked
syntax keyword bookKeyword loot lose loses loss lost lower lowest main map margin marked melee more move nearest
syntax keyword bookKeyword negative nest never next no note number objective of once one open opposed optional other
syntax keyword bookKeyword outcome over passed paw paws per picture place play player plays population powered prefer
syntax keyword bookKeyword prize prizes promise purple quest raise random range ranged reach recover red removal
syntax keyword bookKeyword remove renamed repair repeat reroll resistance reveal rolled round rounded rules safe says
syntax keyword bookKeyword scavenge search secret set setting setup shape showing side sight sign situation slot
syntax keyword bookKeyword smarts space spaces species speed spent start starts stash story strength succeeds success
syntax keyword bookKeyword suspicious swarm table tags take takes task testing text than the threat time to total
syntax keyword bookKeyword touch toward towards toxic triples under up use used value variable visit vital
syntax keyword bookKeyword walkthrough wall way when white win winnable with within without won worth wound wounds
syntax keyword bookKeyword yellow yes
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
