"""MediaWiki dumps and their side files."""
