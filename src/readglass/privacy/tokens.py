"""Secrets that are known by their own shape.

A scanner of source code looks for each vendor's exact form. These rules allow for what reading from
a screen does: a wrong character, or a key cut off by a window's edge.
"""

import re
from collections.abc import Iterator
from functools import cache

from readglass.privacy.spans import Span
from readglass.privacy.values import looks_random

# A prefix, and the least length of what follows it.
_PREFIXES: dict[str, dict[str, int]] = {
    "API key": {
        "sk-": 20, "sk_": 20, "sk-proj-": 20, "sk-ant-": 20, "sk-or-v1-": 20, "sk_live_": 16,
        "sk_test_": 16, "rk_live_": 16, "whsec_": 20, "AIza": 30, "GOCSPX-": 20, "gsk_": 30,
        "xai-": 40, "pplx-": 30, "nvapi-": 30, "tvly-": 24, "r8_": 30, "SG.": 40, "AKCp": 40,
        "sq0csp-": 30,
    },
    "access key": {
        "AKIA": 14, "ASIA": 14, "ABIA": 14, "ACCA": 14, "LTAI": 12, "AKID": 28, "AKLT": 28,
    },
    "token": {
        "ghp_": 20, "gho_": 28, "ghu_": 28, "ghs_": 28, "ghr_": 28, "github_pat_": 20,
        "glpat-": 18, "xoxb-": 20, "xoxp-": 20, "xoxa-": 20, "xapp-": 20, "npm_": 30, "hf_": 28,
        "pypi-": 40, "dckr_pat_": 20, "dop_v1_": 40, "shpat_": 28, "ya29.": 30, "hvs.": 22,
        "xoxo-": 20, "xoxr-": 20, "xoxs-": 20, "sq0atp-": 18, "cmVmdGtu": 40,
    },
}  # fmt: skip

# Prefixes that no ordinary id is one letter away from, so that any one letter may be misread.
_DISTINCT = ("ghp", "git", "glp", "xox", "AKI", "AIz", "sk-", "sk_", "npm", "pyp", "whs", "dck")
_LOOK_ALIKES = ("0Oo", "1lI|i", "5Ss", "8B", "2Zz", "gq9", "kK", "xX", "pP", "vV", "cC", "uU")

_SHAPES = (
    ("token", r"\bey[Jj3][\w|-]{8,}(?:\.[\w|-]+|[.,] ?[\w|-]{10,})(?:[.,][\w|-]*)?"),
    ("API key", r"\b[0-9a-fOl]{31,33}\.(?=[a-z\d]*[A-Z])[A-Za-z0-9]{15,17}\b"),  # Zhipu
    ("API key", r"\b[0-9a-fOl]{31,33}-us\d\d?\b"),  # Mailchimp
    ("token", r"\b\d{8,10}:AA[\w-]{30,}"),  # Telegram
    ("token", r"\b[M-O][\w|-]{22,27}\.[\w|-]{5,7}\.[\w|-]{26,}"),  # Discord
    # The secret half of an AWS key has no prefix, only its length.
    (
        "key",
        r"(?i:\baws|akia|asia\w{16}).{0,60}?[^\w+/](?![\da-f]{40})(?P<value>[\w+/]{40})(?![\w+/=])",
    ),
    ("key", r"(?i:artifactory|jfrog).{0,200}?\b(?P<value>AP[\dA-F][A-Za-z\d]{8,})"),
    ("token", r"hooks\.slack\.com/(?:services|workflows)/(?P<value>[\w/]{20,})"),
    ("token", r"(?:discord(?:app)?\.com/api/webhooks/\d+|/bot/v2/hook)/(?P<value>[\w-]{20,})"),
)


def by_shape(text: str) -> Iterator[Span]:
    runs = re.findall(r"[\w|+/=.-]{14,}", text, re.ASCII)
    if not any(looks_random(run) or run.isupper() or "AKIA" in run for run in runs):
        return
    for kind, rule in _rules():
        for match in rule.finditer(text):
            group = "value" if "value" in rule.groupindex else 0
            body = match.groupdict().get("body")
            if _is_key_body(body, kind) if body else looks_random(match[group]):
                yield Span(*match.span(group), kind)


@cache
def _rules() -> list[tuple[str, re.Pattern[str]]]:
    prefixed = [
        (kind, rf"(?<![A-Za-z\d])(?:{_misread(prefix)})(?P<body>{_body(length)})")
        for kind, prefixes in _PREFIXES.items()
        for prefix, length in prefixes.items()
    ]
    return [(kind, re.compile(pattern, re.ASCII)) for kind, pattern in (*prefixed, *_SHAPES)]


def _body(length: int) -> str:
    """What follows a prefix: whole, or parted once by a stray mark or space."""
    part = r"[\w|+/=.-]"
    return rf"{part}{{{length},}}|(?=.{{{length}}}){part}*[^\w'\"]{part}{{{length // 2},}}"


def _misread(prefix: str) -> str:
    """A pattern for `prefix` as a reader may see it."""
    separator = "[-_ .]{1,2}" if len(prefix) < 5 else "[-_ .]{0,2}"
    alike = [next((group for group in _LOOK_ALIKES if c in group), c) for c in prefix]
    options = ["".join(separator if c in "_-." else f"[{re.escape(c)}]" for c in alike)]
    if len(prefix) >= 4 and prefix[:3] in _DISTINCT:
        options += [
            f"{re.escape(prefix[:i])}[A-Za-z\\d]{re.escape(prefix[i + 1 :])}"
            for i in range(len(prefix))
            if prefix[i].isalnum()
        ]
    return "|".join(options)


def _is_key_body(body: str, kind: str) -> bool:
    if kind == "access key" and re.fullmatch(r"[A-Z\d]{15,17}", body):
        return True
    first, _, second = body.partition(" ")
    if second and not (looks_random(first) or len(first) < 8):
        return False
    return looks_random(re.split(r"/|\.[a-z]{2,4}$", body)[0]) or looks_random(body[:24])
