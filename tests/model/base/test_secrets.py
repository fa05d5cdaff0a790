import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from soul.model.base.secrets import find_secrets, mask_secrets

NOISE = "q7Zk2mWp9XvB4nRt6YcL8dHs3FgJ5aEu1TbN"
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
    ],
)
def test_text_that_only_speaks_of_secrets_is_left(text):
    assert find_secrets(text) == []


def test_a_key_that_calls_itself_a_sample_is_masked_but_not_reported():
    text = "AKIA" + "Q7ZK2MWP9" + "EXAMPLE"
    assert (find_secrets(text), mask_secrets(text)) == ([], "[redacted]")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(["password", "token", "=", ": ", '"', " ", "\n", NOISE, "sk-"])))
def test_masking_twice_changes_nothing(pieces):
    masked = mask_secrets("".join(pieces))
    assert mask_secrets(masked) == masked
