" Written by editors/highlighting.py.
if exists('b:current_syntax') | finish | endif
syntax case ignore

syntax keyword bookFlow and answer choose each else end fail has if is not on option or otherwise pass pick riddle
syntax keyword bookFlow roll seen stop test
syntax keyword bookKeyword a accessory across act action activate acts add adds aftermath against agility all allow
syntax keyword bookKeyword allowance ally along an any art as aside assert at attack attributes autumn available away
syntax keyword bookKeyword back banish become becomes before between beyond black blocked blocks blue body bonus book
syntax keyword bookKeyword borders boss break brick by calamity campaign cancel candy canvas cap card cards carpet
syntax keyword bookKeyword carries chance change child clarity class clear cleared cloth cloud clue cobbles colony
syntax keyword bookKeyword color colour comanauts communicate copies cost costs count crates critical cross crossing
syntax keyword bookKeyword cue deactivate decide default defeat defense desert dice die difficulty discard discards
syntax keyword bookKeyword discover distance do door double doubles down draft draw drawn drew drop drops dusk earth
syntax keyword bookKeyword ember embers encounters ending ends enemies entering equipped exit expect extend extra
syntax keyword bookKeyword failed fails failure farthest fast fewest first floorboards for forbid forest from frost
syntax keyword bookKeyword gain gains game games gap give given gives glass goal grass gravel green half hand hands
syntax keyword bookKeyword head heal heals hiding highest hit home hostile hunt ice in inner insight instinct it
syntax keyword bookKeyword items its last lasts later leads least leaves life lift like locked loot lose loses loss
syntax keyword bookKeyword lost lower lowest main map margin marked may meadow meets melee metal more most move
syntax keyword bookKeyword nearest negative nest never next night no note number objective of once one open opposed
syntax keyword bookKeyword optional other outcome over packed palette paper parchment passed paw paws per picked
syntax keyword bookKeyword picks picture place placed play played player plays population powered prefer previous
syntax keyword bookKeyword prize prizes promise purple quest rails raise random range ranged reach recover red
syntax keyword bookKeyword removal remove renamed repair repeat reroll resistance reveal revealed rock rolled rolls
syntax keyword bookKeyword roof round rounded rules rust safe same sand says scavenge sea search secret set setting
syntax keyword bookKeyword setup shape showing side sight sign situation slot smarts snow space spaces species speed
syntax keyword bookKeyword spend spent start starts stash steal steals stone stored story straw strength succeeds
syntax keyword bookKeyword success suspicious swarm table tags take takes task terrain testing text than the their
syntax keyword bookKeyword threat tiles time to top total touch toward towards toxic track triples under until up use
syntax keyword bookKeyword used value variable visit vital walkthrough wall water way when white win winnable with
syntax keyword bookKeyword within without won worth wound wounds yellow yes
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
