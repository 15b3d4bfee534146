"""Plays a printed story book as a person would: from its sentences and its record sheet, and nothing else."""

import re
from collections import deque

from tests.export.pdf_support import passages, said

_PAPER_WORDS = [
    (r"you do not have ‹(.+?)›|‹([^›]+)› is not ticked", lambda m: f"(not sheet[{m[1] or m[2]!r}])"),
    (r"you have ‹(.+?)›|‹([^›]+)› is ticked", lambda m: f"sheet[{m[1] or m[2]!r}]"),
    (r"⟦(\w+)⟧ is (ticked|empty)", lambda m: f"({'not ' * (m[2] == 'empty')}sheet[{m[1]!r}])"),
    (r"‹([^›]+)› is (not )?(?!not |under |over |at |half )([^\W\d]\w*)",
     lambda m: f"(sheet[{m[1]!r}] {'!=' if m[2] else '=='} {m[3]!r})"),
    (r"‹(.+?)›", lambda m: f"sheet[{m[1]!r}]"),
    (r"half of ", "half("),
    (r" \(rounded (\w+)\)", r", '\1')"),
    *zip((" is at most ", " is at least ", " is under ", " is over ", " is not ", " is ", "−", "×"),
         (" <= ", " >= ", " < ", " > ", " != ", " == ", "-", "*"), strict=True),
]  # fmt: skip
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])")
_MOST_PASSAGES = 2_000


class Leave(Exception):
    """To another entry, or with none back to whatever sent the reader here."""

    def __init__(self, to=None):
        self.to = to


class Turn(Leave):
    pass


class Over(Exception):
    pass


