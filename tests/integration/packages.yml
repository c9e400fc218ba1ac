packages:
  - git: "{{ env_var('SPORTSD_GIT_URL') }}"
    revision: main
