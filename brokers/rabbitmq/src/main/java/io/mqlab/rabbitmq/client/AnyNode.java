package io.mqlab.rabbitmq.client;

import io.mqlab.rabbitmq.settings.ClusterAccess;
import java.io.IOException;
import java.util.List;

/** Opens connections to the nodes in turn, so that one that is down is not tried twice running. */
public final class AnyNode {
  private final Connector connector;
  private final String purpose;
  private int next;

  public AnyNode(Connector connector, String purpose) {
    this.connector = connector;
    this.purpose = purpose;
  }

  public AmqpConnection connect() throws IOException {
    return connector.open(nextNode(), purpose);
  }

  private synchronized ClusterAccess.Endpoint nextNode() {
    List<ClusterAccess.Endpoint> nodes = connector.access.nodes();
    next = (next + 1) % nodes.size();
    return nodes.get(next);
  }
}
