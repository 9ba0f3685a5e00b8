"""From the bytes of a file to sheets of text with named columns."""
