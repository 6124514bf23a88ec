"""What skills add to the engine: tools, commands in a chat, and filters on her replies."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from hexflow.features.skills.growing.drafts import Drafts
from hexflow.features.skills.growing.review import Review
from hexflow.features.skills.growing.tools import SelfEditTools
from hexflow.features.skills.installer import SkillInstaller
from hexflow.features.skills.service import Skills
from hexflow.memory.persona.editing import PersonaEditor
from hexflow.reply.call import Call
from hexflow.reply.hooks import ReplyHooks, Revision
from hexflow.runtime.engine import Engine
from hexflow.runtime.extension import Extension
from hexflow.safety.output_filter import Situation
from hexflow.safety.speech import Speech


def start(engine: Engine) -> Extension:
    home, settings, say = engine.home, engine.settings, engine.say
    installer = SkillInstaller(home, settings, engine.store, engine.log, say)
    skills = Skills(installer, engine.store, engine.log, engine.recall)
    characters = engine.characters
    drafts = Drafts(home, lambda: PersonaEditor(home, characters.default(), say))
    review = Review(installer, drafts, lambda: characters.persona(characters.default()))
    growing = SelfEditTools(
        review, engine.planner, home.path / "patches", settings.agency.growing_seconds
    )
    return Extension(
        parts={Skills: skills, SkillInstaller: installer, Review: review},
        reply=ReplyHooks(revision=partial(_filtering, skills)),
        tools=[lambda: growing.tools, skills.tools],
        is_command=skills.is_command,
        after_replay=partial(_switch_all_off, installer, say),
    )


def _filtering(skills: Skills, call: Call, situation: Situation) -> Revision | None:
    """No filter runs where a safety rule is in play."""

    async def filtered(speech: Speech) -> Speech:
        return replace(speech, text=await skills.filtered(speech.text))

    is_delicate = situation.question or situation.follows_crisis
    return Revision(filtered) if skills.having("filter_reply") and not is_delicate else None


def _switch_all_off(installer: SkillInstaller, say: Callable[[str], None]) -> None:
    """Whoever made the recording approved them, and that may not be this home's owner."""
    for name, skill in list(installer.catalog.current().skills.items()):
        if skill.is_on:
            installer.switch(name, on=False)
            say(f"The recording's skill {name} is off. Read it, then: hexflow skills on {name}")
