"""The order language: turns text into typed orders and back, with suggestions and help."""
