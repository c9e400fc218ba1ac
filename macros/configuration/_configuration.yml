macros:
  - name: allow_severity_override
    description: Lets `sportsd_warn_only` name this test.
  - name: get_test_sql
    description: Wraps a data test's query, with the severity that the settings give it.
  - name: generate_schema_name
    description: The schema of a public or an internal node.
  - name: get_release_directory
    description: The directory of the release that is being built.
  - name: ref
    description: A ref() that resolves within this package.
  - name: get_settings
    description: Every setting's value for this build, as a dict.
  - name: get_default_settings
    description: Every setting's default.
  - name: get_request
    description: The settings that were given or remembered.
  - name: list_rated_probes
    description: The probes that rate every option, in order of preference.
  - name: list_measures
    description: The scores that every answer gets.
  - name: is_root_project
    description: Whether dbt was started on this project.
  - name: get_limits
    description: The size limits on input files.
