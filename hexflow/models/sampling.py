"""The sampler settings of a reply, as fields of a request."""

from hexflow.home.settings import LlmSettings

_SETTINGS = {"temperature", "top_p", "top_k", "min_p"}
_PENALTIES = {"repeat_penalty", "presence_penalty", "frequency_penalty"}
FIELDS = (*sorted(_SETTINGS | _PENALTIES), "repetition_penalty")


def sampling(settings: LlmSettings, *, exact: bool) -> dict[str, float]:
    """What is unset is left to the server. An `exact` reply repeats what she recalls."""
    if exact:
        # Chance changes a digit now and then, and a penalty punishes the very copying.
        return {"temperature": 0}
    chosen = settings.model_dump(include=_SETTINGS | _PENALTIES, exclude_none=True)
    if "repeat_penalty" in chosen:
        chosen["repetition_penalty"] = chosen["repeat_penalty"]  # vLLM's name for it.
    return chosen
