"""The server's side of the socket protocol that pyftg 2.3 speaks."""
