import random
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from soul.model.base.secrets import find_secrets, mask_found, mask_json, mask_secrets
from soul.model.base.secrets.evidence import MASK

NOISE = "q7Zk2mWp9XvB4nRt6YcL8dHs3FgJ5aEu1TbN"
HEX = "3f2a9c1d5e7b8a6f" + "4c2d0e9b7a5c3f1d"
CHOSEN = "Tr0ub4" + "dor!77"
BEGIN, END = "-----BEGIN RSA " + "PRIVATE KEY-----", "-----END RSA " + "PRIVATE KEY-----"


@pytest.mark.parametrize(
    ("template", "secret", "kind"),
    [
        ("my key is {}.", f"sk-ant-api03-{NOISE}", "api-key"),
        ("密钥{}请保存", f"sk-{NOISE}", "api-key"),
        ("push with {}", f"ghp_{NOISE}", "api-key"),
        ("({})", "AKIA" + NOISE[:16].upper(), "api-key"),
        ("cookie {}", f"eyJ{NOISE}.eyJ{NOISE}.{NOISE}", "token"),
        ("curl -H 'Authorization: Bearer {}'", NOISE, "token"),
        ("https://hooks.slack.com/services/{}", f"T01/B02/{NOISE}", "token"),
        ("here:\n{}\nthanks", f"{BEGIN}\n{NOISE}\n{NOISE}\nab==\n{END}", "private-key"),
        ('"key": "{}"', f"{BEGIN}\\n{NOISE}\\n{END}", "private-key"),
        ("{}", f"{BEGIN}\n{NOISE}", "private-key"),
        ("postgres://app:{}@db/shop", "p@ss-word", "password"),
        ("redis://:{}@cache", "opensesame", "password"),
        ("curl -u ann:{} localhost", "opensesame", "password"),
        ("DB_PASSWORD={} make", "opensesame", "password"),
        ("mysql -u root -p{} shop", "opensesame", "password"),
        ("MAPS_KEY={}", NOISE, "api-key"),
        ("DB_PASSWORD={}", "open.sesame", "password"),
        ("password: {}", "$up3r$ecret", "password"),
        ("secret_key: {}", f"/{NOISE}", "api-key"),
        ("DB_PASS={}", "opensesame", "password"),
        ("password={}", "opensesame", "password"),
        ('password = "{}"', "open sesame", "password"),
        ('{{"password": "{}"}}', "opensesame", "password"),
        ("the password is {}.", "hunter22", "password"),
        ("数据库密码是{}，别忘了", "Abc12345", "password"),
        ("mysql --password {} shop", "hunter22", "password"),
        ("aws_secret_access_key = {}", f"{NOISE}/+ab", "api-key"),
        ("apiKey: '{}',", NOISE[:12], "api-key"),
        ("/feed?token={}&page=2", NOISE, "token"),
        ("İ export SERVICE_TOKEN={}", NOISE.lower(), "token"),
        ("BILLING_API_KEY_EU={}", HEX, "api-key"),
        ('config["auth"]["token"] = "{}"', HEX, "token"),
        ('let api_key: &str = "{}";', HEX, "api-key"),
        ('props.setProperty("db.password", "{}");', CHOSEN, "password"),
        ("const secret = process.env.JWT_SECRET || '{}';", NOISE[:16], "api-key"),
        ('client.login("ann", "{}")', CHOSEN, "password"),
        ("<password>{}</password>", "opensesame", "password"),
        ('<add key="SmtpPassword" value="{}" />', "opensesame", "password"),
        ("- name: REDIS_PASSWORD\n  value: {}", "opensesame", "password"),
        ("POSTGRES_PASSWORD: {}\n", "opensesame", "password"),
        ("password: |\n  {}", CHOSEN, "password"),
        ("Server=db;Pwd={};Encrypt=true", CHOSEN, "password"),
        ("DB_PASSWORD={}", "Xk(9m,Q2vLp7z", "password"),
        ("| password | {} |", CHOSEN, "password"),
        ("X-Api-Key: {}", HEX, "api-key"),
        ("db.test:5432:shop:ann:{}", "opensesame", "password"),
        ("パスワードは「{}」です", CHOSEN, "password"),
        ("我的密钥为{}，请配置", HEX, "api-key"),
        ("mongosh -u ann \\\n  -p {} shop", "opensesame", "password"),
        ("redis-cli -a '{}' ping", "open sesame", "password"),
        ("echo '{}' | sudo -S make", "opensesame", "password"),
        ("htpasswd -b users ann {}", "opensesame", "password"),
        ("CREATE USER ann IDENTIFIED BY '{}';", CHOSEN, "password"),
        ("https://{}@git.test/shop", HEX, "token"),
        ("-{}", f"ghp_{NOISE}", "api-key"),
        ("\x1b[1;32m{}\x1b[0m", f"glpat-{NOISE}", "api-key"),
        ("  1\t{}", f"{BEGIN}\n  2\t{NOISE}\n  3\t{END}", "private-key"),
    ],
)
def test_a_secret_is_found_and_masked(template, secret, kind):
    text = template.format(secret)
    assert [(text[s.start : s.end], s.kind) for s in find_secrets(text)] == [(secret, kind)]
    assert mask_secrets(text) == template.format("[redacted]")


