sportsd:
  target: local
  outputs:
    local:
      type: duckdb
      # dbt works in this private database. The plugin puts it in <warehouse>.work/, and copies it over the
      # warehouse once every test has passed.
      path: sportsd_work.duckdb
      threads: 2
      config_options:
        # Lets a load use every core. No result depends on row order.
        preserve_insertion_order: false
        # Merging the row groups of separate batches would rewrite most of a large load.
        max_vacuum_tasks: 0
        autoinstall_known_extensions: false
      plugins:
        - module: sportsd.pipeline.plugin
          alias: sportsd
          config:
            warehouse: "{{ var('sportsd_db', '') }}"
