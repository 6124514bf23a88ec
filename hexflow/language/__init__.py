"""What words say: their language, their feeling and their terms."""
