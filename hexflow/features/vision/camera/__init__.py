"""What a camera shows: a face, its expression, and seven gestures."""
