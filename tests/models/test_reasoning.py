"""Servers whose models reason, with the switches and the complaints of the real ones."""

import pytest

from hexflow.home.settings import LlmSettings
from hexflow.models.failures import ModelRefused, ReplyCut
from hexflow.runtime.doctor.checks import model_in_use
from tests.fakes.llm_server import Cut, Status

CHAT = [{"role": "user", "content": "Hi."}]
OLLAMA = {
    "/v1/models": {"data": [{"id": "qwen3"}]},
    "/api/ps": {"models": [{"name": "qwen3:latest", "context_length": 4096}]},
}
LLAMA_CPP = {
    "/v1/models": {"data": [{"id": "qwen3"}]},
    "/props": {"default_generation_settings": {"n_ctx": 4096}},
}
VLLM = {"/v1/models": {"data": [{"id": "qwen3", "owned_by": "vllm", "max_model_len": 4096}]}}
OUT_OF_TOKENS = (
    "Could not finish the message because max_tokens or model output limit was reached. "
    "Please try again with higher max_tokens."
)
BELOW_MINIMUM = "Invalid 'max_output_tokens': integer below minimum value. Expected a value >= 16."
THOUGHTS = [
    [{"reasoning": "Hm."}, Cut()],
    [{"reasoning_content": "Hm."}, Cut()],
    [Cut()],
    Status(400, {"error": {"message": OUT_OF_TOKENS}}),
]


def behave(server, step):
    server.default = server.answer_background = server.answer_warmup = step


@pytest.mark.parametrize(
    ("pages", "switch"),
    [
        (OLLAMA, ("reasoning_effort", "none")),
        (LLAMA_CPP, ("chat_template_kwargs", {"enable_thinking": False})),
        (VLLM, ("chat_template_kwargs", {"enable_thinking": False})),
    ],
)
async def test_a_known_server_is_told_not_to_think_from_the_first_call(
    server, start_llm, reply, pages, switch
):
    server.pages = pages
    llm = start_llm(base_url=server.url)

    await llm.warm(CHAT, conversation="ada")
    await reply(llm)
    await llm.ask(CHAT, schema=None, max_tokens=40)

    assert [switch in body.items() for body in server.requests] == [True] * 3


@pytest.mark.parametrize("thought", [*THOUGHTS, ["<think>Hm", Cut()]], ids=str)
async def test_another_is_told_once_it_has_thought(server, start_llm, reply, thought):
    behave(server, lambda body: "Fine." if body.get("reasoning_effort") == "none" else thought)
    llm = start_llm(base_url=server.url)

    assert await llm.ask(CHAT, schema=None, max_tokens=40) == "Fine."
    assert await reply(llm) == ["Fine."]
    assert [body["max_tokens"] for body in server.requests] == [40, 40, 64]


@pytest.mark.parametrize("thought", THOUGHTS, ids=str)
async def test_a_model_that_must_think_gets_room_that_fits(server, start_llm, reply, thought):
    behave(server, lambda body: "Fine." if body["max_tokens"] > 1000 else thought)
    llm = start_llm(base_url=server.url)

    assert await reply(llm) == ["Fine."]
    assert await llm.look_up(CHAT, conversation="ada", max_tokens=20, unsure="not") == "Fine."
    await llm.warm(CHAT, conversation="ada")
    assert [body["max_tokens"] for body in server.requests] == [64, 64, 2457, 2457, 1]


async def test_a_model_that_only_ever_thinks_is_given_up_on(server, start_llm):
    behave(server, THOUGHTS[0])
    llm = start_llm(base_url=server.url)

    with pytest.raises(ReplyCut):
        await anext(llm.stream(CHAT, conversation="ada", max_tokens=64, seed=1))
    assert len(server.requests) == 3


async def test_what_was_shown_is_not_asked_for_again(server, start_llm, reply):
    server.script([{"reasoning": "Hm."}, "Half", Cut()])

    assert await reply(start_llm(base_url=server.url)) == ["Half"]
    assert len(server.requests) == 1


async def test_a_think_block_is_no_part_of_an_answer(server, start_llm):
    server.answer_background = "<think>\nIs it 2?\n</think>\n\n1"

    assert await start_llm(base_url=server.url).ask(CHAT, schema=None, max_tokens=20) == "1"


@pytest.mark.parametrize(
    ("field", "complaint"),
    [
        ("reasoning_effort", "Unrecognized request argument supplied: reasoning_effort"),
        ("reasoning_effort", "invalid reasoning value: 'none' (must be high, medium or low)"),
        ("reasoning_effort", "Reasoning is mandatory for this endpoint and cannot be disabled."),
        ("reasoning_effort", "Bad Request"),
        ("chat_template_kwargs", "chat_template is not supported for Mistral tokenizers."),
        ("chat_template_kwargs", "Bad Request"),
    ],
)
async def test_a_server_that_refuses_a_switch_works(server, start_llm, reply, field, complaint):
    server.pages = VLLM
    behave(server, lambda body: Status(400, complaint) if field in body else "Fine.")
    llm = start_llm(base_url=server.url)

    assert await reply(llm) == ["Fine."]
    server.requests.clear()
    assert await reply(llm) == ["Fine."]
    assert len(server.requests) == 1


async def test_where_none_is_no_effort_a_low_one_is_asked_for(server, start_llm, reply):
    server.pages = VLLM
    refusal = Status(400, "'reasoning_effort' does not support 'none'. Supported: 'low', 'high'.")
    behave(server, lambda body: refusal if body["reasoning_effort"] == "none" else "Fine.")

    assert await reply(start_llm(base_url=server.url)) == ["Fine."]
    assert server.requests[-1]["reasoning_effort"] == "low"


async def test_a_refusal_of_something_else_keeps_the_switches(server, start_llm, reply):
    server.pages = OLLAMA
    server.script("Fine.", Status(400), "Fine.")
    llm = start_llm(base_url=server.url)

    await reply(llm)
    with pytest.raises(ModelRefused):
        await reply(llm)
    await reply(llm)

    assert [body["reasoning_effort"] for body in server.requests] == ["none"] * 3


@pytest.mark.parametrize("answer", [*THOUGHTS, Status(400, BELOW_MINIMUM)], ids=str)
def test_doctor_passes_a_model_that_cannot_answer_in_one_token(server, answer):
    server.answer_warmup = answer

    assert model_in_use(LlmSettings(base_url=server.url)).startswith("scripted")
    assert len(server.requests) == 1
