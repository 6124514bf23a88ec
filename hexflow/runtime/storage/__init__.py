"""A home's log and store: opening, copying and looking at them."""
