"""From a message to her reply: whose turn it is, the prompt, and the model's answer."""
