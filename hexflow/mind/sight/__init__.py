"""What she makes of all her senses together."""
