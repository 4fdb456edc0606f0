"""Many games between named agents. To follow one game, read the files in this order.

1. `director` checks the call, and runs the loop.
2. `schedule` says which deal it is, and who sits where.
3. `playing` plays it, here or on a worker, and keeps its `Outcome`.
4. `folder` makes a row of that, which `database` writes.
5. `standings` and `ratings` count it, and `report` and `leaderboard` show the totals.

Before a folder goes on, `resuming` checks that its bots are the same.
"""
