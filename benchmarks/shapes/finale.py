"""Closes a book of quests with a finale, promises and assertions, each sound or with a planted fault.

Every ending, and the one dead end, lies behind the summons. So losing a milestone that the summons needs is a
soft-lock: the roads stay open for ever, and lead to neither. Nothing needs the gamble, so it may be won or not.
"""

from collections.abc import Sequence

from benchmarks.shapes.quests import Kind, Quest, Quests
from benchmarks.source import block, expect, header, text_of

SUMMONED = "summoned"


def finish(quests: Quests, title: str, faulty: bool, needed: Sequence[Quest] = (), levels: Sequence[str] = ()) -> str:
    """The summons also needs the `needed` quests done, and the conditions in `levels` to hold."""
    chance, words, home = quests.chance, quests.words, quests.pages[0]

    def one(kind: Kind) -> Quest:
        return chance.choice([quest for quest in quests.all if quest.kind == kind])

    trial, lock, dilemma, lucky = one("trial"), one("lock"), one("dilemma"), one("gamble").done
    demands = _demands(quests, [trial, lock, dilemma, *needed])
    early = chance.choice(demands[0].after or demands).done
    truth, secret = dilemma.flags
    quests.flags.append(SUMMONED)
    summons = home.action("Send word to the {person}", f"if {' and '.join([*(q.done for q in demands), *levels])}")
    home.body += block(summons, words.line(), f"set {SUMMONED}")
    home.body.append(f"{home.action('Answer the summons', f'once if {SUMMONED}')}: turn to finale")

    trial.single_try = faulty
    wrong_door = lock.page.action("Try the key in the {place} door", f"if has {lock.key}")
    lock.page.body += block(expect(wrong_door, "soft-lock", faulty), f"lose {lock.key}" if faulty else words.line())

    impossible = chance.choice(
        (f"{truth} and {secret}", f"{SUMMONED} and not {early}", f"{lock.done} and has {lock.key}")
    )
    possible = f"{SUMMONED} and not {lucky}"
    page = chance.choice(quests.pages)
    rumour = f"if {impossible if faulty else possible}: goto rumour"
    page.body += block(page.action("Listen to the {person}", "repeat"), words.line(), rumour)
    page.body += block(expect("entry rumour", "dead-entry", faulty), words.line())

    # A scene meant for the opening of the book, which without its guard can be put off until the close.
    farewell = home.action("Say goodbye to the {person}", "" if faulty else f"if not {early}")
    home.body += block(farewell, expect(f"assert not {SUMMONED}", "broken-assert", faulty), words.line())

    promises = [
        expect("promise winnable", "broken-promise", faulty),
        f"promise never {truth} and {secret}",
        expect(f"promise never {possible}", "broken-promise") if faulty else f"promise never {impossible}",
    ]
    for quest in quests.all:
        quests.write(quest)
    lines = [*header(title, home.name), *quests.declarations(), *promises]
    lines += [line for page in quests.pages for line in page.lines()]
    return text_of(lines + _last_page(quests, truth, f"{secret} and {lucky}" if faulty else secret, faulty))


def _demands(quests: Quests, needed: list[Quest]) -> list[Quest]:
    """The last milestone of each thread, and whichever of `needed` those don't already require."""
    demands = list({quest.thread: quest for quest in quests.milestones}.values())
    required = {earlier for quest in demands for earlier in (quest, *quest.after)}
    return demands + [quest for quest in dict.fromkeys(needed) if quest not in required]


def _last_page(quests: Quests, may_speak: str, may_bargain: str, faulty: bool) -> list[str]:
    # The epilogue recalls every deed, so that no flag is set for nothing.
    recalled = [f"> {{if {flag}: {quests.words.sentence()}}}" for flag in quests.flags]
    ways = f'option "Speak out" if {may_speak}: goto epilogue', f'option "Bargain" if {may_bargain}: goto epilogue'
    endings = block("choose", 'option "Stay": end win "Home"', 'option "Slip away": end loss "The Road Again"')
    return block(
        "page finale",
        *block("entry start", quests.words.line(), *block(expect("choose", "dead-end", faulty), *ways)),
        *block("entry epilogue", *recalled, *endings),
    )
