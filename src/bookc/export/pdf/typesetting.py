"""Runs Typst on the templates, in a folder that holds nothing but what this export put there."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

from bookc.export.folder import OVERRIDES, folder_of, read_inside, read_picture
from bookc.export.job import ExportError, Loss
from bookc.export.templates import render
from bookc.files import FileError
from bookc.project import Project
from bookc.runtime.errors import BookcError
from bookc.runtime.model import book as m

try:
    import typst
except ModuleNotFoundError:
    raise BookcError(
        "a PDF needs Typst, which isn't installed, as it has no build for Windows on ARM; "
        'with a Python for x64, or on any other system, run: pip install "typst>=0.15,<0.16"'
    ) from None

FONTS = f"{OVERRIDES}/pdf/fonts"
_FONT_TYPES = (".ttf", ".otf", ".ttc", ".otc")
_UNKNOWN_FONT = "unknown font family: "
_REPORT = "bookc-report "
_CACHE_AGE = 10
_MAIN = "main.typ"
# Typst has no switch for packages. They come by `import` or `include`, which are refused, or by code in a string,
# which only these three can run.
_PRELUDE = """#let (eval, bibliography, std) = (none, none, none)
#let book = json("book.json")
#let bleed = if book.at("bleed", default: false) { 3mm } else { 0mm }
#let report(..words) = place(text(font: "bookc-report " + words.pos().map(str).join(" "), []))
"""
_FETCHING = re.compile(r"(?<![A-Za-z])(import|include)(?![A-Za-z])")
_PLACE = re.compile(rf"{re.escape(_MAIN)}:(\d+):\d+")


def literal(value: object) -> str:
    """A value in a template's `{{ }}` becomes Typst code for itself, so it can never be markup."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return str(value)
    # With every `i` escaped, no title can spell a word that is refused.
    return '"' + "".join(c if c.isalnum() and c != "i" else f"\\u{{{ord(c):x}}}" for c in str(value)) + '"'


def _linked_picture(svg: bytes) -> str | None:
    """Typst would load one from among the export's other files."""
    try:
        root = ElementTree.fromstring(svg)
    except ElementTree.ParseError:
        return None  # Typst refuses it too, and says why.
    for element in root.iter():
        if element.tag.rpartition("}")[2] in ("image", "feImage"):
            for name, address in element.items():
                if name.rpartition("}")[2] == "href" and not address.strip().startswith(("#", "data:")):
                    return address[:80]
    return None


