"""Secrets that are known by the words around them: `Bearer`, `mysql -p`, a URL's user."""

import re
from collections.abc import Iterator

from readglass.privacy import values
from readglass.privacy.spans import Span

_VALUE = r"""["']?(?P<value>[^\s"']+)"""
_KEY_VALUE = r"(?P<value>(?:(?=[a-z]*(?-i:[A-Z\d]))[\w+/-]{1,11} )?[\w|+/=.~-]{12,})"
_LINKING_WORDS = (
    r"""["']?(?: +(?:is|was|to|now|set|reset|changed|generated|field|contains|reads|shows))*"""
)

# Where any value is a password.
_CERTAIN = [
    re.compile(pattern)
    for pattern in (
        r"\w: ?/ ?/? ?[^\s:/@]*: ?(?!\d+[/?])(?P<value>[^\s/]+(?: [^\s/@]+)?|\S+?) ?@ ?[\w\[$]",
        r"\b\w+:(?P<value>[^\s:]+)@(?:tcp|unix)\(",
        rf"(?:\b(?:mysql|mariadb)\w*|\s-u ?root) .*?(?<=\s)-p(?=\S){_VALUE}",
        rf"\b(?:sshpass|login|mongosh?)\b.*?\s-p ?{_VALUE}",
        rf"\b(?:sqlcmd|bcp)\b.*?\s-P ?{_VALUE}",
        r"\b(?:[sS]et|[wW]ith)_?\w*[pP]assword\(['\"](?P<value>[^'\"]+)",
        rf"\bredis-cli\b.*?\s-a {_VALUE}",
        rf"\bcurl\b.*?\s(?:-u|--user)[ =]?[\"']?[^\s:]+:{_VALUE}",
        rf"(?:--(?:[a-z]+-)*pass(?:word|wd)?|\brequirepass|ENV \w*PASSWORD) +(?!-){_VALUE}",
        rf"\bmachine \S+ login \S+ password {_VALUE}",
        r"(?i)\b(?:identified (?:with \w+ )?by|(?:with|encrypted|login) password) "
        r"['\"](?P<value>[^'\"]+)",
        r"(?i)<(\w*(?:password|secret|api_?key|token))>(?P<value>[^<]+)</",
        r"(?i)(?:password|secret|api_?key)['\"] value=['\"](?P<value>[^'\"]+)",
    )
]

# Where a value is a secret only if it looks like one.
_LIKELY = [
    (kind, re.compile(pattern, re.IGNORECASE | re.ASCII))
    for kind, pattern in (
        ("token", r"://(?P<value>[\w-]{20,})(?::[\w-]*)?@[\w.-]+"),
        ("token", rf"\b(?:b[ec]ar[ec]r ?|basic |authorization:? ?\S{{4,7}} ){_KEY_VALUE}"),
        (
            "password",
            rf"(?:(?<![a-z])pass(?:word|phrase|wd)(?:{_LINKING_WORDS} for \S+)?{_LINKING_WORDS}"
            r"[ \"',;(]+|(?:密码|口令)[ \"',(]*)(?![:=_])(?P<value>[!#-&(-~]+)",
        ),
        (
            "token",
            rf"(?:token|secret|(?:api|access|secret|private)[ _-]?key){_LINKING_WORDS}"
            rf"[ \"',;(]+{_KEY_VALUE}",
        ),
        ("token", rf"cookie:.*?(?:sess\w*|sid)={_KEY_VALUE}"),
        ("key", rf"(?:密钥|秘钥|令牌)[ \"',(]*{_KEY_VALUE}"),
    )
]


def by_context(text: str) -> Iterator[Span]:
    for rule in _CERTAIN:
        for match in rule.finditer(text):
            value = match["value"]
            if not values.is_placeholder(value) and not values.is_common_word(value):
                yield Span(*match.span("value"), "password")
    for kind, rule in _LIKELY:
        for match in rule.finditer(text):
            value = match["value"]
            if values.is_credential(value, kind) and not values.is_placeholder(value):
                yield Span(*match.span("value"), kind)
