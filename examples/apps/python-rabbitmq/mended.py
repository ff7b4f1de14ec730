"""Remedy: acknowledge an order only once its invoice is confirmed. With confirms on,
basic_publish waits for that, and raises if the broker refuses the invoice or cannot route it."""

import json
import os
import random
import sys

import pika

# With one address, it could not start again while that node is down.
nodes = []
for address in os.environ["MQLAB_BOOTSTRAP"].split(","):
    node = pika.URLParameters(os.environ["AMQP_URL"])
    node.host, node.port = address.rsplit(":", 1)
    node.blocked_connection_timeout = 30
    nodes.append(node)
random.shuffle(nodes)


def bill(channel, delivery, properties, body):
    invoice = json.dumps({"invoice": json.loads(body)["order"]})
    persistent = pika.BasicProperties(delivery_mode=2)
    channel.basic_publish("", "invoices", invoice, persistent, mandatory=True)
    channel.basic_ack(delivery.delivery_tag)


channel = pika.BlockingConnection(nodes).channel()
channel.confirm_delivery()
channel.basic_qos(prefetch_count=50)
channel.basic_consume("orders", bill)
channel.start_consuming()
sys.exit("The broker cancelled the consumer.")
