"""The rules of The Debt Cycle. Ids such as DC5 refer to docs/debt-cycle.md."""
