package io.mqlab.lab.cluster;

import io.mqlab.api.deploy.NodeData;
import io.mqlab.api.deploy.NodePlan;
import org.jspecify.annotations.Nullable;

/**
 * How a node's server is run, over the whole of a run.
 *
 * @param upgraded what {@link Node#useRelease} moves it to
 * @param stoppable whether {@link Node#stop} reaches it; it then keeps clear of the terminal in
 *     another way
 */
public record ServerPlan(
    NodePlan first, NodePlan upgraded, boolean stoppable, @Nullable NodeData data) {
  /** One that no fault stops, upgrades or damages. */
  public ServerPlan(NodePlan plan) {
    this(plan, plan, false, null);
  }

  public String name() {
    return first.name();
  }
}
