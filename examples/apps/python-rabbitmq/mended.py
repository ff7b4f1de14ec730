"""Remedy: acknowledge an order only once its invoice is confirmed. With confirms on,
basic_publish waits for that, and raises if the broker refuses the invoice or cannot route it."""

import json
import os
import random
import signal

import pika

# With one address, it could not start again while that node is down.
nodes = []
for address in os.environ["MQLAB_BOOTSTRAP"].split(","):
    node = pika.URLParameters(os.environ["AMQP_URL"])
    node.host, node.port = address.rsplit(":", 1)
    node.blocked_connection_timeout = 30
    nodes.append(node)
random.shuffle(nodes)

channel = pika.BlockingConnection(nodes).channel()
channel.confirm_delivery()
channel.basic_qos(prefetch_count=50)
persistent = pika.BasicProperties(delivery_mode=2)

for delivery, _, body in channel.consume("orders", inactivity_timeout=15):
    if delivery is None:
        break  # After a partition, a queue can forget a consumer. A new one costs nothing.
    invoice = json.dumps({"invoice": json.loads(body)["order"]})
    signal.alarm(15)  # Nor need a confirm ever come, and pika would wait for it for ever.
    channel.basic_publish("", "invoices", invoice, persistent, mandatory=True)
    signal.alarm(0)
    channel.basic_ack(delivery.delivery_tag)
