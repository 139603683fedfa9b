"""Which names stand for a secret: `DB_PASSWORD`, `API key`, 密码."""

import re

from rapidfuzz.distance import Levenshtein

_CHINESE = {
    **dict.fromkeys(("密码", "密碼", "口令"), "password"),
    **dict.fromkeys(("密钥", "秘钥", "私钥", "密鑰", "金鑰", "授权码", "凭证"), "key"),
    "令牌": "token",
}
_KEY_OWNERS = (
    "api access secret private app auth signing encryption master license account client admin "
    "service subscription session deploy shared role stream"
)
_ENDINGS = {
    **dict.fromkeys(("password", "passwd", "passphrase", "passcode", "requirepass"), "password"),
    **{f"{owner}key": "key" for owner in _KEY_OWNERS.split()},
    **dict.fromkeys(("secret", "credential", "credentials", "clientkeydata"), "secret"),
    **dict.fromkeys(("token", "authorization", "sessionid", "phpsessid"), "token"),
    "amzsignature": "token",
}
_LAST_WORDS = {
    **dict.fromkeys(("pwd", "pass", "pw", "psk"), "password"),
    **dict.fromkeys(("auth", "pat", "jwt", "sig", "sk", "key"), "key"),
}
_NOT_SECRET = re.compile(
    r"(page|next|continuation|sync|cancel\w*|[eb]os|pad|unk|sep|cls|mask)token$|^(old)?pwd$"
    r"|(public|pub|publishable|primary|foreign|cache|idempotency|sort|partition|object|row|host"
    r"|routing|s3|file|lookup|unique|ssh|gpg|site|project|issue|dedup\w*)key$"
)
_QUALIFIER = re.compile(r"(?i)(?:[_ .-]?(?:\d{1,2}|base|value|prod|dev|test|live|staging|b64))$")
_LOOK_ALIKES = str.maketrans("015|", "olsl")
# Many fonts draw a capital I and a small L alike.
_ENDINGS_WITH_I_FOR_L = {ending.replace("l", "i"): kind for ending, kind in _ENDINGS.items()}
_LONGEST_ENDING = max(map(len, _ENDINGS))
# One wrong character leaves a half of the word whole, and that is quick to look for.
_HALF_AN_ENDING = re.compile(
    "|".join(f"{word[: len(word) // 2]}|{word[len(word) // 2 :]}$" for word in _ENDINGS)
)


def kind_of_name(name: str) -> str | None:
    """The kind of secret that `name` stands for, if any."""
    name = _QUALIFIER.sub("", name.strip())
    if kind := _by_ending(name, _CHINESE):
        return kind
    letters = re.sub(r"[^a-z\d]", "", name.lower().translate(_LOOK_ALIKES))
    if _NOT_SECRET.search(letters) and name != "Pwd":
        return None
    if kind := _by_ending(letters.replace("l", "i"), _ENDINGS_WITH_I_FOR_L):
        return kind
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)
    return _LAST_WORDS.get(words[-1].lower()) if words else None


def kind_of_misread_name(name: str) -> str | None:
    """The same for a name that is one character off. It is a weaker cue, since words are too."""
    if match := re.search("密.{1,2}$|令.{1,2}$|[钥牌].?$", name):
        return "password" if match[0][0] == "密" else "token"
    letters = re.sub(r"[\s_-]", "", name.lower())
    if not _HALF_AN_ENDING.search(letters[-_LONGEST_ENDING - 1 :]):
        return None
    if letters.endswith(("s", "ed", "id", "taken", "broken")) or _NOT_SECRET.search(letters):
        return None
    for ending, kind in _ENDINGS.items():
        tails = (letters[-len(ending) - extra :] for extra in (-1, 0, 1))
        if any(Levenshtein.distance(tail, ending, score_cutoff=1) <= 1 for tail in tails):
            return kind
    return None


def is_certain(name: str) -> bool:
    """Whether the name leaves no doubt: `client_secret`, `apiKey`."""
    return re.sub("[^a-z]", "", name.lower()).endswith(tuple(_ENDINGS))


def is_weak(name: str) -> bool:
    """Whether the name is as often an ordinary one: `key`, `auth`, `pass`."""
    return name.split()[-1].lower() in _LAST_WORDS and not is_certain(name)


def _by_ending(text: str, kinds: dict[str, str]) -> str | None:
    if not text.endswith(tuple(kinds)):
        return None
    return next(kind for ending, kind in kinds.items() if text.endswith(ending))
