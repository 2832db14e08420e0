name: berth-examples
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.13
  - python-confluent-kafka=2.14
  # What its schema registry client and Avro serializers import.
  - attrs
  - authlib
  - cachetools
  - certifi
  - fastavro
  - httpx
