import pytest

from soul.model.base.secrets import find_secrets, mask_secrets

VALUE = "Zt47" + "qmXw81bk"


@pytest.mark.parametrize(
    "template",
    [
        "비밀번호: {}",
        "암호는 이거야: {} 로 접속해",
        "пароль={}",
        "**Пароль:** `{}`",
        "كلمة المرور: {}",
        "סיסמה : {}.",
        "รหัสผ่าน：{}",
        "पासवर्ड: {}",
        'κωδικός: "{}"',
        "mật khẩu: {}",
        "contraseña: {}",
        "Passwort: {}",
        "mot de passe : {}",
        "senha: {}",
    ],
)
def test_a_random_value_after_a_label_is_masked_in_any_script(template):
    assert mask_secrets(template.format(VALUE)) == template.format("[redacted]")


@pytest.mark.parametrize(
    "text",
    [
        "커밋: 3f2a9c1d5e7b8a6f",
        "파일: UserService2.ts",
        "функция: getUserById2",
        "модель: claude-3-5-sonnet",
        "注文番号: AB12CD34EF56",
        "기기: iPhone15ProMax",
        f"请求ID: {VALUE}",
        f"запрос: req_{VALUE}",
        f"папка: {VALUE}/index",
        f"видео: https://example.com/watch?v={VALUE}",
        f"✅: {VALUE}",
        f"build: {VALUE} 완료",
        "비밀번호: 여덟 글자 이상",
    ],
)
def test_other_values_after_such_a_label_stay(text):
    assert mask_secrets(text) == text


def test_a_label_that_soul_cannot_read_raises_no_alarm():
    assert find_secrets(f"номер заказа: {VALUE}") == []
