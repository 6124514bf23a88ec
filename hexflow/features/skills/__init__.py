"""Skills: small programs that the owner approves, and that run in a sandbox."""
