"""A proxy that replaces the images in requests on their way to a text-only API."""

DEFAULT_PORT = 8719
TOKEN_HEADER = "X-Readglass-Token"
