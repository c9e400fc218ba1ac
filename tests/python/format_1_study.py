from stored_studies import SERVER_PORT, extract_study  # noqa: F401
