// What an Aftermath book adds to "How to Play", and the game's rules in brief, with this book's numbers.
#let ruled = book.settings
#let listed(value) = (value,).flatten().map(str).join(", ")
#let kind-of-book = "An Aftermath Adventure Book"
#let needs = [For #ruled.players.first() to #ruled.players.last() players. You need this book's cards and pieces, two six-sided dice, a pencil, a bookmark and a copy of the record sheet, which is at the back.]
#let own-advice = (
  ([On a map], [Follow *Setup*, read the page's first entry, and take turns. Whenever something under *When…* happens, read the entry of every line that fits it, from the top. Lines that begin “Just before” come first, and after a cancel you read no more. Actions, in bold, are yours to take. When an entry ends, go back if you were told to come back, and otherwise play on.]),
  ([Leaving a map], [The first exit used binds everyone. Being told to turn ends the entry at once, but you finish the turn before you go. If you are sent to two pages, the first counts: note it as your #term[next page].]),
  ([The campaign], [Each game is one main mission. Complete #if ruled.goal_target == 1 [one character's goal] else [#ruled.goal_target characters' goals] to win, and never let population or morale reach 0.]),
)
#let summary = (
  ([Setting up], [The action deck has cards of #listed(ruled.card_values) in each of red (strength), green (agility), blue (resistance), yellow (instinct), white (heroic) and black (threat), and #ruled.calamity_cards calamity. The white and black dice show #listed(ruled.resolution_die). There are #ruled.scavenge_tokens_each scavenge tokens at each of #listed(ruled.scavenge_difficulties), with a prize hidden under each; put out the easiest first. #if ruled.prizes != "" { typed(ruled.prizes) }

  Shuffle the action, item and encounter decks. Each player takes a character with what it starts with; a lone player takes two. The bookkeeper reads, goes first and settles ties.]),
  ([A turn], [
    + *Draw* up to #ruled.hand_size cards, after discarding any that you like.
    + *Calamity.* If you drew it, discard it, and roll the black die against the page's calamity.
    + *Threat* cards go on the track, beside the enemy slots.
    + *Act* while you have cards, and keep the rest.
    + *Check threat.* Hostile, with a card for every enemy: the enemies act. Safe, with #ruled.threat_limit cards: the track fills, and is discarded if it is still safe.
  ]),
  ([Tests], [Lead a card of the attribute's colour, or white, and add any that share its colour or value. Add your bonuses and the white die, and reach the difficulty to pass. An opposed test adds the black die to the difficulty. In a group task, everyone adds cards in the same way on their own turn, and only their values count.]),
  ([Actions], [
    - *Move* by the sum of any cards. A border costs 1; a coloured one costs #ruled.colored_border_cost unless all the cards are its colour. On a hiding spot, you can be attacked only from that space, unless you are big or noisy.
    - *Attack,* when hostile: opposed strength in your space, or opposed agility at range 1 or your weapon's. Reach the defense to deal 1 wound.
    - *Communicate,* when safe: opposed instinct. Pass to remove that enemy and a threat card, and raise #ruled.communicate_dial. Fail, and it turns hostile.
    - *Scavenge:* test instinct against the token, for its prize.
    - *Recover* from a status by its test, less 1 for each friend there.
    - Use an *ability* by paying its cost in white cards.
    - *Encourage:* give a card to a player who holds two or fewer.
    - *Equip or trade* in your space, for one card. You have a head, a body, two paws, an accessory and room for #ruled.backpack_size more items.
  ]),
  ([Enemies], [An encounter shuffles its cards into up to #ruled.enemy_slots slots, and spreads the figures over the spaces where enemies enter. Each enemy takes the action of the threat card beside it, moves towards the nearest character, and attacks the closest in range and sight. Defend with an opposed test of any attribute, or take 1 wound. Then discard the track. A boss has one life for each character. The last enemy to fall leaves its loot.]),
  ([Defeat], [With as many wounds as life, leave the map and raise #ruled.defeat_dial. Come back Badly Hurt beside a friend, on your next safe turn or the next page.]),
  ([Nesting], [When it is safe, you may nest after any turn. Each character may pay 1 #ruled.healing_dial to heal a wound. Toxic wounds become normal, negative statuses end, batteries on items are lost, and broken items may be repaired with #ruled.repair_dial. Raise #ruled.nest_dial.]),
  ([A new page], [Clear the map, the threat track and any group task. Hostile enemies join the Hunt, unwounded, and give no loot when they come back. The bookkeeper's role passes left. Between games, wounds, statuses and the Hunt are cleared, and items that were found go to the colony, to be taken out again for their repair cost.]),
)
