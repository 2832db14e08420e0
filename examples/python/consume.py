"""Prints a pool's results as JSON: the one for a request's id or, without an id, all of them until Ctrl-C."""

import argparse
import json
import sys
import uuid
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

from confluent_kafka import Consumer
from confluent_kafka.schema_registry.avro import AvroDeserializer
from confluent_kafka.serialization import MessageField, SerializationContext

from berth_settings import KAFKA, POOL, PREFIX, REGISTRY, schema


def results(consumer: Consumer) -> Iterator[dict[str, Any]]:
    """A large result comes in parts, of which only the last has a verdict."""
    topic = PREFIX + "results"
    decode = AvroDeserializer(REGISTRY, schema("Result"))
    consumer.subscribe([topic])
    unfinished: dict[tuple[int, int], list[dict[str, Any]]] = {}
    while True:
        message = consumer.poll(0.5)
        if message is not None and (error := message.error()):
            sys.exit(f"Cannot read {topic}: {error.str()}")
        if message is None or message.key() != POOL.encode():
            continue
        part = decode(message.value(), SerializationContext(topic, MessageField.VALUE))
        source = part["source"]["partition"], part["source"]["offset"]
        unfinished.setdefault(source, []).append(part)
        if part["verdict"] is not None:
            parts = unfinished.pop(source)
            lists = "warnings", "decisions", "groups"
            yield part | {key: [item for it in parts for item in it[key]] for key in lists}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("id", nargs="?")
    args = parser.parse_args()

    settings = {
        "group.id": f"consume.py-{uuid.uuid4()}",
        "enable.auto.commit": False,
        "auto.offset.reset": "earliest",
        # Anything else would show decisions whose transaction was aborted.
        "isolation.level": "read_committed",
    }
    with closing(Consumer(KAFKA | settings)) as consumer, suppress(KeyboardInterrupt):
        for result in results(consumer):
            if args.id in (None, result["id"]):
                print(json.dumps(result), flush=True)
            if args.id == result["id"]:
                sys.exit(0 if result["verdict"] == "ACCEPTED" else 1)


if __name__ == "__main__":
    main()
