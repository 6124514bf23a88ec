"""From the camera and the screen to what she notices."""
