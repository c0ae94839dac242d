"""A slow renderer in NumPy, written from the manual alone, that Brume must agree with."""
