"""Holds the stand-in's requests against Discord's OpenAPI description."""

import json
import re
from functools import cache
from pathlib import Path

import jsonschema

SPECIFICATION = Path(__file__).parents[3] / "shared" / "data" / "discord-api" / "openapi.json"


def violations(request):
    """What is wrong with a request's route, query and body."""
    route = _route(request.method.lower(), request.path)
    problems = list(_problems(route, request)) if route else ["there is no such route"]
    return [f"{request.method} {request.path}: {problem}" for problem in problems]


def _problems(route, request):
    method = request.method.lower()
    methods = _specification()["paths"][route]
    parameters = [*methods.get("parameters", ()), *methods[method].get("parameters", ())]
    known = {parameter["name"]: parameter for parameter in parameters}
    in_path = _pattern(route).fullmatch(request.path).groupdict()
    for name, value in (in_path | dict(request.query)).items():
        if name not in known:
            yield f"{name} is no parameter"
        elif not any(map(_validator(known[name]["schema"]).is_valid, _readings(value))):
            yield f"{name} may not be {value}"
    for name, parameter in known.items():
        if parameter.get("required") and name not in {*in_path, *request.query}:
            yield f"{name} is missing"
    body = methods[method].get("requestBody", {})
    if request.body is None:
        yield from ["the body is missing"] * body.get("required", False)
    elif "application/json" not in body.get("content", ()):
        yield "it takes no JSON"
    else:
        for error in _validator(body["content"]["application/json"]["schema"]).iter_errors(
            request.body
        ):
            cause = jsonschema.exceptions.best_match([error])
            yield f"{cause.json_path}: {cause.message}"


def _readings(text):
    """An address holds only text, which may stand for a number or a truth value."""
    if re.fullmatch(r"\d+|true|false", text.lower()):
        # Discord's reference allows True, true and 1 for a boolean in a query.
        return [text, json.loads(text.lower()), *[text == "1"] * (text in "01")]
    return [text]


@cache
def _specification():
    return json.loads(SPECIFICATION.read_bytes())


@cache
def _route(method, path):
    paths = _specification()["paths"]
    fitting = [r for r in paths if method in paths[r] and _pattern(r).fullmatch(path)]
    return min(fitting, key=lambda route: route.count("{"), default=None)


@cache
def _pattern(route):
    return re.compile(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", route))


def _validator(schema):
    return _validator_of(json.dumps(schema))


@cache
def _validator_of(schema):
    components = {"components": _specification()["components"]}
    return jsonschema.Draft202012Validator(json.loads(schema) | components)
