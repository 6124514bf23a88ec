"""llama.cpp's slots. Each keeps the last prompt that it read, so a conversation keeps to one."""

CONTEXT = 8192
CONVERSATION_SLOTS = 3
LOOK_UP_SLOT = CONVERSATION_SLOTS
BACKGROUND_SLOT = LOOK_UP_SLOT + 1


class Slots:
    def __init__(self) -> None:
        self._held: dict[str, int] = {}  # The least recently used comes first.
        self._answered: set[str] = set()

    def take(self, conversation: str, *, to_reply: bool) -> int:
        slot = self._held.pop(conversation, None)
        if slot is None:
            slot = self._vacate(to_reply=to_reply)
        self._held[conversation] = slot
        if to_reply:
            self._answered.add(conversation)
        return slot

    def _vacate(self, *, to_reply: bool) -> int:
        # A slot that was only warmed holds the persona, which an empty one would have to read.
        warmed = [name for name in self._held if name not in self._answered]
        if to_reply and warmed:
            return self._held.pop(warmed[0])
        if len(self._held) < CONVERSATION_SLOTS:
            return len(self._held)
        evicted = (warmed or list(self._held))[0]
        self._answered.discard(evicted)
        return self._held.pop(evicted)
