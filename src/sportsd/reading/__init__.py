"""The one reader of users' files. It lists, hashes and decodes them, and turns responses into keyed JSON."""
