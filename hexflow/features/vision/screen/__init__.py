"""What a window means: the activity that it shows, and the writing in it."""
