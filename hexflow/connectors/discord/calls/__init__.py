"""Her part in voice channels. Only `commands` may be imported without the voice extra."""
