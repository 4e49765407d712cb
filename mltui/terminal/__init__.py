"""What goes over the wire: only the cells that changed, no faster than the link takes them."""
