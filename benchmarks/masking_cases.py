"""Made-up secrets and harmless look-alikes, and the places where screens show them.

In a template, `{name}` is a secret and `{!name}` something that must stay. A tab parts the cells
of a row. Work on the rules with `TUNING`, and measure with `HELD_OUT`.
"""

import base64
import json
import re
import string
import sysconfig
import textwrap
import uuid
from functools import cache
from pathlib import Path
from random import Random

ALNUM = string.ascii_letters + string.digits
HEX = "0123456789abcdef"
WORDS = "amber falcon river maple orbit tiger winter lotus cobalt panda harbor summer".split()  # noqa: SIM905


def some(r: Random, alphabet: str, count: int) -> str:
    return "".join(r.choices(alphabet, k=count))


def b64(data: bytes, url: bool = False) -> str:
    encoded = base64.urlsafe_b64encode(data).rstrip(b"=") if url else base64.b64encode(data)
    return encoded.decode()


def jwt(r: Random) -> str:
    claims = {
        "sub": some(r, HEX, 12),
        "name": r.choice(WORDS),
        "exp": r.randrange(10**9, 2 * 10**9),
    }
    parts = (b'{"alg":"HS256","typ":"JWT"}', json.dumps(claims).encode(), r.randbytes(32))
    return ".".join(b64(part, url=True) for part in parts)


def vendor_key(r: Random) -> str:
    return r.choice(
        [
            "sk-" + some(r, ALNUM, 48),
            "sk-" + some(r, HEX, 32),
            "sk-proj-" + some(r, ALNUM + "_-", 120),
            "sk-ant-api03-" + some(r, ALNUM + "_-", 93) + "AA",
            "sk_live_" + some(r, ALNUM, 24),
            "ghp_" + some(r, ALNUM, 36),
            f"github_pat_{some(r, ALNUM, 22)}_{some(r, ALNUM, 59)}",
            "glpat-" + some(r, ALNUM + "_-", 20),
            "AKIA" + some(r, string.ascii_uppercase + "234567", 16),
            "AIza" + some(r, ALNUM + "_-", 35),
            f"xoxb-{some(r, string.digits, 12)}-{some(r, string.digits, 13)}-{some(r, ALNUM, 24)}",
            "hf_" + some(r, string.ascii_letters, 34),
            "npm_" + some(r, ALNUM, 36),
            f"{some(r, HEX, 32)}.{some(r, ALNUM, 16)}",
            jwt(r),
        ]
    )


def token(r: Random) -> str:
    plain = [some(r, ALNUM, 32), some(r, HEX, 40), b64(r.randbytes(30)), a_uuid(r)]
    return r.choice([*plain, vendor_key(r), vendor_key(r)])


def password(r: Random) -> str:
    first, second = r.sample(WORDS, 2)
    return r.choice(
        [
            some(r, ALNUM, r.randint(10, 20)),
            some(r, ALNUM, 3) + some(r, ALNUM + "!#%^*-_" * 2, r.randint(7, 14)),
            f"{first.title()}{r.choice('@!#_')}{r.randint(100, 2030)}",
            f"{first}{r.randint(10, 9999)}",
            f"{first.title()}{second.title()}{r.randint(1, 99)}!",
        ]
    )


def a_uuid(r: Random) -> str:
    return str(uuid.UUID(int=r.getrandbits(128), version=4))


@cache
def real_code() -> list[str]:
    """Lines of Python's own library that speak of secrets, without the ones that quote a value."""
    root = Path(sysconfig.get_path("stdlib"))
    lines = {
        line.strip()
        for path in [*root.glob("*.py"), *root.glob("[a-su-z]*/*.py")]
        for line in path.read_text("utf-8", "ignore").splitlines()
        if re.search(r"(?i)passw|secret|token|auth|_key|pwd", line) and line.isascii()
    }
    quotes_one = re.compile(r"(?i)(passw\w*|secret\w*) ?= ?b?['\"]\w|:\w+@")
    return sorted(line for line in lines if 12 < len(line) < 80 and not quotes_one.search(line))


SECRETS = {
    "key": vendor_key,
    "token": token,
    "password": password,
    "basic": lambda r: b64(f"{r.choice(WORDS)}:{password(r)}".encode()),
    "pem": lambda r: "\n".join(
        textwrap.wrap(b64(b"0\x82\x04" + r.randbytes(r.randint(150, 300))), 64)
    ),
}

HARMLESS = {
    "sha1": lambda r: some(r, HEX, 40),
    "sha256": lambda r: some(r, HEX, 64),
    "short": lambda r: some(r, HEX, r.choice([7, 12])),
    "uuid": a_uuid,
    "id": lambda r: r.choice(["req_", "cus_", "chatcmpl-", "pi_", ""]) + some(r, ALNUM, 24),
    "integrity": lambda r: "sha512-" + b64(r.randbytes(64)),
    "digest": lambda r: b64(r.randbytes(32)),
    "path": lambda r: r.choice(
        [
            f"/var/lib/{r.choice(WORDS)}/{some(r, HEX, 12)}/secrets/token",
            f"C:\\Users\\{r.choice(WORDS)}\\AppData\\Local\\Temp\\tmp{some(r, HEX, 8)}.json",
            f"./dist/assets/index-{some(r, ALNUM, 8)}.js",
            f"~/.ssh/{r.choice(WORDS)}_ed25519",
        ]
    ),
    "python": lambda r: r.choice(real_code()),
}

