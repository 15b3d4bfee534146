" Written by editors/highlighting.py.
if exists('b:current_syntax') | finish | endif
syntax case ignore

syntax keyword bookFlow and answer choose each else end fail has if is not on option or otherwise pass pick riddle
syntax keyword bookFlow roll seen stop test
syntax keyword bookKeyword a accessory across act action acts add aftermath allow allowance ally along any as assert
syntax keyword bookKeyword at attack attributes available away banish become becomes before blocked blocks blue body
syntax keyword bookKeyword bonus book borders boss by calamity campaign cancel card carries chance change child class
syntax keyword bookKeyword clear cleared clue colony comanauts communicate copies cost costs count critical cross
syntax keyword bookKeyword crossing cue decide defeat defense die discover distance do door down draft draw ending
syntax keyword bookKeyword enemies exit expect extend fails failure farthest fast first for forbid from gain gains
syntax keyword bookKeyword game games gap given gives goal green half hand hands head heal heals hiding hit home
syntax keyword bookKeyword hostile hunt in inner insight lasts later leads life lift like locked loot lose loses loss
syntax keyword bookKeyword lost lower main map marked move nearest negative nest never next no note objective of once
syntax keyword bookKeyword one open opposed optional other paw paws per picture place play player powered prefer
syntax keyword bookKeyword prizes promise quest raise random range reach red removal remove renamed repair repeat
syntax keyword bookKeyword reveal round rounded rules safe says scavenge search set setting setup side sight sign
syntax keyword bookKeyword situation slot space spaces species speed start starts stash story strength succeeds
syntax keyword bookKeyword success suspicious swarm table tags take takes task text the threat time to toward towards
syntax keyword bookKeyword toxic up used value variable visit vital walkthrough wall way win winnable with within
syntax keyword bookKeyword without won wound wounds yellow
syntax match bookKeyword /\<\%(ability\|avatar\|border\|character\|comazone\|counter\|demon\|discovery\|encounter\|enemy\|entry\|environment\|figure\|flag\|goto\|influence\|item\|mission\|pack\|page\|read\|sheet\|state\|status\|structure\|token\|totem\|travel\|turn\|vehicle\)\>/
syntax match bookDeclaration /^\%(ability\|avatar\|border\|character\|comazone\|counter\|demon\|discovery\|encounter\|enemy\|entry\|environment\|figure\|flag\|influence\|item\|mission\|pack\|page\|sheet\|state\|status\|structure\|token\|totem\|travel\|vehicle\)\>/ nextgroup=bookName skipwhite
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