class Player:
    def __init__(self, data, answers):
        self.passages, self.answers, self.story = passages(data), deque(answers), []
        self.chapters = {chapter["key"]: chapter for chapter in data["chapters"]}
        self.panels = {panel["title"]: panel for panel in data["record"]}
        self.sheet, self.ends, self.fingers, self.steps = {}, {}, 0, 0
        for title in self.panels:
            self.wipe(title)
        destination = data["opening"][0]["to"]
        try:
            while True:
                destination = self.visit(destination)
        except Over:
            pass

    def wipe(self, title):
        self.sheet |= dict.fromkeys(self.panels[title]["boxes"], False)
        for field in self.panels[title]["fields"]:
            start = field["values"][field["starts"]] if field["kind"] == "track" else False
            if field["kind"] == "blank":
                low, high, start = map(int, re.findall(r"-?\d+", field["hint"]))
                self.ends[field["name"]] = low, high
            elif start and re.fullmatch(r"-?\d+", start):
                self.ends[field["name"]], start = (int(field["values"][0]), int(field["values"][-1])), int(start)
            self.sheet[field["name"]] = start

    def visit(self, name):
        self.page, self.fingers = self.chapters[name.partition("-")[0]], 0
        if any("wipe “This visit”" in said(line["spans"]) for line in self.page["lead"]):
            self.wipe("This visit")
        try:
            while True:
                self.read(name)
                actions = [line for panel in self.page["panels"] for line in panel["lines"]]
                name = said(self.choose(actions)["cells"][0])
        except Turn as turn:
            return turn.to

    def read(self, name):
        while name:
            self.steps += 1
            assert self.steps < _MOST_PASSAGES, "the reader goes round for ever"
            try:
                self.follow(self.passages[name]["lines"])
            except Turn:
                raise
            except Leave as leave:
                name = leave.to
            else:
                raise AssertionError(f"{name} doesn't say what to do next")

    def value(self, words):
        for pattern, code in _PAPER_WORDS:
            words = re.sub(pattern, code, words)
        return eval(words, {"sheet": self.sheet, "half": lambda number, way: (number + (way == "up")) // 2})

    def ask(self, question):
        self.story.append(question)
        self.steps = 0
        if not self.answers:
            raise Over
        return self.answers.popleft()

    def choose(self, rows, otherwise=None):
        offered = {}
        for line in rows:
            terms = re.match(r" \((.*?)\)(:|$)", said(line["spans"][1:]))
            terms = terms[1].split("; ") if terms else []
            if all(map(self.allows, terms)):
                offered[line["spans"][0]["text"]] = line, terms
        if not offered and otherwise:
            return otherwise
        line, terms = offered[self.ask(tuple(offered) or "stuck")]
        for term in terms:
            if paid := re.fullmatch(r"pay (\d+) ‹(.+)›", term):
                self.sheet[paid[2]] -= int(paid[1])
            elif term.startswith("once"):
                self.sheet[term[6:-1]] = True
        return line

    def allows(self, term):
        if paid := re.fullmatch(r"pay (\d+) ‹(.+)›", term):
            return self.sheet[paid[2]] - int(paid[1]) >= self.ends[paid[2]][0]
        return not self.sheet[term[6:-1]] if term.startswith("once") else self.value(term.removeprefix("if "))

    def follow(self, lines):
        pending, taken = deque(), False
        for line in lines:
            if line["depth"] == lines[0]["depth"]:
                pending.append(line | {"under": []})
            else:
                pending[-1]["under"].append(line)
        while pending:
            line = pending.popleft()
            words, kind = said(line["spans"]), line["kind"]
            if kind == "prose" and not (pending and said(pending[0]["spans"]).startswith("Answer the riddle")):
                self.story += filter(None, [" ".join(self.aloud(words).split())])
            elif kind == "ending":
                self.story.append((said(line["cells"][0]), words or None))
                raise Over
            elif kind in ("do", "way"):
                self.do(words)
            elif kind == "case":
                head = words.partition(":")[0]
                taken = taken and head.startswith("Otherwise")
                if not taken and (head == "Otherwise" or self.holds(re.sub("^(Otherwise, i|I)f ", "", head))):
                    taken = True
                    self.enter(line)
            elif words == "Choose one.":
                rows = []
                while pending and pending[0]["kind"] == "row":
                    rows.append(pending.popleft())
                fallback = pending and said(pending[0]["spans"]).startswith("If none is open") and pending.popleft()
                self.enter(self.choose(rows, fallback))
            elif words.startswith("Answer the riddle"):
                self.riddle(pending[0], pending[2], pending[3])
            elif kind == "ask":
                self.settle(words, line["under"])

    def holds(self, words):
        if check := re.fullmatch(r"1 × your answer's .* comes to (\d+)(.*)", words):
            marks = re.findall(r"character (\d+) is “(.)”", check[2])
            lengths = re.findall(r"has (\d+) characters", check[2])
            return (
                sum(place * value for place, value in enumerate(self.values, 1)) == int(check[1])
                and all(self.answer[int(place) - 1 : int(place)] == letter for place, letter in marks)
                and all(len(self.answer) == int(length) for length in lengths)
            )
        return self.value(words)

    def enter(self, line):
        if line["cells"]:
            raise Leave(said(line["cells"][0]))
        self.follow(line["under"]) if line["under"] else self.do(said(line["spans"]).partition(": ")[2])

    def settle(self, words, under):
        test = re.fullmatch(r"(Opposed t|T)est (\w+) (.*)\.", words)
        prompt = f"{'opposed ' * (test[1] != 'T')}{test[2]} {self.value(test[3])}" if test else words[5:-1]
        answer, heads = self.ask(prompt), [i for i, line in enumerate(under) if line["depth"] == under[0]["depth"]]
        for start, end in zip(heads, [*heads[1:], None], strict=True):
            head = said(under[start]["spans"]).partition(":")[0]
            if head.lower() == answer if test else int(head.split("–")[0]) <= answer <= int(head.split("–")[-1]):
                self.enter(under[start] | {"under": under[start + 1 : end]})

    def riddle(self, letters, sums, otherwise):
        table = {cell[0]["text"]: said(cell).split()[-1] for cell in letters["cells"]}
        self.answer = "".join(self.ask("riddle").upper().split())
        self.values = [int(table[letter]) for letter in self.answer if letter in table]
        if verdict := dict(said(cell).split(" → ") for cell in sums["cells"]).get(str(sum(self.values))):
            raise Leave(verdict)
        self.enter(otherwise)

    def aloud(self, words):
        words = re.sub("⟨(.+?)⟩", lambda gap: str(self.sheet[gap[1]]), words).replace("«", "").replace("»", "")
        innermost = re.compile(r"\[if ([^\[\]]+?): ([^\[\]]*?)(?: \| otherwise: ([^\[\]]*))?\]")
        while innermost.search(words):
            words = innermost.sub(lambda m: m[2] if self.value(m[1]) else m[3] or "", words)
        return words

    def do(self, directions):
        for words in _SENTENCE_END.split(directions):
            if m := re.fullmatch(r"If ⟦(\w+)⟧ is ticked already, tick ⟦(\w+)⟧\.", words):
                self.sheet[m[2]] |= self.sheet[m[1]]
            elif m := re.fullmatch(r"(Tick|Gain|Rub out|Lose) [‹⟦](.+)[›⟧]\.", words):
                assert m[2] in self.sheet
                self.sheet[m[2]] = m[1] in ("Tick", "Gain")
            elif m := re.fullmatch(r"(Set|Raise|Lower) ‹(.+?)› (?:to|by) (.+)\.", words):
                self.store(*m.groups())
            elif m := re.fullmatch(r"Read (\S+) and come back\.", words):
                self.fingers += 1
                self.read(m[1])
                self.fingers -= 1
            elif m := re.fullmatch(r"Go to (\S+)\.", words):
                raise Leave(m[1])
            elif m := re.match(r"Turn to (page )?([\w-]+)", words):
                raise Turn(f"{m[2]}-start" if m[1] else m[2])
            elif words.startswith(("Go back", "Choose an action")):
                assert "if you were told" in words or words.startswith("Go back") == bool(self.fingers)
                raise Leave
            else:
                assert words in ("No.", "Nothing happens."), f"a reader wouldn't understand: {words}"

    def store(self, verb, name, words):
        if name not in self.ends:
            self.sheet[name] = words
            return
        amount, (low, high) = self.value(words), self.ends[name]
        result = {"Set": amount, "Raise": self.sheet[name] + amount, "Lower": self.sheet[name] - amount}[verb]
        self.sheet[name] = max(low, min(high, result))
