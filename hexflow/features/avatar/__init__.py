"""Her body: the model, the mapping of emotions, and the cues that move it."""
