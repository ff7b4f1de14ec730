"""Remedy: turn auto-commit off, and commit only once every invoice so far is acknowledged."""

import json
import os
import sys
import time

from confluent_kafka import Consumer, KafkaError, KafkaException, Producer

servers = os.environ["KAFKA_BOOTSTRAP_SERVERS"]
producer = Producer({"bootstrap.servers": servers, "linger.ms": 1000})
consumer = Consumer({
    "bootstrap.servers": servers,
    "group.id": "billing",
    "auto.offset.reset": "earliest",
    "session.timeout.ms": 6000,
    "enable.auto.commit": False,
})
consumer.subscribe(["orders"])

while True:
    results = []
    due = time.monotonic() + 1
    while time.monotonic() < due:
        message = consumer.poll(0.1)
        if message is None:
            continue
        if message.error():
            print(message.error(), file=sys.stderr)
            continue
        invoice = json.dumps({"invoice": json.loads(message.value())["order"]})
        producer.produce("invoices", invoice, on_delivery=lambda error, _: results.append(error))
    producer.flush()  # It also returns when sends have failed. Only their callbacks tell.
    for error in results:
        if error is not None:
            sys.exit(f"An invoice was not sent: {error}")
    try:
        consumer.commit(asynchronous=False)
    except KafkaException as failure:  # As in a rebalance. At worst, orders come again.
        if failure.args[0].code() != KafkaError._NO_OFFSET:
            print(failure, file=sys.stderr)
