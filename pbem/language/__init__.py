"""Order text to typed orders and back, with suggestions and help."""
