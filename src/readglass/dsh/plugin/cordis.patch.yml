- insert:
    - id: readglass
      name: readglass

# dsh refuses a side over 8,192 pixels, which a full-page screenshot easily has.
- id: attachment-local
  config:
    maxImageDimension: 65535
