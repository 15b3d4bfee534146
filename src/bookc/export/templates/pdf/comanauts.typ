// What a Comanauts book adds to "How to Play", and the game's rules in brief, with this book's numbers.
#let ruled = book.settings
#let kind-of-book = "A Comanauts Adventure Book"
#let needs = [For #ruled.players.first() to #ruled.players.last() players. You need this book's cards and pieces, a few six-sided dice, a mug to draw their chits from, a pencil, a bookmark and a copy of the record sheet, which is at the back.]
#let own-advice = (
  ([On a map], [Follow *Setup*, read the page's first entry, and take turns. Whenever something under *When…* happens, read the entry of every line that fits it, from the top. Lines that begin “Just before” come first, and after a cancel you read no more. Actions, in bold, are yours to take. When an entry ends, go back if you were told to come back, and otherwise play on.]),
  ([Leaving a map], [Being told to turn ends the entry at once, but you finish the turn before you go. If you are sent to two pages, the first counts: note it as your #term[next page].]),
  ([The Prime], [One inner demon is secretly the Prime, and you know only its code. When an entry asks about a #term[key], look it up under that code in “The codes”, in part R. Defeat the Prime to win the game, and #ruled.campaign_target to win the campaign.]),
)
#let summary = (
  ([Setting up], [Bag #ruled.attribute_dice dice each of red (strength), green (agility), yellow (smarts), blue (resistance) and purple (any), with #ruled.clarity_dice white, #ruled.threat_dice threat, #ruled.suspicious_dice suspicious and 1 inner child die. Of the vital signs, shuffle Flatline with two Stable, and put the rest, shuffled, on top of those.

  Each player takes a sheet, #ruled.starting_clarity clarity and #ruled.reserve_avatars hidden reserve avatars, and then picks an avatar. It has #ruled.starting_life life plus its bonus, and its starting items. The bookkeeper reads, goes first and settles ties.]),
  ([A turn], [
    + *Draw* #ruled.dice_drawn dice, refilling an empty bag from the discards.
    + *Clarity.* Roll white dice, alone or summed. Each roll that reaches your clarity gives 1 more.
    + *Threat* dice go on the track. So do suspicious dice, if you are suspicious here; if not, rebag them. If it is hostile and the dice now outnumber the enemies, one hostile that was defeated here returns.
    + *Inner child.* If you drew that die, roll it, park it until the page changes, and reveal a vital sign. The child appears at the rabbit hole.
    + *Act* while you have dice, and discard the rest.
    + *Check threat.* Hostile, with a die for every enemy: the enemies act. Safe, with #ruled.threat_limit dice: the track fills, any enemies that this brings act, and you rebag the track and the discards.
  ]),
  ([Rolls], [Spend dice of one colour, and any purple, as one sum. Reach the difficulty to pass. A colour's bonus counts for each die; any other counts once. Pay 1 clarity to reroll a die. In a group task, everyone adds dice on their own turn, without bonuses, until the total is reached.]),
  ([Actions], [
    - *Move* over one border for each die. A coloured border needs its colour. Open ones count as green when you leave an enemy. Discard a die to open a door that isn't locked.
    - *Attack* with red in your space, or with green at range 1 or your weapon's. Reach its defense to defeat an enemy and take its loot.
    - *Search* at a token: yellow #ruled.search_difficulty takes it, and one item from the page's list.
    - *Reserve* one die on your sheet, or *encourage* a friend by putting one on theirs, or by spending one to give them 1 clarity.
    - *Focus:* spend two dice to take one from the discards.
    - *Equip or trade* in your space, for one die. You have a head, a body, a hand, an accessory, a slot for either of those two, and room for #ruled.inventory_size more items.
  ]),
  ([Enemies], [An encounter shuffles its cards into up to #ruled.enemy_slots slots, spreads the figures over the spaces where enemies enter, and is hostile until none is left. Each enemy in turn rolls a threat die for its action, moves towards the nearest avatar, and attacks the closest in range and sight. Roll your reserved die: reach the strength to block, or lose the die and 1 life. Then rebag the track and the discards.]),
  ([The Morass], [At 0 life, reveal a vital sign, and discard your avatar with its starting items, statuses and dice. Your next avatar joins a friend at the start of your turn.]),
  ([A new page], [Clear the map, rebag all dice that aren't reserved, and drop any group task or environment. Only the first Critical on a page counts. You lose at Flatline, when a player runs out of avatars, or when everyone is in the Morass.]),
)
