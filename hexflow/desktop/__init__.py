"""The desktop overlay. It reaches the engine only over HTTP and WebSockets."""
