"""What the lines say: prose, code and the kinds of strings that can only be read, not guessed."""

import gzip
import re
import string
import sysconfig
from pathlib import Path
from random import Random

from training.alphabet import ACCENTED, ASCII, BOX_DRAWING, CAPITALS, SYMBOLS, TEXT

# The benchmark's screens quote these, so they are never trained on.
BENCHMARK_SOURCES = re.compile(r"argparse|tarfile|ipaddress|zipfile|pydoc_data|site-packages")
LATIN_HELP = ("de", "fr", "es", "pt_BR") * 4 + ("it", "pl", "cs", "sv", "da", "hu", "tr", "ro")
OTHER_HELP = ("ru", "el", "ko", "ja", "he", "fa", "hi", "uk")
OPERATORS = """
    -> => == === != !== <= >= && || :: := ++ -- // /* */ ** << >> <- |> ?. ?? ... .. += -= </ />
    <!-- --> ## ### __ \""" ''' ``` () [] {} (); }); ], }, $( ${ #! = + - * / < > | & % $ # ~ ^ @
""".split()  # noqa: SIM905
ALONE_ON_A_LINE = (
    *('"""',) * 4,
    "'''",
    "```",
    "}",
    "},",
    ")",
    ");",
    "*/",
    "*",
    "-",
    "...",
    "* * *",
)
EXTENSIONS = "py js ts tsx json md txt yml toml rs go c h cpp java sh html css png log lock".split()  # noqa: SIM905
LOOK_ALIKES = {"l": "11I", "1": "l", "I": "l1", "i": "1", "O": "0", "0": "O", "o": "0"}
BASE62 = string.ascii_letters + string.digits


def _lines(paths, markup: bool = False) -> list[str]:
    lines = []
    for path in sorted(paths):
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        text = data.decode(errors="ignore")
        if markup:
            text = re.sub(r"<[^>]*>|&\w+;", "", text)
        lines += (" ".join(line.split()) for line in text.splitlines())
    return [line for line in dict.fromkeys(lines) if line and line.isprintable()]


def _latin(lines: list[str]) -> list[str]:
    known = set(TEXT)
    return [line for line in lines if known.issuperset(line)]


def _help(*languages: str) -> list[str]:
    pages = (p for name in languages for p in Path("/usr/share/help", name).glob("gnome*/*.page"))
    return _lines(pages, markup=True)


