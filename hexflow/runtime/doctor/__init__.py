"""What `hexflow doctor` checks."""
