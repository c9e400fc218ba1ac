macros:
  - name: explain_test
    description: Formats a test result for the terminal.
  - name: on_run_start
    description: The hook that validates the settings and prepares the build.
  - name: on_run_end
    description: The hook that reports tests and publishes the warehouse.
  - name: call_plugin
    description: Runs one step of the Python plugin.
  - name: validate_settings
    description: Raises on an invalid setting.
  - name: require_choice
    description: Raises unless `value` is one of `choices`.
