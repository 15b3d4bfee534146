" Written by editors/highlighting.py.
if exists('b:current_syntax') | finish | endif
syntax case ignore

syntax keyword bookFlow and answer choose each else end fail has if is not on option or otherwise pass pick riddle
syntax keyword bookFlow roll seen stop test
syntax keyword bookKeyword a accessory across act action activate acts add adds aftermath against agility allow
syntax keyword bookKeyword allowance ally along an any art as assert at attack attributes autumn available away back
syntax keyword bookKeyword banish become becomes before between beyond black blocked blocks blue body bonus book
syntax keyword bookKeyword borders boss break brick by calamity campaign cancel candy canvas cap card cards carpet
syntax keyword bookKeyword carries chance change child class clear cleared cloth cloud clue cobbles colony comanauts
syntax keyword bookKeyword communicate copies cost costs count crates critical cross crossing cue deactivate decide
syntax keyword bookKeyword default defeat defense desert dice die difficulty discover distance do door double doubles
syntax keyword bookKeyword down draft draw dusk earth ember embers encounters ending ends enemies entering exit
syntax keyword bookKeyword expect extend extra failed fails failure farthest fast first floorboards for forbid forest
syntax keyword bookKeyword from frost gain gains game games gap given gives glass goal grass gravel green half hand
syntax keyword bookKeyword hands head heal heals hiding highest hit home hostile hunt ice in inner insight instinct
syntax keyword bookKeyword lasts later leads leaves life lift like locked loot lose loses loss lost lower lowest main
syntax keyword bookKeyword map margin marked meadow melee metal more move nearest negative nest never next night no
syntax keyword bookKeyword note number objective of once one open opposed optional other outcome over palette paper
syntax keyword bookKeyword parchment passed paw paws per picture place play player plays population powered prefer
syntax keyword bookKeyword prize prizes promise purple quest rails raise random range ranged reach recover red
syntax keyword bookKeyword removal remove renamed repair repeat reroll resistance reveal rock rolled roof round
syntax keyword bookKeyword rounded rules rust safe sand says scavenge sea search secret set setting setup shape
syntax keyword bookKeyword showing side sight sign situation slot smarts snow space spaces species speed spent start
syntax keyword bookKeyword starts stash stone story straw strength succeeds success suspicious swarm table tags take
syntax keyword bookKeyword takes task terrain testing text than the threat tiles time to total touch toward towards
syntax keyword bookKeyword toxic triples under up use used value variable visit vital walkthrough wall water way when
syntax keyword bookKeyword white win winnable with within without won worth wound wounds yellow yes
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