class Press:
    def __init__(self, project: Project, folder: Path) -> None:
        self._project, self._folder, self._book_folder = project, folder, folder_of(project)
        self._root = folder / "root"
        self._root.mkdir()
        self._pictures: dict[str, list[m.Picture]] = {}
        self._files: dict[tuple[str, bytes], str] = {}
        self._fonts = self._load_fonts()
        self._has_printed = False
        self.unknown_fonts: set[str] = set()
        """Families that a template has asked for in vain, in lower case."""
        self.reports: list[list[str]] = []
        """What templates have passed to `report`. Typst can't raise a warning, so each is an unknown font's name."""
        self.warnings: list[Loss] = []
        """Typst's other warnings about what was printed."""

    def _load_fonts(self) -> typst.Fonts:
        """Typst's own, and the book's; never the machine's."""
        own, copies = self._book_folder / FONTS, self._folder / "fonts"
        copies.mkdir()
        named = (
            [font.name for font in sorted(own.iterdir()) if font.suffix.lower() in _FONT_TYPES] if own.is_dir() else []
        )
        for name in named:
            (copies / name).write_bytes(self._read(f"{FONTS}/{name}"))
        fonts = typst.Fonts(include_system_fonts=False, font_paths=[str(copies)])
        # Typst passes over a damaged font in silence.
        if unread := set(named) - {Path(font.path).name for font in fonts.fonts() if font.path}:
            raise ExportError(f"the file `{FONTS}/{min(unread)}` can't be used: it isn't a font that Typst can read")
        return fonts

    def _read(self, name: str) -> bytes:
        try:
            return read_inside(self._book_folder, name)
        except FileError as error:
            raise ExportError(f"the file `{name}` can't be used: {error}") from None

    def _stage(self, data: bytes, suffix: str) -> str:
        if (suffix, data) not in self._files:
            self._files[suffix, data] = f"file-{len(self._files)}{suffix}"
            (self._root / self._files[suffix, data]).write_bytes(data)
        return self._files[suffix, data]

    def picture(self, picture: m.Picture) -> str:
        media_type, data = read_picture(self._project, picture)
        if media_type == "image/svg+xml" and (linked := _linked_picture(data)):
            at = self._project.locate(picture.at)
            reason = f"it links to `{linked}`, and links are never followed; embed that in the SVG"
            raise ExportError(f"{at.file}:{at.line}: the picture `{picture.path}` can't be used: {reason}")
        name = self._stage(data, "." + media_type.removeprefix("image/").removesuffix("+xml"))
        self._pictures.setdefault(name, []).append(picture)
        return name

    def _file(self, name: str) -> str:
        return self._stage(self._read(name), re.sub(r"[^\w.]", "", Path(name).suffix)[:10])

    def _compile(
        self, source: str, checks_glyphs: bool = False, ppi: int | None = None
    ) -> tuple[list[bytes], list[typst.TypstWarning]]:
        (self._root / _MAIN).write_text(source, encoding="utf-8", newline="")
        no_packages = str(self._folder / "packages")
        made, warnings = typst.compile_with_warnings(
            str(self._root / _MAIN),
            root=str(self._root),
            font_paths=self._fonts,
            package_path=no_packages,
            package_cache_path=no_packages,
            pdf_standards=["a-2b"] if checks_glyphs else [],
            timestamp=0,
            format="png" if ppi else "pdf",
            ppi=ppi,
        )
        messages = (warning.message for warning in warnings)
        for family in (each.removeprefix(_UNKNOWN_FONT) for each in messages if each.startswith(_UNKNOWN_FONT)):
            if family.startswith(_REPORT):
                self.reports.append(family.split()[1:])
            else:
                self.unknown_fonts.add(family)
        files = made if isinstance(made, list) else [made]
        return files, [warning for warning in warnings if not warning.message.startswith(_UNKNOWN_FONT)]

    def free_memory(self) -> None:
        """Of an earlier `print`. Typst drops a cached layout only once several compilations have gone without it."""
        for _ in range(_CACHE_AGE + 1) if self._has_printed else ():
            self._compile("")

    def unprintable(self, characters: Sequence[str]) -> list[str]:
        """Typst draws an empty box for a character that no font has, and says so only when it makes PDF/A."""
        try:
            self._compile("".join(f"\\u{{{ord(character):x}}} \\\n" for character in characters), checks_glyphs=True)
        except typst.TypstError as error:
            lacking = (part for part in error.diagnostic.split("error: PDF/A") if "could not be displayed" in part)
            lines = {int(place[1]) for part in lacking if (place := _PLACE.search(part))}
            return [characters[line - 1] for line in sorted(lines)]
        return []

    def print(self, templates: Sequence[str], data: str, context: Mapping[str, object]) -> bytes:
        return self.typeset(templates, data, context)[0]

    def typeset(
        self, templates: Sequence[str], data: str, context: Mapping[str, object], ppi: int | None = None
    ) -> list[bytes]:
        """One PDF or, given the pixels to an inch, a PNG of each page."""
        (self._root / "book.json").write_text(data, encoding="utf-8")
        self._has_printed = True
        origins = [("", 0, "")] * _PRELUDE.count("\n")
        for name in templates:
            text = render(self._project, f"pdf/{name}", context, filters={"file": self._file}, finalize=literal)
            origins += [(name, number, line) for number, line in enumerate(text.splitlines(), 1)]
        for origin in origins:
            if found := _FETCHING.search(origin[2]):
                advice = "use Jinja2's `{% include %}` for another template"
                raise ExportError(f"{self._where(*origin)}: a template can't hold Typst's `{found[1]}`; {advice}")
        try:
            files, warnings = self._compile(_PRELUDE + "\n".join(line for name, _, line in origins if name), ppi=ppi)
        except typst.TypstError as error:
            self._try_each_picture()
            where = self._origin_of(error.diagnostic, origins)
            raise ExportError(f"{where}: Typst can't print this: {self._worded(error)}") from None
        of_pictures = self._try_each_picture() if warnings else set()
        for warning in warnings:
            if warning.message not in of_pictures:
                where = self._origin_of(warning.diagnostic, origins)
                self.warnings.append(Loss(None, f"{where}: Typst warns: {self._worded(warning)}"))
        return files

    def _try_each_picture(self) -> set[str]:
        """Typst blames the template's line, so each is printed alone. Returns the messages of their warnings."""
        messages = set()
        for name, pictures in self._pictures.items():
            try:
                _, warnings = self._compile(f"#image({literal(name)}, width: 1cm, height: 1cm)")
            except typst.TypstError as error:
                at = self._project.locate(pictures[0].at)
                raise ExportError(
                    f"{at.file}:{at.line}: the picture `{pictures[0].path}` can't be used: {self._worded(error)}"
                ) from None
            for warning, picture in product(warnings, pictures):
                messages.add(warning.message)
                message = f"the picture `{picture.path}` may not print as it looks: {self._worded(warning)}"
                self.warnings.append(Loss(picture.at, "; ".join([message, *warning.hints])))
        return messages

    def _worded(self, problem: typst.TypstError | typst.TypstWarning) -> str:
        return problem.message.replace(str(self._root), "")

    def _origin_of(self, diagnostic: str, origins: Sequence[tuple[str, int, str]]) -> str:
        places = [origins[min(int(line), len(origins)) - 1] for line in _PLACE.findall(diagnostic)]
        places.sort(key=lambda origin: not self.is_overridden(origin[0]))
        return self._where(*places[0]) if places else self._project.name

    def is_overridden(self, name: str) -> bool:
        return self._override(name).is_file()

    def _override(self, name: str) -> Path:
        return self._book_folder / OVERRIDES / "pdf" / name

    def _where(self, name: str, number: int, line: str) -> str:
        """Jinja2 moves lines about, so the line is looked for in what the writer wrote."""
        if not self.is_overridden(name):
            return f"bookc/pdf/{name}:{number}"
        written = self._read(f"{OVERRIDES}/pdf/{name}").decode("utf-8-sig").splitlines()
        same = [index for index, text in enumerate(written, 1) if text.strip() == line.strip()]
        if not same:
            return f"{self._override(name)}, at `{line.strip()[:60]}`"
        return f"{self._override(name)}:{min(same, key=lambda index: abs(index - number))}"


@contextmanager
def press_for(project: Project) -> Iterator[Press]:
    with TemporaryDirectory(prefix="bookc-") as folder:
        yield Press(project, Path(folder).resolve())
