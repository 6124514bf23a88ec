"""Safety rules, which no persona can change."""
