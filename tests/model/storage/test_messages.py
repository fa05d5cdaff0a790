from soul.model.base.messages import Message, SoulError


def test_nested_messages_are_translated_and_values_stay_text():
    error = SoulError("{path}: {cause}", path="{odd}", cause=Message("full"))
    assert str(error) == "{odd}: full"
    assert error.message.render(lambda text: text.replace("full", "满")) == "{odd}: 满"
