"""Scripts the planner's side of a task."""

import json


def script_task(llm, *acts, tools=None):
    """Each act is `(tool, arguments)`. The plan names their tools, and they come in turn."""
    plan = {"action": "do it", "tools": tools or [tool for tool, _ in acts], "tone": "plain"}
    left = [{"thought": "Next.", "tool": tool, "arguments": args} for tool, args in acts]

    def answer(request):
        system = request["messages"][0]["content"]
        if system.startswith("Plan how"):
            return json.dumps(plan | {"steps": ["Use the tools"]})
        if system.startswith("Use one tool") and "tools" not in request:
            return json.dumps(left.pop(0) if left else {"tool": "answer"})
        return "{}"

    llm.answer_background = answer


def outcomes(hex):
    return [event.data for event in hex.events("actions") if event.data.TYPE == "task.outcome"]