class Texts:
    """Each public method gives the text of one line."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        stdlib = Path(sysconfig.get_path("stdlib"))
        python = [p for p in stdlib.glob("*.py") if not BENCHMARK_SOURCES.search(str(p))]
        python += [
            p for name in ("asyncio", "email", "unittest") for p in stdlib.glob(name + "/*.py")
        ]
        reference = Path("/usr/share/debian-reference")
        web = Path(__file__).parent / "build/node_modules"
        self._code = [
            _latin(_lines(python)),
            _latin(_lines(web.glob("eslint/lib/**/*.js"))),
            _latin(_lines(web.glob("@types/node/*.ts"))),
            _latin(_lines(Path("/usr/include/linux").glob("*.h"))),
            _latin(_lines(Path("/usr/lib/git-core").glob("git-*--lib"))),
            _latin(_lines(Path("/usr/share/doc/git-doc").glob("git-*.html"))),
            _latin(_lines([*web.glob("*/package.json"), *web.glob("@fontsource/*/index.css")])),
        ]
        self._english = [
            _latin(_lines(Path("/usr/share/doc/git-doc").glob("*.txt"))),
            _latin(_lines([reference / "debian-reference.en.txt.gz"])),
            _latin(_lines(Path("/usr/share/games/fortunes").glob("*.u8"))),
            _latin(_help("C")),
        ]
        self._accented = {
            language: [line for line in _latin(_help(language)) if not line.isascii()]
            for language in LATIN_HELP
        }
        chinese = _lines([reference / "debian-reference.zh-cn.txt.gz"]) + _help("zh_CN")
        self._chinese = [line for line in chinese if re.search("[\u4e00-\u9fff]", line)]
        self._other_scripts = [line for line in _help(*OTHER_HELP) if not line.isascii()]
        self._dictionary = re.findall(r"(?m)^[A-Za-z]+$", Path("/usr/share/dict/words").read_text())
        self._common = re.findall(r"\b[a-z]{2,12}\b", " ".join(self._english[3] + self._code[0]))

    def code(self) -> str:
        source = self.rng.choices(self._code, (10, 5, 2, 2, 0.5, 1, 1))[0]
        return self._part(self.rng.choice(source))

    def prose(self) -> str:
        line = self._part(self.rng.choice(self.rng.choice(self._english)))
        if self.rng.random() < 0.12 and " " in line:
            start, word, end = line.partition(self.rng.choice(line.split()))
            line = start + self.rng.choice(('"{}"', '"{}"', "{}'s")).format(word) + end
        if self.rng.random() < 0.4:
            line = re.sub(r'"([^"]*)"', r"“\1”", line).replace("'", "’").replace(" - ", " — ")
        return line

    def accented(self) -> str:
        lines = self._accented[self.rng.choice(LATIN_HELP)] or self._accented["fr"]
        words = self.rng.choice(lines).split()
        at = self.rng.choice([n for n, word in enumerate(words) if not word.isascii()])
        line = " ".join(words[max(0, at - self.rng.randint(0, 2)) : at + self.rng.randint(1, 3)])
        upper = line.upper()
        return upper if self.rng.random() < 0.06 and set(upper) <= set(TEXT) else line

    def label(self) -> str:
        words = " ".join(self._word() for _ in range(self.rng.choice((1, 1, 2, 2, 3))))
        styles = (str.capitalize, str.capitalize, str.title, str.upper, str.lower)
        return self.rng.choice(styles)(words) + self.rng.choice(("",) * 14 + (":", "...", "?"))

    def lone(self) -> str:
        """A token with nothing around it to tell its size or its kind."""
        rng = self.rng
        makers = (
            lambda: str(rng.randrange(10 ** rng.randint(1, 4))),
            lambda: str(rng.randrange(10 ** rng.randint(1, 3))),
            lambda: rng.choice(string.digits * 2 + BASE62 + "{}[]()$#>-+*/="),
            lambda: rng.choice(OPERATORS),
            lambda: rng.choice(ALONE_ON_A_LINE),
            lambda: self._random(string.ascii_uppercase, 2) if rng.random() < 0.8 else "OK",
            self._number,
        )
        if rng.random() < 0.02:
            return rng.choice("•●*") * rng.randint(4, 14)  # A password field.
        if rng.random() < 0.06:  # What underlines an error or a heading.
            return "".join(
                rng.choice("^^~~-=_*") * rng.randint(1, 9) for _ in range(rng.choice((1, 1, 2, 3)))
            )
        return rng.choice(makers)()

    def tokens(self) -> str:
        """Like a log, a terminal or a table row."""
        makers = (self._word, self._number, self._digest, self._path, self._name, self._symbol)
        parts = []
        for _ in range(self.rng.randint(1, 7)):
            token = self.rng.choices(makers, (3, 4, 3, 2, 3, 3))[0]()
            wrap = self.rng.choice(
                ("{}",) * 12 + ("({})", "[{}]", '"{}"', "'{}'", "`{}`", "<{}>", "{}()")
            )
            parts += wrap.format(token), self.rng.choice((" ",) * 12 + (", ", ": ", "=", ":", "  "))
        return self._part("".join(parts[:-1]))

    def operators(self) -> str:
        """Those that programming fonts join into ligatures."""
        parts = [self._word()]
        for _ in range(self.rng.randint(1, 3)):
            operator, space = self.rng.choice(OPERATORS[:15]), self.rng.choice(("", " ", " "))
            parts += space, operator, space, self.rng.choice((self._word, self.lone))()
        return "".join(parts)

    def identifier(self) -> str:
        dotted = f"{self._word()}.{self._word()}{self.rng.choice(('', '()'))}"
        return self.rng.choice((dotted, self._name(), self._path()[-20:]))

    def jumble(self) -> str:
        alphabet = self.rng.choice((ASCII, ASCII, ASCII + ACCENTED + CAPITALS, ASCII + SYMBOLS))
        return self._random(alphabet + " " * 12, self.rng.randint(4, 24)).strip() or "?"

    def drawing(self) -> str:
        rng = self.rng
        run = rng.choice("─=-_#*.█~") * rng.randint(2, 9)
        lead = ("├── ", "└── ", "│   ├── ", "├─ ", "└─ ", "│ ", "╭─ ", "╰─ ", "├─┬ ", run + " ")
        lead += (rng.choice(BOX_DRAWING) + "─" * rng.randint(0, 3) + rng.choice(BOX_DRAWING) + " ",)
        tail = rng.choice(("", "", "", " │", " " + run))
        return rng.choice(lead) + rng.choice((self._path, self._name, self.label))()[:24] + tail

    def chinese(self) -> str:
        line = self.rng.choice(self._chinese)
        start = self.rng.randrange(max(1, len(line) - 4))
        line = line[start : start + self.rng.choice((1, 2, 2, 3, 4, 8, 12, 16))]
        if self.rng.random() < 0.3:
            at, gap = self.rng.randint(0, len(line)), self.rng.choice(("", " "))
            latin = self.rng.choice((self._number, self._name, self.label))()[:14]
            line = line[:at] + gap + latin + gap + line[at:]
        lead = self.rng.choice(("",) * 16 + ("# ", "// ", "* ", "- ", "/* ", '"', "1. "))
        return lead + (line.strip() or "中")

    def other_script(self) -> str:
        return self._part(self.rng.choice(self._other_scripts))[:20].strip()

    def twisted(self, line: str, mono: bool) -> str:
        """With one character swapped for its look-alike, as in sha1sum: shape must beat habit."""
        swaps = LOOK_ALIKES if mono else {"l": "1", "i": "1", "o": "0"}
        places = [n for n, character in enumerate(line) if character in swaps]
        if not places:
            return line
        at = self.rng.choices(places, [1 if line[n] in "io" else 5 for n in places])[0]
        return line[:at] + self.rng.choice(swaps[line[at]]) + line[at + 1 :]

    def _part(self, line: str) -> str:
        """At most a few dozen characters, mostly from the start of a word."""
        length = self.rng.randint(12, 48)
        if len(line) > length and self.rng.random() < 0.6:
            line = line[line.rfind(" ", 0, self.rng.randint(0, len(line) - length)) + 1 :]
        if len(line) > length:
            end = line.rfind(" ", 6, length + 1)
            line = line[: end if end > 0 else length]
        return line.strip()

    def _random(self, alphabet: str, length: int) -> str:
        return "".join(self.rng.choices(alphabet, k=length))

    def _word(self) -> str:
        return self.rng.choice(self._common if self.rng.random() < 0.6 else self._dictionary)

    def _name(self) -> str:
        words = [self._word().lower() for _ in range(self.rng.randint(1, 3))]
        camel = "".join(word.title() for word in words)
        snake, kebab = "_".join(words), "-".join(words)
        names = (snake, snake.upper(), camel, camel[0].lower() + camel[1:], kebab, ".".join(words))
        # Only its shape tells a digit inside a word from a letter.
        names += (f"{words[0][:4]}{self.rng.choice('0111528')}{words[-1][-3:]}",)
        return self.rng.choice((*names, f"--{kebab}", f"__{words[0]}__", f"_{snake}", f"@{kebab}"))

    def _path(self) -> str:
        rng, word = self.rng, lambda: self._word().lower()
        file = f"{self._name()}.{rng.choice(EXTENSIONS)}"
        site = f"{word()}.{rng.choice(('com', 'org', 'io', 'cn', 'dev'))}"
        makers = (
            lambda: file,
            lambda: f"{rng.choice(('/', './', '~/', '../', '', '/usr/lib/'))}{word()}/{file}",
            lambda: f"{file}:{rng.randrange(999)}:{rng.randrange(99)}",
            lambda: f"C:\\{word().title()}\\{file}",
            lambda: f"{rng.choice(('https://', 'http://', 'www.'))}{site}/{word()}?{word()}=1",
            lambda: f"{word()}@{site}",
            lambda: f"{word()}@{word()}:~{rng.choice('$#')}",
            lambda: rng.choice("-d") + "".join(rng.choice(c + c + "-") for c in "rwx" * 3),
        )
        return rng.choice(makers)()

    def _digest(self) -> str:
        hexadecimal = "0123456789abcdef"
        alphabets = (hexadecimal, hexadecimal, hexadecimal.upper(), BASE62, BASE62, BASE62 + "+/_-")
        alphabet = self.rng.choice((*alphabets, string.ascii_uppercase + string.digits))
        prefix = self.rng.choice(("",) * 6 + ("0x", "#"))
        return prefix + self._random(alphabet, self.rng.randint(4, 22))

    def _number(self) -> str:
        rng, below = self.rng, self.rng.randrange
        amount = rng.uniform(-0.2, 1) * 10 ** rng.randint(0, 6)
        makers = (
            lambda: str(below(10 ** rng.randint(1, 7))),
            lambda: f"{amount:,.{below(3)}f}",
            lambda: f"{rng.choice('$$€£¥+')}{abs(amount):,.2f}",
            lambda: f"{amount:.{below(4)}f}" + rng.choice(("%", "%", "ms", "s", " MB", "K", "°C")),
            lambda: f"{below(24):02}:{below(60):02}" + rng.choice(("", f":{below(60):02}", " PM")),
            lambda: rng.choice("--/.").join(
                (str(1990 + below(50)), f"{below(13):02}", f"{below(32):02}")
            ),
            lambda: (
                rng.choice(("", "v"))
                + ".".join(str(below(rng.choice((12, 256)))) for _ in range(rng.randint(2, 4)))
            ),
            lambda: (
                self._random(string.ascii_uppercase, rng.randint(1, 3))
                + rng.choice(("-", ""))
                + str(below(10**5))
            ),
        )
        return rng.choice(makers)()

    def _symbol(self) -> str:
        if self.rng.random() < 0.35:
            return self.rng.choice(SYMBOLS + "•·→—✓…")
        return self.rng.choice(OPERATORS + ["|", "-", "=", "$", "I", "a"] * 3)
