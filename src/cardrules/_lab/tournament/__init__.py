"""Many games between named agents. To follow one game, read the files in this order.

1. `director` checks the call, and runs the loop.
2. `playing` says which deal it is and who sits where, and plays it, here or on a worker.
3. `folder` stores its `Outcome`.
4. `standings` counts that, and `report` shows the totals.

Before a folder goes on, `resuming` checks that its bots are the same.
"""
