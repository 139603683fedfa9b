"""Secrets that are known by their own shape, such as a vendor's prefix."""

import re
from collections.abc import Iterator

from readglass.privacy.spans import Span
from readglass.privacy.values import looks_random

# A prefix, and the least length of what follows it.
_PREFIXES: dict[str, dict[str, int]] = {
    "API key": {
        "sk-": 20, "sk_": 20, "sk-proj-": 20, "sk-ant-": 20, "sk-or-v1-": 20, "sk_live_": 16,
        "sk_test_": 16, "rk_live_": 16, "whsec_": 20, "AIza": 30, "GOCSPX-": 20, "gsk_": 30,
        "xai-": 40, "pplx-": 30, "nvapi-": 30, "tvly-": 24, "r8_": 30, "SG.": 40,
    },
    "access key": {"AKIA": 14, "ASIA": 14, "LTAI": 12, "AKID": 28, "AKLT": 28},
    "token": {
        "ghp_": 28, "gho_": 28, "ghu_": 28, "ghs_": 28, "ghr_": 28, "github_pat_": 20,
        "glpat-": 18, "xoxb-": 20, "xoxp-": 20, "xoxa-": 20, "xapp-": 20, "npm_": 30, "hf_": 28,
        "pypi-": 40, "dckr_pat_": 20, "dop_v1_": 40, "shpat_": 28, "ya29.": 30, "hvs.": 22,
    },
}  # fmt: skip

_LOOK_ALIKES = ("0Oo", "1lI|i", "5Ss", "8B", "2Zz", "gq9", "kK", "xX", "pP", "vV", "cC", "wW", "uU")
_BODY = r"[\w|+/=.-]"

_SHAPES = (
    ("token", r"\bey[Jj3][\w|-]{8,}[.,] ?[\w|-]{10,}(?:[.,][\w|-]*)?"),
    ("API key", r"\b[0-9a-fOl]{31,33}\.(?=[a-z\d]*[A-Z])[A-Za-z0-9]{15,17}\b"),
    ("token", r"\b\d{8,10}:AA[\w-]{30,}"),
    ("token", r"hooks\.slack\.com/(?:services|workflows)/(?P<value>[\w/]{20,})"),
    ("token", r"(?:discord(?:app)?\.com/api/webhooks/\d+|/bot/v2/hook)/(?P<value>[\w-]{20,})"),
)


def _misread(prefix: str) -> str:
    """A pattern for `prefix` as a reader may see it."""
    parts = []
    for character in prefix:
        alike = next((group for group in _LOOK_ALIKES if character in group), character)
        parts.append("[-_ .–—]{0,2}" if character in "_-." else f"[{re.escape(alike)}]")
    exact_end = parts[:-1] + ["[-_ .–—]{1,2}"] if prefix[-1] in "_-." and len(prefix) < 5 else parts
    options = ["".join(exact_end)]
    if len(prefix) >= 4:  # Any one letter may be wrong, if the rest is exact.
        options += [
            f"{re.escape(prefix[:i])}[A-Za-z\\d]{re.escape(prefix[i + 1 :])}"
            for i in range(len(prefix))
            if prefix[i].isalnum() and prefix[:3] in _DISTINCT
        ]
    return "|".join(options)


# Prefixes that no ordinary id is one letter away from.
_DISTINCT = ("ghp", "git", "glp", "xox", "AKI", "AIz", "sk-", "sk_", "npm", "pyp", "whs", "dck")

_RULES = [
    (kind, re.compile(rf"(?<![A-Za-z\d])(?:{_misread(p)})(?P<body>{_BODY}{{{n},}})", re.ASCII))
    for kind, prefixes in _PREFIXES.items()
    for p, n in prefixes.items()
] + [(kind, re.compile(pattern, re.ASCII)) for kind, pattern in _SHAPES]


def by_shape(text: str) -> Iterator[Span]:
    if not re.search(r"\S{14}", text):
        return
    for kind, rule in _RULES:
        for match in rule.finditer(text):
            groups = match.groupdict()
            if "body" not in groups or _is_key_body(groups["body"], kind):
                yield Span(*match.span("value" if "value" in groups else 0), kind)


def _is_key_body(body: str, kind: str) -> bool:
    if kind == "access key" and re.fullmatch(r"[A-Z\d]{15,17}", body):
        return True
    return looks_random(re.split(r"/|\.[a-z]{2,4}$", body)[0]) or looks_random(body[:24])
