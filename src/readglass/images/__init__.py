"""A source becomes an upright image, and an image becomes an upload."""
