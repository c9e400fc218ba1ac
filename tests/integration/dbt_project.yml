# A project that imports sportsd as a package. tests/python/test_dbt_package.py builds it.
name: consumer
profile: consumer

flags:
  send_anonymous_usage_stats: false
