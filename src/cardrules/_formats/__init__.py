"""Everything that is stored or sent: strict JSON, rules files, and writing them safely."""
