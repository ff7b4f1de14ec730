"""Bug: librdkafka commits offsets by a timer, also those of orders whose invoices still linger
in the producer. If the process dies then, nobody reads those orders again."""

import json
import os
import sys

from confluent_kafka import Consumer, Producer

servers = os.environ["KAFKA_BOOTSTRAP_SERVERS"]
producer = Producer({"bootstrap.servers": servers, "linger.ms": 1000})
consumer = Consumer({
    "bootstrap.servers": servers,
    "group.id": "billing",
    "auto.offset.reset": "earliest",
    "session.timeout.ms": 6000,
})
consumer.subscribe(["orders"])

while True:
    message = consumer.poll(0.1)
    if message is None:
        continue
    if message.error():
        print(message.error(), file=sys.stderr)
        continue
    order = json.loads(message.value())["order"]
    producer.produce("invoices", json.dumps({"invoice": order}))
    producer.poll(0)
