"""Sends bodies to the quorum queue "orders" with confirms or, given none, prints all that it holds."""
import os
import sys
import time

import pika


def connect(node):
    nodes = os.environ["MQLAB_BOOTSTRAP"].split(",")
    parameters = pika.URLParameters(os.environ["AMQP_URL"])
    parameters.port = int(nodes[node - 1].split(":")[1])
    return pika.BlockingConnection(parameters)


def use(channel):
    channel.queue_declare("orders", durable=True, arguments={"x-queue-type": "quorum"})
    channel.confirm_delivery()
    for body in sys.argv[2:]:
        channel.basic_publish("", "orders", body, pika.BasicProperties(delivery_mode=2))
    if len(sys.argv) == 2:
        for method, _, body in channel.consume("orders", auto_ack=True, inactivity_timeout=5):
            if method is None:
                break
            print(body.decode())


# The first argument is the node to ask, from 1.
for _ in range(60):
    try:
        with connect(int(sys.argv[1])) as connection:
            use(connection.channel())
        sys.exit(0)
    except pika.exceptions.AMQPError as error:
        print(repr(error), file=sys.stderr)
        time.sleep(1)
sys.exit(1)
