"""What the chat services' bots share."""
