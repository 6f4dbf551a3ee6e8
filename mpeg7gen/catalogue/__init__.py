"""The index, search, web pages and OAI-PMH. It reads descriptions, and never analyses."""
