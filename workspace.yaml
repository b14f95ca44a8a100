load_from:
  - python_module:
      module_name: finnote_pipeline.assets.definitions
      location_name: finnote
