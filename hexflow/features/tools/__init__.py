"""Her tools, and the tasks in which she uses them."""
