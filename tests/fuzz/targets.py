"""Every parser that is fuzzed: what must hold of it, and the inputs to start from."""

from collections.abc import Callable
from typing import NamedTuple

from hexflow.errors import HexflowError
from tests.fuzz import attachments, markup, media, readers, seeds, streams, talk, times, typed


class Target(NamedTuple):
    holds: Callable[[bytes], None]
    seeds: tuple[bytes, ...]

    def check(self, content):
        """An input may be refused, in one line."""
        try:
            self.holds(content)
        except HexflowError as error:
            assert len(str(error).splitlines()) == 1, repr(str(error))


TARGETS = {
    "json-exports": Target(readers.export, seeds.JSON_EXPORTS),
    "assistant-exports": Target(readers.export, seeds.ASSISTANT_EXPORTS),
    "whatsapp-exports": Target(readers.export, seeds.WHATSAPP_EXPORTS),
    "table-exports": Target(readers.export, seeds.TABLE_EXPORTS),
    "zipped-exports": Target(readers.export, seeds.ZIPPED_EXPORTS),
    "recordings": Target(readers.recording, seeds.RECORDINGS),
    "produced-events": Target(talk.produced, seeds.EVENT_LINES),
    "readings": Target(talk.reading, talk.MESSAGES),
    "questions": Target(talk.question, talk.QUESTIONS),
    "corrections": Target(talk.correction, talk.CORRECTIONS),
    "fact-reviews": Target(talk.review, talk.REVIEWS),
    "front-ends": Target(talk.completion, talk.COMPLETIONS),
    "plugin-events": Target(talk.plugin_event, talk.PLUGIN_EVENTS),
    "times": Target(times.coming, times.TIMES),
    "past-times": Target(times.past, times.PAST_TIMES),
    "slash-commands": Target(typed.slash_command, typed.COMMANDS),
    "paths": Target(typed.paths, typed.PATHS),
    "sql": Target(typed.query, typed.QUERIES),
    "skills": Target(typed.skill, typed.SKILLS),
    "markdown": Target(markup.terminal, markup.MARKDOWN),
    "posts": Target(markup.post, markup.POSTS),
    "word-lists": Target(markup.listed_words, markup.LISTED),
    "json-cards": Target(readers.card, seeds.JSON_CARDS),
    "png-cards": Target(readers.card, seeds.PNG_CARDS),
    "webp-cards": Target(readers.card, seeds.WEBP_CARDS),
    "charx-cards": Target(readers.card, seeds.CHARX_CARDS),
    "lorebooks": Target(readers.lorebook, seeds.LOREBOOKS),
    "personas": Target(readers.persona, seeds.PERSONAS),
    "what-ifs": Target(readers.what_if, (seeds.PERSONAS[0], seeds.JSON_CARDS[-1])),
    "mappings": Target(readers.mapping, seeds.MAPPINGS),
    "vrm": Target(readers.vrm, seeds.VRM_DESCRIPTIONS),
    "settings": Target(readers.settings, seeds.SETTINGS),
    "screen-rules": Target(readers.screen_rules, seeds.SCREEN_RULES),
    "sounds": Target(readers.sound, media.SOUNDS),
    "pictures": Target(readers.picture, media.PICTURES),
    "attached-pictures": Target(attachments.attachment, media.PICTURES),
    "attached-sounds": Target(attachments.attachment, media.SOUNDS),
    "attached-texts": Target(attachments.attachment, attachments.TEXTS),
    "attached-pdfs": Target(attachments.pdf, attachments.PDFS),
    "videos": Target(readers.video, media.VIDEOS),
    "tags": Target(streams.tags, seeds.REPLIES),
    "sentences": Target(streams.sentences, seeds.REPLIES),
    "spoken": Target(streams.spoken, seeds.REPLIES),
    "messages": Target(streams.messages, seeds.REPLIES),
    "arithmetic": Target(streams.arithmetic, seeds.EXPRESSIONS),
    "rtp": Target(streams.rtp, seeds.DATAGRAMS),
}
