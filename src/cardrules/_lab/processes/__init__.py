"""Bots that run in processes of their own.

A `ProcessAgent` (`agent`) takes a `process` for each seat, and sends it the messages of the
`protocol`. Each process runs under a `supervisor`. A Python agent goes the same way: `python_bot`
sends it to a new interpreter, where `serving` answers for it.
"""
