"""Arithmetic."""

from hexflow.features.tools.arithmetic import expression_in, worked_out
from hexflow.reply.tool import Result, Tool, Use, cue, texts

_CUE = (
    r"\b(?:calculate|compute|work out|how (?:much|many)|what(?:'?s| is| are)|split)\b.{0,80}?"
    r"(?:\d ?(?:[*×÷^+%]|x ?\d|/ ?\d| - \d|times\b|plus\b|minus\b|divided|multiplied|percent"
    r"|squared|cubed|to the power|factorial)|(?:root|sum|average|product) of \d)"
    r"|^\W*\d[\d,. ()]*[*×÷^+][\d,. ()*×÷^+/-]*[\d)][\s=?]*$"
    r"|\b(?:calculate|compute|work out|multiply|divide|add up|subtract|split)\b.{0,40}\d.{0,60}\d"
)


async def _reckon(use: Use) -> Result:
    return Result(worked_out(use.arguments["expression"]))


ARITHMETIC = Tool(
    "arithmetic",
    "works out a sum, such as 17 * 23 or sqrt(2)",
    texts(expression="Numbers and signs only"),
    _reckon,
    cue(_CUE),
    doing="Working it out",
    plain_use=lambda text: {"expression": found} if (found := expression_in(text)) else None,
)