@pytest.mark.parametrize(
    "text",
    [
        "Never commit a password or a token.",
        "Password: required for every login",
        "The password is encrypted before it is stored.",
        "API_KEY=your-api-key-here",
        "OPENAI_API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxx",
        "TOKEN=$GITHUB_TOKEN and secret: ${{ secrets.NPM }}",
        "token = os.environ['TOKEN_2']",
        "api_key = settings.oauth2_key",
        "def login(password: str, token: Token2Factory | None)",
        "connect(password=password, token=oauth2_token)",
        "connect(password=hashed)",
        "CACHE_KEY=products and sort_key = 'q7Zk2mWp9XvB4nRt6YcL'",
        f"PUBLIC_KEY={NOISE}",
        "docker run --name mysql -p3306:3306 mysql",
        "DB_PASSWORD=$db_password TOKEN=/run/secrets/token",
        "max_token: 100000000",
        "postgres://user:password@localhost:5432/shop",
        "http://localhost:3000/@ann and git@host:ann/shop",
        "Authorization: Bearer <token>",
        "the task-runner-for-the-long-queue and sk-learn-compatible-estimators",
        "commit 3f2a9c1d5e7b8a6f4c2d0e9b7a5c3f1d2e4b6a8c",
        f"Keys start with {BEGIN} as a rule.",
        f"The token bug is in {HEX}12345678",
        "request 0b9f6c1e-7d3a-4e52-9c41-5a8e2f7d6b30 lost its token",
        f'"integrity": "sha512-{NOISE}{NOISE}=="',
        f"ssh-ed25519 AAAAC3{NOISE} ann@box",
        f"toolu_01{NOISE[:22]} failed in /tmp/build-{NOISE}/out.js",
        f"https://docs.test/document/d/{NOISE}/edit",
        "PASSWORD_FILE=/run/secrets/db PWD=/home/ann/shop2",
        "secretName: shop-tls-2024",
        "mkdir -p build2/out && ssh -p 2222 host && docker run -u 1000:1000 -p 8080:80 web",
        "The password is stored with argon2id.",
        'PASSED = "passed"',
        "isinstance(private_key, ed25519.Ed25519PrivateKey)",
        "密码必须至少8位，パスワードは8文字以上",
    ],
)
def test_text_that_only_speaks_of_secrets_is_left(text):
    assert (find_secrets(text), mask_secrets(text)) == ([], text)


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("try {} instead", NOISE),
        ("use this token for the API {}", HEX),
        ("{} is my key", HEX),
        ("Cookie: theme=dark; sessionid={}", HEX),
        ("I set the staging password to {}, thanks", CHOSEN),
        ("the wifi password is {}", "opensesame"),
        ("machine git.test login ann password {}", "opensesame"),
        ("deploy -u ann -p {}", CHOSEN),
        ("密码：{}", "20481024"),
    ],
)
def test_a_doubtful_value_is_masked_but_raises_no_alarm(template, secret):
    text = template.format(secret)
    assert mask_secrets(text) == template.format(MASK)
    assert (find_secrets(text), mask_found(text)) == ([], text)


def test_json_keeps_its_form_and_the_keys_that_are_spared():
    given = {"path": NOISE, "notes": [{"text": NOISE, "n": 1}], "steps": (NOISE,)}
    assert mask_json(given, keeping={"path"}) == {
        "path": NOISE,
        "notes": [{"text": MASK, "n": 1}],
        "steps": (MASK,),
    }


def test_a_key_that_calls_itself_a_sample_is_masked_but_not_reported():
    text = "AKIA" + "Q7ZK2MWP9" + "EXAMPLE"
    assert (find_secrets(text), mask_secrets(text)) == ([], "[redacted]")


CUES = [
    *("password", "PASS", "token", "api_key", "_KEY", "auth", "Bearer ", "密码", "キー", "cookie"),
    *("mysql", "curl", " -p", " -u ", "echo ", "| sudo -S", "login", "://", ":5432:", "sk-", "eyJ"),
    *("=", ": ", ":", " is ", '"', "'", " ", "\n", "@", "/", ".", ",", "(", ")", "-", "id "),
    *(NOISE, HEX, CHOSEN, "opensesame", BEGIN, MASK),
]
cue_soup = st.lists(st.sampled_from(CUES), max_size=30).map("".join)
prose = st.text(string.ascii_lowercase[:6] + " \n.,()é的は", max_size=80)
seeded = settings(derandomize=True, max_examples=500, deadline=None)


@seeded
@given(cue_soup)
def test_masking_twice_changes_nothing(text):
    masked = mask_secrets(text)
    assert (mask_secrets(masked), find_secrets(masked)) == (masked, [])


@seeded
@given(cue_soup | st.text(), cue_soup | st.text(), st.sampled_from(["ghp_{}", "DB_PASSWORD={}"]))
def test_a_secret_is_gone_whatever_surrounds_it(before, after, shape):
    secret = NOISE[::-1]
    assert secret not in mask_secrets(f"{before} {shape.format(secret)} {after}")


@seeded
@given(prose, prose, st.integers(), st.sampled_from(["ghp_{}", "API_TOKEN={}", "sshpass -p {}"]))
def test_nothing_but_the_secret_changes(before, after, seed, shape):
    line = shape.format("".join(random.Random(seed).sample(NOISE, len(NOISE))))
    masked = MASK if shape.startswith("ghp") else shape.format(MASK)
    assert mask_secrets(f"{before}\n{line}\n{after}") == f"{before}\n{masked}\n{after}"
