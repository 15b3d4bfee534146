" Written by editors/highlighting.py.
if exists('b:current_syntax') | finish | endif
syntax case ignore

syntax keyword bookFlow and answer choose each else end fail has if is not on option or otherwise pass pick riddle
syntax keyword bookFlow roll seen stop test
syntax keyword bookKeyword a accessory act action activate add adds aftermath against agility allow allowance an any
syntax keyword bookKeyword as assert at attack attributes available back banish become becomes before black blocked
syntax keyword bookKeyword blue body bonus book border boss break by calamity campaign cancel cap card cards chance
syntax keyword bookKeyword child class clear cleared clue colony comanauts communicate copies cost costs count
syntax keyword bookKeyword critical cue deactivate decide default defeat defense dice die difficulty discover do door
syntax keyword bookKeyword double doubles down draft draw encounters ending ends enemies exit expect extend extra
syntax keyword bookKeyword failed fails failure fast first for forbid from gain gains game games gap given gives goal
syntax keyword bookKeyword green half hand hands head heal heals hiding highest hit home hostile hunt in inner
syntax keyword bookKeyword insight instinct lasts later leads life locked loot lose loses loss lost lower lowest main
syntax keyword bookKeyword map margin melee more move negative nest never next no note number objective of once open
syntax keyword bookKeyword opposed optional other over passed paw paws per picture place play player plays population
syntax keyword bookKeyword powered prize prizes promise purple quest raise random range ranged reach recover red
syntax keyword bookKeyword removal remove renamed repair repeat reroll resistance reveal rolled round rounded rules
syntax keyword bookKeyword safe scavenge search set setting setup showing side sight sign situation slot smarts space
syntax keyword bookKeyword species speed spent start starts stash story strength succeeds success suspicious swarm
syntax keyword bookKeyword table tags take takes task testing text than the threat time to total toxic triples under
syntax keyword bookKeyword up used value variable visit vital walkthrough wall when white win winnable with within
syntax keyword bookKeyword without won worth wound wounds yellow
syntax match bookKeyword /\<\%(ability\|avatar\|character\|comazone\|counter\|demon\|discovery\|encounter\|enemy\|entry\|environment\|flag\|goto\|influence\|item\|mission\|pack\|page\|read\|sheet\|state\|status\|structure\|token\|totem\|travel\|turn\|vehicle\)\>/
syntax match bookDeclaration /^\%(ability\|avatar\|character\|comazone\|counter\|demon\|discovery\|encounter\|enemy\|entry\|environment\|flag\|influence\|item\|mission\|pack\|page\|sheet\|state\|status\|structure\|token\|totem\|travel\|vehicle\)\>/ nextgroup=bookName skipwhite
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
