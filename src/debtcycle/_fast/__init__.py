"""What Python and users' compiled code call on the kernels, `Expert` among it."""