TUNING = {
    "secret": [
        "DB_PASSWORD={password}",
        "export OPENAI_API_KEY={key}",
        'export ACCESS_TOKEN="{token}"',
        "AWS_SECRET_ACCESS_KEY={token}",
        'api_key = "{token}"',
        '  "password": "{password}",',
        "    password: {password}",
        "client_secret: {token}",
        '$ curl -H "Authorization: Bearer {token}" https://api.example.com/v1/items',
        "Authorization: Basic {basic}",
        "DATABASE_URL=postgres://app:{password}@db.example.com:5432/app",
        "$ mysql -u root -p{password} shop",
        "Incorrect key provided: {key}",
        "{key}",
        "密码：{password}",
        "密钥: {token}",
        "访问令牌：{token}",
        "Password\t{password}",
        "API key\t{token}",
        "Client secret\n{token}",
        "-----BEGIN RSA PRIVATE KEY-----\n{pem}\n-----END RSA PRIVATE KEY-----",
        "GET /v1/items?limit=20&access_token={token} HTTP/1.1",
    ],
    "harmless": [
        "commit {!sha1}",
        "Digest: sha256:{!sha256}",
        "{!short} Fix the token refresh",
        "request_id={!uuid}",
        '"id": "{!id}",',
        '"integrity": "{!integrity}"',
        "PASSWORD_FILE={!path}",
        "{!path}",
        "{!sha256}  release.tar.gz",
        "Trace id\t{!uuid}",
        '!password = form["pw"]',
        '!api_key = os.environ["API_KEY"]',
        "!const token = await getToken(user);",
        "!password: string;",
        "!max_tokens=4096",
        "!DB_PASSWORD=${DB_PASSWORD}",
        "!请输入密码",
        "!Password: ********",
    ],
}

HELD_OUT = {
    "secret": [
        "      POSTGRES_PASSWORD: {password}",
        "spring.datasource.password={password}",
        "set GITHUB_TOKEN={key}",
        '$env:SERVICE_TOKEN = "{token}"',
        "const stripe = new Stripe('{key}');",
        'client = Client(base_url=URL, api_key="{token}")',
        "  apiKey: '{token}',",
        'private static final String SECRET_KEY = "{token}";',
        "conn = connect(host='db', user='app', password='{password}')",
        "> x-api-key: {token}",
        "authorization\tBearer {token}",
        '{"access_token":"{token}","token_type":"bearer"}',
        "redis://:{password}@cache.example.com:6379/0",
        "origin https://oauth2:{key}@git.example.com/team/app.git (fetch)",
        "Server=db;User Id=sa;Password={password};Encrypt=true",
        "$ docker run -e MYSQL_ROOT_PASSWORD={password} -d mysql:8",
        "$ deploy --token {token} --region eu",
        "//registry.example.com/:_authToken={token}",
        "2026-03-02 10:41:07 WARN login failed user=ops password={password} retry=1",
        "Your temporary password is {password}",
        "Use this one for staging: {key}",
        "数据库密码: {password}",
        "账号 admin 密码 {password}",
        "API 密钥\t{token}",
        "你的令牌是 {token} 请妥善保管",
        "Secret access key\t{token}",
        "Wi-Fi password:\t{password}",
        "Personal access token\n{key}",
        "-----BEGIN OPENSSH PRIVATE KEY-----\n{pem}\n-----END OPENSSH PRIVATE KEY-----",
        "-----BEGIN PRIVATE KEY-----\n{pem}",
    ],
    "harmless": [
        "HEAD is now at {!short} Rotate API keys",
        "Merge: {!short} {!short}",
        "checksum = \"{!sha256}\"",
        "golang.org/x/oauth2 v0.21.0 h1:{!digest}",
        "ED25519 key fingerprint is SHA256:{!digest}",
        "x-request-id: {!id}",
        "CLIENT_ID={!uuid}",
        "cache_key: {!sha1}",
        "Commit\t{!sha1}",
        "Token file\t{!path}",
        "Reading credentials from {!path}",
        "https://example.com/orders/{!uuid}",
        "ETag: \"{!short}\"",
        "{!python}",
        "{!python}",
        "{!python}",
        "{!python}",
        "!const { password } = req.body;",
        "!this.apiKey = options.apiKey;",
        "!token: ${{ secrets.GITHUB_TOKEN }}",
        '!headers["Authorization"] = f"Bearer {access}"',
        "!String password = request.getParameter(\"password\");",
        "!secret := os.Getenv(\"JWT_SECRET\")",
        "!Password must be at least 8 characters",
        "!密码错误，请重新输入",
    ],
}  # fmt: skip
