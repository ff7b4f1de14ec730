"""Bug: librdkafka commits offsets by a timer, also those of orders whose rows still wait in the
batch. If the process dies then, nobody reads those orders again."""

import json
import os
import sys
import time

import psycopg2
from confluent_kafka import Consumer

database = psycopg2.connect("")  # From PGHOST and the like.
consumer = Consumer({
    "bootstrap.servers": os.environ["KAFKA_BOOTSTRAP_SERVERS"],
    "group.id": "order-sink",
    "auto.offset.reset": "earliest",
    "session.timeout.ms": 6000,
    "auto.commit.interval.ms": 500,
})
consumer.subscribe(["orders"])

while True:
    rows = []
    due = time.monotonic() + 1
    while time.monotonic() < due:
        message = consumer.poll(0.1)
        if message is None:
            continue
        if message.error():
            print(message.error(), file=sys.stderr)
            continue
        rows.append((json.loads(message.value())["order"],))
    with database, database.cursor() as cursor:
        cursor.executemany("INSERT INTO orders (id) VALUES (%s) ON CONFLICT DO NOTHING", rows)
