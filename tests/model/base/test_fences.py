import pytest

from soul.model.base.fences import without_code_blocks


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("a\n```sh\ncode\n```\nb", "a\nb"),
        ("a\n~~~\n```\ncode\n~~~~\nb", "a\nb"),
        ("a\n````\n```\ncode\n```\n````\nb", "a\nb"),
        ("a\n```\n```not a closer\ncode", "a"),
        ("```a span```\nb", "```a span```\nb"),
    ],
)
def test_only_a_fence_of_its_own_kind_closes_a_block(text, prose):
    assert without_code_blocks(text) == prose
