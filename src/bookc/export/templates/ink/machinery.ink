// ---------------------------------------------------------------------------------------------------------------
// The machinery. Every entry is a tunnel. A turn sets `leaving` and returns, and so does each reader that waits.

VAR next_page = -> {{ start_page }}
VAR next_entry = -> {{ start_entry }}
VAR leaving = false // The entries being read are dropped.
VAR turning = false // They are dropped for a new page.
{% if "turn_later" in needs %}
VAR page_defers = false // On a map, a turn waits for the end of the player's turn.
{% endif %}

=== turn_to(-> _page, -> _entry) ===
~ next_page = _page
~ next_entry = _entry
~ leaving = true
~ turning = true
->->

// Reads the visit's first entry, and then comes back to the table until the page turns.
=== visit_page(-> _table{% if book.board %}, -> _upkeep{% endif %}) ===
-> next_entry ->
- (_ran_out)
{% if book.board %}
{not turning:
    ~ leaving = false
    -> _upkeep ->
}
{% endif %}
{not turning:
    ~ leaving = false
    -> _table ->
    -> _ran_out
}
~ leaving = false
~ turning = false
{% if "turn_later" in needs %}
~ page_defers = false
{% endif %}
-> next_page
{% if book.board %}

=== no_upkeep ===
->->
{% endif %}
{% if "turn_later" in needs %}

// Records where to turn, unless somewhere is recorded already, and leaves the trigger.
=== turn_later(_entry) ===
{ {{ destination[0] }} == {{ destination[1] }}:
    ~ {{ destination[0] }} = _entry
}
~ leaving = true
->->
{% endif %}
{% if "dead_end" in needs %}

=== dead_end ===
# stuck: dead-end
-> END
{% endif %}
{% if "looping" in needs %}

// Counts the entries begun since the last choice, among those that could go round for ever.
VAR lap_limit = 100000
VAR laps = 0
VAR laps_turn = 0
=== function looping() ===
{TURNS() != laps_turn:
    ~ laps_turn = TURNS()
    ~ laps = 0
}
~ laps++
~ return laps > lap_limit

=== endless_loop ===
# stuck: loop
-> END
{% endif %}
{% if "clamp" in needs %}

=== function clamp(_value, _low, _high) ===
~ return MAX(_low, MIN(_high, _value))
{% endif %}
{% if "half" in needs %}

// Only an even number is divided, since ink's runtimes round negative quotients differently.
=== function half_down(_value) ===
~ return (_value - (((_value % 2) + 2) % 2)) / 2

=== function half_up(_value) ===
~ return half_down(_value + 1)
{% endif %}
{% if "roll" in needs %}

VAR rolled = 0
=== function roll_dice(_dice, _sides) ===
{_dice == 0:
    ~ return 0
}
~ return RANDOM(1, _sides) + roll_dice(_dice - 1, _sides)
{% endif %}
{% if "draw" in needs or "secret roll" in needs %}

// Set `draws_by_hand` to have each secret draw offered as choices.
VAR draws_by_hand = false
{% endif %}
{% if "draw" in needs %}
VAR candidates = 0
VAR leading_option = -> no_upkeep

// The nth candidate takes the draw one time in n, which leaves them all equally likely.
=== function consider(_is_possible, -> _option) ===
{_is_possible:
    ~ candidates++
    {RANDOM(1, candidates) == 1:
        ~ leading_option = _option
    }
}

=== chosen_by_chance ===
-> leading_option
{% endif %}
{% if "riddle" in needs %}

// The engine says whether what the player typed matches `answer`. The fallback's -1 asks the player instead.
EXTERNAL riddle_matches(answer)
VAR riddle_verdict = 0
=== function riddle_matches(_answer) ===
~ return -1
{% endif %}
{% if "ask_number" in needs %}

// Offers each number, and leaves the one chosen in `answered`.
VAR answered = 0
=== ask_number(_number, _high) ===
- (_next)
<- offer_number(_number)
~ _number++
{_number <= _high: -> _next}
-> DONE

=== offer_number(_number) ===
+ [{_number} # question: table # totals: {_number}..{_number}]
    ~ answered = _number
    ->->
{% endif %}
{% for expiry in expiries %}

=== function expire_{{ expiry.lifetime }}() ===
{% for variable in expiry.variables %}
~ {{ variable.name }} = {{ variable.starts }}
{% else %}
~ return
{% endfor %}
{% endfor %}
