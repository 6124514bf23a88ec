"""What she can do besides talk."""
