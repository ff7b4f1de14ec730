"""Bug: with auto_ack, the broker forgets an order as soon as it has sent it. Those that are on
their way, or in hand, die with the process or its connection. Confirms do not help."""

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


channel = pika.BlockingConnection(nodes).channel()
channel.confirm_delivery()
channel.basic_consume("orders", bill, auto_ack=True)
channel.start_consuming()
sys.exit("The broker cancelled the consumer.")
