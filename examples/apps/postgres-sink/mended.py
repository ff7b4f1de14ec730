"""Remedy: turn auto-commit off, and commit offsets after the database has committed the rows.
An order can then come twice, so the insert ignores an id that is already there."""

import json
import os
import sys
import time

import psycopg2
from confluent_kafka import Consumer, KafkaError, KafkaException

database = psycopg2.connect("")  # From PGHOST and the like.
consumer = Consumer({
    "bootstrap.servers": os.environ["KAFKA_BOOTSTRAP_SERVERS"],
    "group.id": "order-sink",
    "auto.offset.reset": "earliest",
    "session.timeout.ms": 6000,
    "enable.auto.commit": False,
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
    try:
        consumer.commit(asynchronous=False)
    except KafkaException as failure:  # As in a rebalance. At worst, orders come again.
        if failure.args[0].code() != KafkaError._NO_OFFSET:
            print(failure, file=sys.stderr)
