"""From words and their places on a page to text in reading order. A PDF and a scan have no more than that."""
