"""Rule sets as TOML or JSON files that people edit."""

from cardrules._formats.rules_file.reading import load_rules
from cardrules._formats.rules_file.writing import rules_to_toml

__all__ = ["load_rules", "rules_to_toml"]
