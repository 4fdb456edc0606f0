"""Getting boards, narration and messages onto a terminal."""
