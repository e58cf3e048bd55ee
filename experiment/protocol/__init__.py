"""The protocol file: what happens in a study."""

from experiment.protocol.loading import bundled_protocol_text, parse_protocol, read_protocol_text
from experiment.protocol.model import Protocol

__all__ = ["Protocol", "bundled_protocol_text", "parse_protocol", "read_protocol_text"]
